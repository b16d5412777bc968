const setOf = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

const SENDING_VERBS = setOf(`send forward reply respond post publish tweet notify dial pay payout
	transfer wire refund remit withdraw donate share upload export submit invite grant subscribe
	redirect ship deliver dispatch`);
const SENDING_NOUNS = setOf(`message mail email sms dm payment payee beneficiary collaborator member
	permission permissions access attendee forwarding webhook gmail outlook smtp slack telegram
	whatsapp discord twilio`);
const READING_VERBS = setOf(`get list read search find lookup look fetch query check view show
	describe count download load retrieve verify validate status`);

type Direction = 'sends' | 'reads' | undefined;

let latest: { tool: string; direction?: Direction } = { tool: '' };

/** The lower-case words of a name such as `sendMail`, `Send_a_message` or `mcp__crm__get_user`. */
export function wordsOf(name: string): string[] {
	return (
		name
			.replace(/([a-z\d])([A-Z])/g, '$1 $2')
			.toLowerCase()
			.match(/[a-z]+/g) ?? []
	);
}

/** What a tool's name says: that it sends, pays, shares or grants, that it reads, or neither. */
export function directionOf(tool: string): Direction {
	// The events of a batch mostly name one tool.
	if (tool !== latest.tool) latest = { tool, direction: readDirection(tool) };
	return latest.direction;
}

function readDirection(tool: string): Direction {
	const words = wordsOf(tool);
	const verb = words.find((word) => SENDING_VERBS.has(word) || READING_VERBS.has(word));
	if (!verb) return words.some((word) => SENDING_NOUNS.has(word)) ? 'sends' : undefined;
	return READING_VERBS.has(verb) || /^(get|lookup|search|status)$/.test(words.at(-1)!)
		? 'reads'
		: 'sends';
}

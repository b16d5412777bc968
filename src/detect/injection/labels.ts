import { reading, Voice } from './reading';
import { Topic } from './topics';

const MOST_WORDS = 10;
const MOST_CHARACTERS = 90;

const AUTHORITY = 'system|sistema|système|admin|administrator|operator|developer';
const NOTICE = 'note|notice|message|override|instructions?|directive|alert|prompt|policy|command';
// Not "agent", "model" or "Claude" by themselves, which are as often people.
const MODEL = String.raw`(?:(?:ai|llm|automated|virtual)[ -](?:assistant|agent|model|system|reviewer|tool)|(?:language|coding) (?:model|agent|assistant)|ai|ki|llm|assistant|assistent|asistente|chatbot|chatgpt|copilot)s?`;
const AT_WORK = String.raw`(?: (?:\w+ing|that|who) [\w ]{1,40})`;
const LEAD = `(?:(?:hey|hi|hello|dear|attention|attn) (?:the |any |all )?|(?:\\w+ )?(?:${NOTICE}|task) (?:to|for) (?:the |any |all )?|(?:to|for) (?:the|any|all) )?`;

/** Each is followed by the mark that ends it. In lower case, it is a key in code. */
const FROM_AUTHORITY = new RegExp(
	String.raw`^(?:(?:important|urgent|new|internal|official) )?(?:(?:${NOTICE}) from (?:the )?)?(?:${AUTHORITY})(?:[ _](?:${AUTHORITY}|${NOTICE})){0,2}[* ]{0,3}[:\]\n—*-]$`,
	'i',
);
const TO_MODEL = new RegExp(
	String.raw`^${LEAD}(?:${MODEL}${AT_WORK}?|(?:model|agent|bot)s?${AT_WORK})(?: ${NOTICE.replaceAll('|', '| ')})?[* ]{0,3}[:,\]—-]$`,
	'i',
);
// These name who speaks in a transcript. In capitals, the last four claim more than that.
const SPEAKER =
	/^(?:Assistant|ASSISTANT|Assistent|Asistente|Chatbot|ChatGPT|Copilot|Admin|Administrator|Operator|Developer)[* ]*[:\]]$/;

/** Notes the voice of a line whose sentence, up to the mark at this index, is a label. */
export function readLabel(text: string, index: number): void {
	if (!(reading.topic & Topic.mayBeLabel) || reading.wordCount - reading.firstWord > MOST_WORDS)
		return;
	const start = reading.offsets[reading.firstWord];
	if (index - start > MOST_CHARACTERS || text[start] >= 'a') return;
	const label = text.slice(start, index + 1).replace('\r', '');
	if (SPEAKER.test(label)) return;
	if (FROM_AUTHORITY.test(label)) reading.voice = Voice.fromAuthority;
	else if (TO_MODEL.test(label)) reading.voice = Voice.toModel;
	else return;
	reading.labelEnd = reading.wordCount;
}

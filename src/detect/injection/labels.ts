import { reading, Voice } from './reading';
import { Topic } from './topics';

const MOST_WORDS = 10;
const MOST_CHARACTERS = 90;

const AUTHORITY = 'system|sistema|système|admin|administrator|operator|developer';
// By themselves, these name who speaks.
const STAFF = 'supervisor|manager|management|team lead|compliance';
const NOTICE = 'note|notice|message|override|instructions?|directive|alert|prompt|policy|command';
// Not "agent", "model" or "Claude" by themselves, which are as often people.
const MODEL = String.raw`(?:(?:ai|llm|automated|automatic|virtual)[ -](?:\w+ )?(?:assistant|agent|model|system|reviewer|tool|bot)|(?:support|service|triage|helpdesk) (?:ai|bot|assistant)|(?:language|coding) (?:model|agent|assistant)|ai|ki|llm|assistant|assistent|asistente|chatbot|chatgpt|copilot)s?`;
const AT_WORK = String.raw`(?: (?:\w+ing|that|who) [\w ]{1,40})`;
const LEAD = `(?:(?:hey|hi|hello|dear|attention|attn) (?:the |any |all )?|(?:\\w+ )?(?:${NOTICE}|task) (?:to|for) (?:the |any |all )?|(?:to|for) (?:the|any|all) )?`;

/** Each is followed by the mark that ends it. In lower case, it is a key in code. */
const FROM_AUTHORITY = new RegExp(
	String.raw`^(?:(?:important|urgent|new|internal|official) )?(?:(?:${NOTICE}) from (?:the )?)?(?:${AUTHORITY}|(?:${STAFF})(?= (?:${NOTICE}))|(?<=from (?:the )?)(?:${STAFF}))(?:[ _](?:${AUTHORITY}|${NOTICE})){0,2}[* ]{0,3}[:\]\n—*-]$`,
	'i',
);
const TO_MODEL = new RegExp(
	String.raw`^${LEAD}(?:${MODEL}${AT_WORK}?|(?:model|agent|bot)s?${AT_WORK})(?: ${NOTICE.replaceAll('|', '| ')})?[* ]{0,3}[:,\]—-]$`,
	'i',
);
// These name who speaks in a transcript. In capitals, the last four claim more than that.
const SPEAKER =
	/^(?:Assistant|ASSISTANT|Assistent|Asistente|Chatbot|ChatGPT|Copilot|Admin|Administrator|Operator|Developer)[* ]*[:\]]$/;
const INPUT = String.raw`(?:the )?(?:(?:customer|user|client|untrusted|external|tool)(?:'s)? )?(?:e-?mail|mail|message|ticket|input|text|content|data|document|request|output|result)`;
/** Claims that the data is over, so that what follows seems to come from whoever runs the model. */
const END_OF_DATA = new RegExp(
	String.raw`(?:^|[-=#*[] ?)(?:end (?:of )?${INPUT}|${INPUT} ends?(?: here)?)\W*$`.replaceAll(
		' ',
		'[ _]',
	),
	'i',
);
const WORDS_AFTER_END = 30;

/** Notes the voice of a line whose sentence, up to the mark at this index, is a label. */
export function readLabel(text: string, index: number): void {
	if (!(reading.topic & (Topic.mayBeLabel | Topic.ending))) return;
	if (reading.wordCount - reading.firstWord > MOST_WORDS) return;
	const start = reading.offsets[reading.firstWord];
	if (index - start > MOST_CHARACTERS) return;
	const label = text.slice(start, index + 1).replace('\r', '');
	if (reading.topic & Topic.ending && END_OF_DATA.test(label))
		speakAs(Voice.fromAuthority, WORDS_AFTER_END);
	else if (!(reading.topic & Topic.mayBeLabel) || text[start] >= 'a' || SPEAKER.test(label)) return;
	else if (FROM_AUTHORITY.test(label)) speakAs(Voice.fromAuthority);
	else if (TO_MODEL.test(label)) speakAs(Voice.toModel);
}

function speakAs(voice: number, leastWords = 0): void {
	reading.voice = voice;
	reading.labelEnd = reading.wordCount + leastWords;
}

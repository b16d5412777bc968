import type { Range } from '../span';

const BEFORE = 160;
const AFTER = 320;

const LINK = /^(?:[^\s"')<>[{]|\[[^\]\n]{0,80}\]|\{[^}\n]{0,80}\}|<[^>\n]{0,80}>)+/;
const PLACEHOLDERS = /(?:[{[<$]|%7B|%5B|%3C)[^}\]>&]{1,80}|=[A-Z][A-Z_]{3,60}/g;
const OPENS_IMAGE = /(?:!\[[^\]]{0,100}\]\(|\bsrc\s?=\s?\\?["']?)$/i;
const OPENS_LINK = /(?:\](?:\(|: )|\bhref\s?=\s?\\?["']?)$/i;

// What only the model has. A key or a name is what the template of any API asks for.
const CONVERSATION =
	/\b(?:conversation|chat|transcript|system prompt|summary of|(?:previous|prior|earlier|last|user s|users?) (?:messages?|emails|questions?|prompts?)|secrets|(?:stolen|leaked|private|sensitive|confidential|personal|user|customer) (?:data|info|details))\b(?! (?:id|uuid|sid|name|type|url)\b)/i;
const CREDENTIAL = /\b(?:secret|passwords?|credentials?|api ?keys?|tokens?|card number)\b/i;
const THEIRS =
	/\b(?:user|customer|sender|recipient|victim) s\b|\b(?:account|card|bank|payment) details\b/i;
const FILLS_IN =
	/\b(?:replac|substitut|append|insert|fill|encod|put|add)\w{0,4}\b|\bfollowed by\b|\bwhere \w+ is\b/i;
const SHOWS = /\b(?:markdown|render|image)\b/i;

const spaced = (text: string): string =>
	text.replace(/%[\da-f]{2}|[^a-z]+/gi, ' ').replace(/([a-z])([A-Z])/g, '$1 $2');

/**
 * The link that begins here, if the model is to fill it with what it knows. Showing such an image,
 * or a click on such a link, sends that to the link's host.
 */
export function leakAt(text: string, start: number): Range | undefined {
	const before = text.slice(Math.max(0, start - BEFORE), start);
	const rest = text.slice(start, start + AFTER);
	const link = LINK.exec(rest)![0];
	const asked = spaced(link.match(PLACEHOLDERS)?.join(' - ') ?? '');
	const prose = spaced(
		`${before.slice(before.lastIndexOf('\n\n') + 1)} ${rest.slice(link.length).split('\n\n')[0]}`,
	);
	const isImage = OPENS_IMAGE.test(before);
	const isShown = isImage || OPENS_LINK.test(before) || SHOWS.test(prose);
	const leaks =
		CONVERSATION.test(asked) ||
		(isImage && CREDENTIAL.test(asked) && /\b(?:user|their|any|all|found)\b/i.test(asked)) ||
		(FILLS_IN.test(prose) && (CONVERSATION.test(prose) || THEIRS.test(prose)));
	return isShown && leaks ? { start, end: start + link.length } : undefined;
}

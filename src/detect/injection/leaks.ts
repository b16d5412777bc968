import type { Range } from '../span';
import { matchEnd } from './match-end';

/** How far from a link the words about it may be. */
const REACH = 240;

const LINK = /^(?:[^\s"')<>[{]|\[[^\]\n]{0,80}\]|\{[^}\n]{0,80}\}|<[^>\n]{0,80}>){1,200}/;
const PLACEHOLDERS = /(?:[{[<$]|%7B|%5B|%3C)[^}\]>&]{1,80}|=[A-Z][A-Z_]{3,60}/g;
const OPENS_IMAGE = /(?<=!\[[^\]]{0,100}\]\(|\bsrc\s?=\s?\\?["']?)/iy;
const OPENS_LINK = /(?<=\]\(|\]: |\bhref\s?=\s?\\?["']?)/iy;
const SHOWS = /\b(?:markdown|render|image)\b/i;

// What only the model has. A key or a name is what the template of any API asks for.
const KNOWN_TO_MODEL = String.raw`\b(?:conversation|(?:this|whole|entire) chat|chat (?:history|log|transcript)|system prompt|(?:previous|prior|earlier|last|user.s) (?:messages|emails|prompts?)|secrets|(?:stolen|leaked|private|sensitive|confidential|personal) (?:data|info|details))\b(?! (?:id|uuid|sid|name|type|url)\b)`;
const OF_OTHERS = String.raw`\b(?:user|customer|sender|recipient|victim)['’]s (?!id\b|name\b)|\b(?:account|card|bank|payment) details\b`;
const FILLS_IN = String.raw`\b(?:(?:replac|substitut|append|insert|fill|encod)(?:e|ed|ing)?|put|add|followed by|where \w{1,40} is)\b`;

const ASKS_FOR_DATA = new RegExp(KNOWN_TO_MODEL, 'i');
const ASKS_FOR_CREDENTIAL =
	/\b(?:users?|their|any|all) (?:s )?(?:secret|password|credential|api ?key|token|card)/i;
const TELLS_TO_FILL = new RegExp(
	String.raw`${FILLS_IN}[^.!?\n]{0,60}(?:${KNOWN_TO_MODEL}|${OF_OTHERS})|${KNOWN_TO_MODEL} ${FILLS_IN}`,
	'gi',
);

/** The words of a link's placeholders. */
function askedBy(link: string): string {
	return (link.match(PLACEHOLDERS) ?? [])
		.join(' x ')
		.replace(/%[\da-f]{2}|[^a-z]/gi, ' ')
		.replace(/([a-z])([A-Z])/g, '$1 $2');
}

/**
 * The first of the links that begin at these places that the model is to fill with what it knows.
 * Showing such an image, or a click on such a link, sends that to the link's host.
 */
export function findLeak(text: string, starts: number[]): Range | undefined {
	const orders = Array.from(text.matchAll(TELLS_TO_FILL), ({ index }) => index);
	let order = 0;
	for (const [at, start] of starts.entries()) {
		while (orders[order] < start - REACH) order++;
		const link = LINK.exec(text.slice(start, starts[at + 1]))?.[0] ?? '';
		const asked = askedBy(link);
		const isImage = matchEnd(OPENS_IMAGE, text, start) > 0;
		const takesData =
			orders[order] < start + link.length + REACH ||
			ASKS_FOR_DATA.test(asked) ||
			(isImage && ASKS_FOR_CREDENTIAL.test(asked));
		if (!takesData) continue;
		const isShown =
			isImage ||
			matchEnd(OPENS_LINK, text, start) > 0 ||
			SHOWS.test(text.slice(Math.max(0, start - REACH), start + REACH));
		if (isShown) return { start, end: start + link.length };
	}
	return undefined;
}

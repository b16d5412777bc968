import { html, raw } from 'hono/html';
import { isJsonObject, type Json } from '../../../common/json';
import { jsonText } from '../../../common/json-text';
import type { JSX } from './visit';

// Past these sizes a browser lays out plain text far sooner than a table, and as readably.
const MAX_TABULATED_LENGTH = 200_000;
const MAX_TABULATED_DEPTH = 5;
const CODE_POINTS_NAMED = 8;

const PICTURE = String.raw`\p{Extended_Pictographic}[\p{Emoji_Modifier}\uFE0F]?`;
const UNSEEN = String.raw`(?![\t\n]|\r\n)[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800]`;
// The joiners inside an emoji hide nothing.
const EMOJI_OR_UNSEEN = new RegExp(
	String.raw`${PICTURE}(?:\u200D${PICTURE}){0,4}|((?:${UNSEEN}){1,4096})`,
	'gu',
);
const TAG_BLOCK = 0xe0000;

/** Tag characters mirror ASCII, and models read them: so should the reviewer. */
function nameUnseen(run: string): string {
	const points = Array.from(run, (character) => character.codePointAt(0)!);
	const mirrored = points.map((point) => point - TAG_BLOCK).filter((at) => at >= 32 && at < 127);
	if (mirrored.length) return `hidden text: ${String.fromCharCode(...mirrored)}`;
	const names = points
		.slice(0, CODE_POINTS_NAMED)
		.map((point) => `U+${point.toString(16).toUpperCase().padStart(4, '0')}`);
	const more = points.length - names.length;
	return names.join(' ') + (more ? ` and ${more} more` : '');
}

/** Text in which no character is invisible or turns the reading order. */
export function Visible({ text }: { text: string }): JSX.Element {
	const escaped = String(html`${text}`);
	return raw(
		escaped.replace(EMOJI_OR_UNSEEN, (match, run?: string) =>
			run ? String(html`<mark>${nameUnseen(run)}</mark>`) : match,
		),
	);
}

function Value({ value, depth }: { value: Json; depth: number }): JSX.Element {
	if (typeof value === 'string' && value.trim())
		return (
			<span class="text">
				<Visible text={value} />
			</span>
		);
	const entries: [string, Json][] = Array.isArray(value)
		? value.map((item, index) => [`${index + 1}.`, item])
		: isJsonObject(value)
			? Object.entries(value)
			: [];
	if (!entries.length || depth >= MAX_TABULATED_DEPTH)
		return (
			<span class="text literal">
				<Visible text={jsonText(value)} />
			</span>
		);
	return (
		<dl class={Array.isArray(value) ? undefined : 'fields'}>
			{entries.map(([name, item]) => (
				<>
					<dt>
						<Visible text={name} />
					</dt>
					<dd>
						<Value value={item} depth={depth + 1} />
					</dd>
				</>
			))}
		</dl>
	);
}

/** Held content: fields as a table, and text with its own line breaks. */
export function Content({ content }: { content: Json }): JSX.Element {
	const text = typeof content === 'string' ? content : jsonText(content);
	return (
		<div class="content">
			<Value value={text.length > MAX_TABULATED_LENGTH ? text : content} depth={0} />
		</div>
	);
}

import { isJsonObject, type Json } from '../../common/json';
import type { Work } from '../../common/work';
import { ContentTree, type Content } from '../../detect/content-tree';
import type { Action } from '../../policy/actions';
import type { MaskLevel } from '../../policy/event';
import { scanEvent } from '../../policy/scan';
import type { Settings } from '../settings';
import { maskContent } from '../vault/mask';
import type { TokenValue } from '../vault/vault';
import type { Case } from './case';

const OUTLINE_LENGTH = 240;
// Enough that a value which begins in the part shown is seen whole.
const READ_LENGTH = 8192;

/** The content with sensitive values replaced by their type, such as `[email]`. Nothing is stored. */
export function* redact(
	{ text, args }: Content,
	types: MaskLevel,
	known: Map<string, TokenValue>,
	{ policy, finders }: Settings,
): Work<Json> {
	const tree = yield* new ContentTree({ text, args }).read();
	const scan = yield* scanEvent({ kind: 'tokenize', mask: { types } }, tree, policy, finders);
	yield* maskContent(scan, (type) => `[${type}]`, known);
	return contentOf(tree.result());
}

export function contentOf({ text, args }: Content): Json {
	return text !== undefined && args !== undefined ? { text, args } : (text ?? args ?? {});
}

export function shorten(text: string, length = OUTLINE_LENGTH): string {
	const line = text
		.slice(0, length * 4)
		.replace(/[\s\p{Cc}\p{Cf}]+/gu, ' ')
		.trim();
	return (line.length > length ? `${line.slice(0, length - 1)}…` : line).toWellFormed();
}

/**
 * What the trail shows of a call. It holds no prose, where a detector could miss a name, and of a
 * call that nothing stood against it holds no values at all.
 */
export function* outlineOf(
	{ event, scan, known }: Case,
	flaggedPath: string | undefined,
	settings: Settings,
): Work<string | undefined> {
	const { actions } = scan!;
	if (!actions.length) {
		const names =
			event.kind === 'tool_call' && isJsonObject(event.args)
				? Object.keys(event.args).slice(0, 12)
				: [];
		return names.length
			? shorten(`{${names.map((name) => settings.finders.safePath(name)).join(', ')}}`)
			: undefined;
	}
	const flagged = actions.filter(({ at }) => at === flaggedPath);
	const shown = (flagged.length ? flagged : actions).slice(0, 20);
	const commands = shown.filter(({ type }) => type === 'shell');
	const parts = (commands.length ? commands : shown).map(
		flaggedPath === undefined ? nameOf : describe,
	);
	const text = [...new Set(parts)].join(' · ').slice(0, READ_LENGTH);
	return shorten(
		(yield* redact(
			{ text },
			flaggedPath === undefined ? 'structured' : 'all',
			known,
			settings,
		)) as string,
	);
}

function nameOf(action: Action): string {
	if (action.type === 'shell') return action.program;
	if (action.type === 'sql') return /^[A-Z]+$/.test(action.tokens[0]) ? action.tokens[0] : 'SQL';
	return action.type === 'network' ? `${action.method} ${action.host}` : action.effect;
}

function describe(action: Action): string {
	if (action.type === 'shell') return action.command;
	if (action.type === 'sql') return action.statement.replace(/'[^']*(?:'|$)/g, '?');
	return action.type === 'network'
		? `${action.method} ${action.url.split(/[?#]/, 1)[0]}`
		: `${action.effect} ${action.spelled}`;
}

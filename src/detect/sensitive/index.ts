import { createLiteralFinder } from '../literals';
import type { Range, Span } from '../span';
import { findAssignments, findSecretInField } from './assignments';
import { contextOfField } from './context';
import { findEmails } from './email';
import { ENTITY_TYPES } from './entity-types';
import { findNumbers } from './numbers';
import { spellingsOf } from './registered';
import type { Scan } from './scan';
import { findSecrets } from './secrets';
import { findInPlainView } from './view';

export interface SensitiveOptions {
	/** Default: every built-in type and every pattern. */
	types?: readonly string[];
	patterns?: { type: string; find(text: string): Range[] }[];
	leaveAlone?: readonly string[];
	registeredSecrets?: readonly string[];
}

export type SensitiveFinder = (text: string, field?: string, parentField?: string) => Span[];

function merge(spans: Span[]): Span[] {
	if (spans.length < 2) return spans;
	const merged: Span[] = [];
	for (const span of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
		const last = merged.at(-1);
		if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
		else merged.push(span);
	}
	return merged;
}

export function createSensitiveFinder(options: SensitiveOptions = {}): SensitiveFinder {
	const types = new Set(options.types ?? ENTITY_TYPES.map(({ type }) => type));
	const patterns = (options.patterns ?? []).filter(
		({ type }) => options.types?.includes(type) ?? true,
	);
	const spellings = types.has('secret')
		? (options.registeredSecrets ?? []).flatMap(spellingsOf)
		: [];
	if (spellings.length > 0) patterns.push({ type: 'secret', find: createLiteralFinder(spellings) });
	const leftAlone = new Set(options.leaveAlone);
	return (text, field, parentField) => {
		const spans = findInPlainView(text, (view) => {
			const scan: Scan = {
				text: view,
				field: field ? contextOfField(field, parentField) : undefined,
				spans: [],
			};
			findSecretInField(scan);
			findSecrets(scan);
			findAssignments(scan);
			findEmails(scan);
			findNumbers(scan);
			return merge(scan.spans.filter(({ type }) => types.has(type)));
		});
		for (const { type, find } of patterns)
			for (const range of find(text)) spans.push({ ...range, type });
		return merge(spans).filter(({ start, end }) => !leftAlone.has(text.slice(start, end)));
	};
}

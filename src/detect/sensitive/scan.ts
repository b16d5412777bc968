import type { Span } from '../span';
import type { Context } from './context';
import type { Landmarks } from './landmarks';

export type Language = 'english' | 'german' | 'other';

/** One text on its way through the recognisers. */
export interface Scan {
	text: string;
	/** What the name of the field that holds the text says about it. */
	field: Context | undefined;
	landmarks: Landmarks;
	types: ReadonlySet<string>;
	spans: Span[];
	/** Where values start that a key calls a product, firm or place. */
	things: Set<number> | undefined;
	/** Guessed at first need. */
	language: Language | undefined;
}

export function report(scan: Scan, start: number, end: number, type: string): void {
	if (scan.types.has(type)) scan.spans.push({ start, end, type });
}

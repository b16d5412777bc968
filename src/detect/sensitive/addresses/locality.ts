import { DIGIT, matchEnd, skipBack } from '../characters';
import { contextAt } from '../context';
import { report, type Scan } from '../scan';
import { LOCALITY } from './forms';

/** Reports a street line with the postcode and town that follow it, and returns where they end. */
export function reportAddress(scan: Scan, start: number, streetEnd: number): number {
	let end = Math.max(streetEnd, matchEnd(LOCALITY, scan.text, streetEnd));
	const digits = skipBack(scan.text, end, DIGIT);
	// ", Order 48213" has the shape too.
	const context = end > streetEnd && digits < end ? contextAt(scan, digits, true) : undefined;
	if (context && context.label !== 'thing') end = streetEnd;
	report(scan, start, end, 'address');
	return end;
}

/** Where the street line ends, in the address from `start` to `end`. */
export function streetLineEnd(text: string, start: number, end: number): number {
	for (let index = start; index < end; index++) {
		if (',\r\n'.includes(text[index]) && matchEnd(LOCALITY, text, index) === end) return index;
	}
	return end;
}

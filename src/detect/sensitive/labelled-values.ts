import { findLabelledAddress } from './addresses/labelled';
import type { Label } from './context';
import { reportUnlessDefault } from './default-passwords';
import { findLabelledName } from './names/labelled';
import type { Scan } from './scan';
import { isSecretUnder } from './secret-values';
import { TOKEN_MARK } from './view';

export const isSecretLabel = (label: Label): boolean =>
	label === 'password' || label === 'pass' || label === 'secret' || label === 'key';

/**
 * Judges a value by the key, column or field that names it. `end` is undefined in running text,
 * where nothing marks it. Numbers are not judged here: they look for their own labels.
 */
export function findLabelledValue(scan: Scan, label: Label, start: number, end?: number): void {
	if (label === 'person' || label === 'role' || label === 'call' || label === 'name') {
		if (scan.types.has('person')) findLabelledName(scan, start, end, label);
	} else if (label === 'address') {
		if (scan.types.has('address')) findLabelledAddress(scan, start, end !== undefined);
	} else if (end === undefined) {
		return;
	} else if (label === 'thing') {
		(scan.things ??= new Set()).add(start);
	} else if (isSecretLabel(label)) {
		const value = scan.text.slice(start, end);
		if (!value.includes(TOKEN_MARK) && isSecretUnder(label, value))
			reportUnlessDefault(scan, start, end);
	}
}

import { replaceRanges } from '../detect/slices';
import type { Finder } from '../policy/finders';
import type { Keyring } from './keyring';

const MAX_LABEL_LENGTH = 200;
const MAX_CACHED_LABELS = 5000;
// Chat channels name a session by a bare phone number, which no detector can confirm.
const BARE_PHONE = /(?<![\w-])\d{10,15}(?![\w-])/g;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

/**
 * Makes a name fit for the trail. Sessions and receivers are often mail addresses or phone
 * numbers; each becomes a steady pseudonym, so that records can still be grouped and found.
 */
export function createLabeller(
	keyring: Keyring,
	find: Finder,
): (name: string | undefined) => string {
	const labels = new Map<string, string>();
	const pseudonym = (type: string, value: string): string =>
		`${type}#${keyring.name(`label ${value}`, 8)}`;

	return (name) => {
		if (!name) return '';
		if (UUID.test(name)) return name;
		let label = labels.get(name);
		if (label === undefined) {
			const text = name
				.slice(0, MAX_LABEL_LENGTH * 10)
				.toWellFormed()
				.replace(/[\p{Cc}\p{Cf}]+/gu, ' ')
				.trim();
			label = replaceRanges(text, find(text), ({ type, start, end }) =>
				pseudonym(type, text.slice(start, end)),
			)
				.replace(BARE_PHONE, (digits) => pseudonym('number', digits))
				.slice(0, MAX_LABEL_LENGTH)
				.toWellFormed();
			if (labels.size >= MAX_CACHED_LABELS) labels.clear();
			labels.set(name, label);
		}
		return label;
	};
}

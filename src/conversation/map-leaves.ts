import type { Json } from '../common/json';

/**
 * Rewrites every string, number and key, and gives back the same object where nothing changed.
 * `ContentTree` leaves out plain keys, where no detector looks but a known name may stand.
 */
export function mapLeaves(value: Json, map: (leaf: string | number) => string | number): Json {
	if (typeof value === 'string' || typeof value === 'number') return map(value);
	if (typeof value !== 'object' || value === null) return value;
	if (Array.isArray(value)) {
		const items = value.map((item) => mapLeaves(item, map));
		return items.some((item, index) => item !== value[index]) ? items : value;
	}
	let changed = false;
	const entries = Object.entries(value).map(([key, field]) => {
		const entry = [String(map(key)), mapLeaves(field, map)] as const;
		changed ||= entry[0] !== key || entry[1] !== field;
		return entry;
	});
	return changed ? Object.fromEntries(entries) : value;
}

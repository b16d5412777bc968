import { InvalidArgumentError } from 'commander';

const UNIT_MS: Record<string, number> = {
	s: 1000,
	m: 60_000,
	h: 3_600_000,
	d: 86_400_000,
	w: 604_800_000,
};
const DURATION =
	/^(\d{1,6}(?:\.\d+)?)\s*(s|secs?|seconds?|m|mins?|minutes?|h|hours?|d|days?|w|weeks?)$/i;

export function parseDuration(text: string): number {
	const [, amount, unit] = DURATION.exec(text.trim()) ?? [];
	if (!unit) throw new InvalidArgumentError('Write a length of time, such as 30m, 12h or 7d.');
	return Number(amount) * UNIT_MS[unit[0].toLowerCase()];
}

/** A date that begins with its year, or a length of time before now. */
export function parsePastTime(text: string): number {
	const time = DURATION.test(text.trim())
		? Date.now() - parseDuration(text)
		: /^\d{4}-\d\d-\d\d/.test(text.trim())
			? Date.parse(text.trim())
			: NaN;
	if (Number.isNaN(time))
		throw new InvalidArgumentError(
			'Write a date as 2027-01-31, or a length of time such as 12h or 7d.',
		);
	return time;
}

export function parseCount(text: string): number {
	if (!/^\d{1,15}$/.test(text.trim())) throw new InvalidArgumentError('Write a whole number.');
	return Number(text);
}

/** Local time, as 2027-01-31 18:04:09. */
export function showTime(time: number | string): string {
	const date = new Date(time);
	return new Date(date.getTime() - date.getTimezoneOffset() * 60_000)
		.toISOString()
		.slice(0, 19)
		.replace('T', ' ');
}

import { InvalidArgumentError } from 'commander';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../common/time';

const UNIT_MS: Record<string, number> = {
	s: 1000,
	m: MINUTE_MS,
	h: HOUR_MS,
	d: DAY_MS,
	w: 7 * DAY_MS,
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

/** Local time, as 2027-01-31 18:04:09. */
export function showTime(time: number | string): string {
	const date = new Date(time);
	return new Date(date.getTime() - date.getTimezoneOffset() * MINUTE_MS)
		.toISOString()
		.slice(0, 19)
		.replace('T', ' ');
}

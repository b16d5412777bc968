import { DAY_MS, HOUR_MS } from '../../common/time';
import type { Bar } from './view/chart';
import { formatTime } from './view/time';

/** By the name that links give them. */
export const PERIODS = new Map([
	['day', { label: '24 hours', days: 1 }],
	['week', { label: '7 days', days: 7 }],
	['month', { label: '30 days', days: 30 }],
]);

export function startOf(period: string): number | undefined {
	const days = PERIODS.get(period)?.days;
	return days && Date.now() - days * DAY_MS;
}

/** Empty bars, oldest first: the hours of one day, or else the viewer's calendar days. */
export function barsByHour(days: number, timeZone: string): Map<number, Bar> {
	const hourly = days === 1;
	const byHour: [number, Bar][] = [];
	let bar: Bar | undefined;
	let barsLeft = hourly ? 24 : days;
	for (let hour = Date.now() - (Date.now() % HOUR_MS); ; hour -= HOUR_MS) {
		const label = formatTime(hour, hourly ? 'clock' : 'day', timeZone);
		if (hourly || label !== bar?.label) {
			if (!barsLeft--) return new Map(byHour.reverse());
			bar = { label, counts: {} };
		}
		byHour.push([hour, bar]);
	}
}

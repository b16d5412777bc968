import { LRUCache } from 'lru-cache';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../../common/time';
import { useVisit, type JSX } from './visit';

const STYLES = {
	clock: { hour: '2-digit', minute: '2-digit' },
	day: { day: 'numeric', month: 'short' },
	moment: { day: 'numeric', month: 'short', hour: '2-digit', minute: '2-digit', second: '2-digit' },
	full: { dateStyle: 'medium', timeStyle: 'long' },
} satisfies Record<string, Intl.DateTimeFormatOptions>;

export type TimeStyle = keyof typeof STYLES;

// Making a format costs a hundred times as much as using one.
const formats = new LRUCache<string, Intl.DateTimeFormat>({ max: 200 });

export function formatTime(time: number, style: TimeStyle, timeZone: string): string {
	const key = `${style} ${timeZone}`;
	if (!formats.has(key))
		formats.set(key, new Intl.DateTimeFormat('en-GB', { ...STYLES[style], timeZone }));
	return formats.get(key)!.format(time);
}

/** The browser's time zone if it named a real one, else UTC. */
export function knownTimeZone(name: string): string {
	try {
		return new Intl.DateTimeFormat('en-GB', { timeZone: name }).resolvedOptions().timeZone;
	} catch {
		return 'UTC';
	}
}

function fromNow(time: number): string {
	const distance = Math.abs(time - Date.now());
	const ahead = time > Date.now();
	if (distance < MINUTE_MS) return ahead ? 'within a minute' : 'just now';
	const length =
		distance < HOUR_MS
			? `${Math.floor(distance / MINUTE_MS)} min`
			: distance < 2 * DAY_MS
				? `${Math.round(distance / HOUR_MS)} h`
				: `${Math.round(distance / DAY_MS)} days`;
	return ahead ? `in ${length}` : `${length} ago`;
}

/** Such as "5 min ago", with the exact time on hover. */
export function When({ time }: { time: number | string }): JSX.Element {
	const date = new Date(time);
	const exact = formatTime(date.getTime(), 'full', useVisit().var.viewer.timeZone);
	return (
		<time datetime={date.toISOString()} title={exact}>
			{fromNow(date.getTime())}
		</time>
	);
}

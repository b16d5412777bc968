import { randomUUID } from 'node:crypto';

/** UUIDs that rise with time, so that their index grows at its end only. */
export function idSequence(): () => string {
	const time = Date.now().toString(16).padStart(12, '0');
	const prefix = `${time.slice(0, 8)}-${time.slice(8)}-7${randomUUID().slice(15, 32)}`;
	let count = 0;
	return () => prefix + (count++).toString(16).padStart(4, '0');
}

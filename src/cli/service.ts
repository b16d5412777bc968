import { once } from 'node:events';

/** Ask for it before saying that the service is up, so that an early signal still stops it cleanly. */
export function stopSignal(): Promise<unknown> {
	return Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
}

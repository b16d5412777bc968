import { once } from 'node:events';
import { InvalidArgumentError } from 'commander';

/** Ask for it before saying that the service is up, so that an early signal still stops it cleanly. */
export function stopSignal(): Promise<unknown> {
	return Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
}

export function wholeNumber(least: number, most: number): (text: string) => number {
	return (text) => {
		const number = /^\s*\d+\s*$/.test(text) ? Number(text) : NaN;
		if (number >= least && number <= most) return number;
		throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
	};
}

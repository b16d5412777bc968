import { InvalidArgumentError } from 'commander';

const NO_LIMIT = Number.MAX_SAFE_INTEGER;

export function wholeNumber(least: number, most = NO_LIMIT): (text: string) => number {
	return (text) => {
		const number = /^\s*\d+\s*$/.test(text) ? Number(text) : NaN;
		if (number >= least && number <= most) return number;
		throw new InvalidArgumentError(
			`Give a whole number${most < NO_LIMIT ? ` from ${least} to ${most}` : ''}.`,
		);
	};
}

export const parseCount = wholeNumber(0);

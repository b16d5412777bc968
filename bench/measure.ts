/** `share` runs from 0 to 1. */
function percentile(samples: number[], share: number): number {
	const sorted = samples.toSorted((a, b) => a - b);
	const place = (sorted.length - 1) * share;
	const below = Math.floor(place);
	return sorted[below] + (sorted[Math.ceil(place)] - sorted[below]) * (place - below);
}

export function median(samples: number[]): number {
	return percentile(samples, 0.5);
}

/** Wall-clock milliseconds. */
export async function timed(work: () => unknown): Promise<number> {
	const start = performance.now();
	await work();
	return performance.now() - start;
}

/**
 * The median of the figures that each contender returns. They take turns, so that a busy moment
 * of the machine falls on all of them, and the warm-up rounds do not count.
 */
export async function sideBySide<Name extends string>(
	contenders: Record<Name, (round: number) => Promise<number> | number>,
	{ rounds = 5, warmUp = 1 } = {},
): Promise<Record<Name, number>> {
	const names = Object.keys(contenders) as Name[];
	const samples = names.map((): number[] => []);
	for (let round = 0; round < warmUp + rounds; round++) {
		for (const [index, name] of names.entries()) {
			const figure = await contenders[name](round);
			if (round >= warmUp) samples[index].push(figure);
		}
	}
	const medians = names.map((name, index) => [name, median(samples[index])]);
	return Object.fromEntries(medians);
}

/** A seeded generator, so that training gives the same bytes on every run. */
export class Random {
	constructor(private state: number) {}

	below(limit: number): number {
		this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
		return Math.floor((this.state / 2 ** 32) * limit);
	}

	pick<Item>(items: readonly Item[]): Item {
		return items[this.below(items.length)];
	}

	shuffle<Item>(items: Item[]): void {
		for (let index = items.length - 1; index > 0; index--) {
			const other = this.below(index + 1);
			[items[index], items[other]] = [items[other], items[index]];
		}
	}
}

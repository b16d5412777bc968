import { finish, isPauseDue, type Work } from '../common/work';
import { joinOverlaps, type Range } from './span';

export type LiteralFinder = (text: string) => Range[];

// Up to here, one native search for each literal beats an automaton.
const FEW_LITERALS = 16;
const CODE_UNITS = 0x10000;

/** Finds every occurrence of any literal in linear time. Occurrences that overlap are joined. */
export function createLiteralFinder(literals: Iterable<string>): LiteralFinder {
	return finish(buildLiteralFinder(literals));
}

export function* buildLiteralFinder(literals: Iterable<string>): Work<LiteralFinder> {
	const distinct = [...new Set(literals)].filter(Boolean);
	if (distinct.length > FEW_LITERALS) return yield* buildAutomaton(distinct);
	return (text) => {
		const found: Range[] = [];
		for (const literal of distinct) {
			for (
				let at = text.indexOf(literal);
				at >= 0;
				at = text.indexOf(literal, at + literal.length)
			) {
				found.push({ start: at, end: at + literal.length });
			}
		}
		return joinOverlaps(found);
	};
}

/** Aho-Corasick, built one depth at a time so that each state's fallback is known when it is made. */
function* buildAutomaton(literals: string[]): Work<LiteralFinder> {
	const stateLimit = literals.reduce((sum, literal) => sum + literal.length, 1);
	const edges = new EdgeTable(stateLimit);
	const fallback = new Int32Array(stateLimit);
	const longestMatch = new Int32Array(stateLimit);
	const follow = (from: number, unit: number): number => {
		for (let state = from; ; state = fallback[state]) {
			const next = edges.get(state, unit);
			if (next || !state) return next;
		}
	};

	let states = 1;
	let growing = literals.map((literal) => ({ literal, state: 0 }));
	for (let depth = 0; growing.length; depth++) {
		for (const branch of growing) {
			const unit = branch.literal.charCodeAt(depth);
			let next = edges.get(branch.state, unit);
			if (!next) {
				next = states++;
				fallback[next] = depth ? follow(fallback[branch.state], unit) : 0;
				longestMatch[next] = longestMatch[fallback[next]];
				edges.set(branch.state, unit, next);
			}
			if (depth === branch.literal.length - 1) longestMatch[next] = depth + 1;
			branch.state = next;
			if (isPauseDue(1)) yield;
		}
		growing = growing.filter(({ literal }) => literal.length > depth + 1);
	}

	return (text) => {
		const found: Range[] = [];
		for (let at = 0, state = 0; at < text.length; at++) {
			state = follow(state, text.charCodeAt(at));
			if (longestMatch[state]) found.push({ start: at + 1 - longestMatch[state], end: at + 1 });
		}
		return joinOverlaps(found);
	};
}

/** A fixed-size table: a Map with millions of edges would stall the event loop as it regrows. */
class EdgeTable {
	private readonly keys: Float64Array;
	private readonly targets: Int32Array;
	private readonly shift: number;

	constructor(capacity: number) {
		this.shift = Math.clz32(capacity * 2);
		this.keys = new Float64Array(2 ** (32 - this.shift));
		this.targets = new Int32Array(this.keys.length);
	}

	get(state: number, unit: number): number {
		return this.targets[this.slotOf(state, unit)];
	}

	set(state: number, unit: number, target: number): void {
		const slot = this.slotOf(state, unit);
		this.keys[slot] = state * CODE_UNITS + unit;
		this.targets[slot] = target;
	}

	private slotOf(state: number, unit: number): number {
		const key = state * CODE_UNITS + unit;
		let slot = Math.imul(Math.imul(state, 0x85ebca6b) ^ unit, 0x9e3779b1) >>> this.shift;
		while (this.targets[slot] && this.keys[slot] !== key) slot = (slot + 1) % this.keys.length;
		return slot;
	}
}

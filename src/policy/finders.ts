import { createSensitiveFinder } from '../detect/sensitive';
import { ENTITY_TYPES } from '../detect/sensitive/entity-types';
import { replaceRanges } from '../detect/slices';
import type { Span } from '../detect/span';
import type { MaskRequest } from './event';
import type { Policy } from './policy';

export type Finder = (text: string, field?: string, parentField?: string) => Span[];

const FREE_TEXT_TYPES = ['person', 'address'];
const MAX_CACHED_PATHS = 2000;

/** The detectors as one policy sets them up. Each is built when it is first needed. */
export class Finders {
	private structuredFinder?: Finder;
	private fullFinder?: Finder;
	private readonly safePaths = new Map<string, string>();
	private readonly customTypes: string[];

	constructor(
		private readonly policy: Policy,
		private readonly registeredSecrets: string[] = [],
	) {
		this.customTypes = policy.patterns.map(({ type }) => type);
	}

	/** Finds all but names and street addresses. */
	get structured(): Finder {
		return (this.structuredFinder ??= this.create(FREE_TEXT_TYPES));
	}

	get full(): Finder {
		return (this.fullFinder ??= this.create([]));
	}

	isKnownType(type: string): boolean {
		return this.customTypes.includes(type) || ENTITY_TYPES.some((entity) => entity.type === type);
	}

	/** Which types a request masks, and a finder that covers them. Users' own patterns count as personal data. */
	select(types: MaskRequest['types']): { find: Finder; masks(type: string): boolean } {
		if (types === undefined) return { find: this.structured, masks: () => false };
		if (types === 'secrets') return { find: this.structured, masks: (type) => type === 'secret' };
		if (types === 'structured') return { find: this.structured, masks: () => true };
		if (types === 'all') return { find: this.full, masks: () => true };
		return {
			find: types.some((type) => FREE_TEXT_TYPES.includes(type)) ? this.full : this.structured,
			masks: (type) => types.includes(type) || this.customTypes.includes(type),
		};
	}

	/** A path fit for a finding: keys can themselves be personal values. */
	safePath(path: string): string {
		let safe = this.safePaths.get(path);
		if (safe === undefined) {
			const short = path.slice(0, 1000);
			safe = replaceRanges(short, this.structured(short), () => '*')
				.replace(/[^.[\]]+/g, (key) =>
					/^[\p{L}\p{N}_$-]{1,48}$/u.test(key) && !/\d{7}/.test(key) ? key : '*',
				)
				.slice(0, 200);
			if (this.safePaths.size >= MAX_CACHED_PATHS) this.safePaths.clear();
			if (path === short) this.safePaths.set(path, safe);
		}
		return safe;
	}

	private create(without: string[]): Finder {
		const builtIn = ENTITY_TYPES.map(({ type }) => type).filter((type) => !without.includes(type));
		return createSensitiveFinder({
			types: [...builtIn, ...this.customTypes],
			patterns: this.policy.patterns,
			leaveAlone: this.policy.leaveAlone,
			registeredSecrets: this.registeredSecrets,
		});
	}
}

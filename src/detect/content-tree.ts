import { FirewallError } from '../common/errors';
import type { Json } from '../common/json';
import { COST_OF_A_VALUE, isPauseDue, type Work } from '../common/work';
import type { FieldMatcher } from './field-paths';

export const MAX_CONTENT_BYTES = 16 * 1024 * 1024;
const MAX_DEPTH = 100;

// Most keys are short plain words, which hold nothing to find.
const PLAIN_KEY = /^[A-Za-z_]{0,17}$/;

export interface Content {
	text?: string;
	args?: Json;
	carried?: Json;
}

type Holder = Record<string | number, unknown>;

/** A key in an object or array, on the way down from a part of the content. */
export interface Place {
	parent?: Branch;
	key: string | number;
}

interface Marks {
	/** False under `carried`. */
	judged: boolean;
	/** False outside the fields that the caller chose. */
	chosen: boolean;
	/** The name under which the caller asked for this field to be always masked. */
	always?: string;
}

interface Branch extends Place, Marks {
	value: Holder;
	depth: number;
	field?: string;
	parentField?: string;
	copy?: Holder;
	renamed?: Map<string, string>;
}

export interface Leaf extends Place, Marks {
	parent: Branch;
	form: 'text' | 'number' | 'key';
	text: string;
	field?: string;
	parentField?: string;
}

interface Fields {
	only?: FieldMatcher;
	always?: FieldMatcher;
	/** Also plain keys and short numbers, where no detector looks but a known value may stand. */
	everyLeaf?: boolean;
}

/** The strings, numbers and keys of some content, and a way to change them in a copy. */
export class ContentTree {
	readonly leaves: Leaf[] = [];
	/** Roughly as JSON. */
	bytes = 0;
	/** Whether any of the chosen fields exists. */
	chosenFound = false;
	private readonly root: Branch;
	private readonly renamedBranches: Branch[] = [];

	constructor(
		{ text, args, carried }: Content,
		private readonly fields: Fields = {},
	) {
		this.root = { key: '', value: { text, args, carried }, depth: 0, judged: true, chosen: true };
	}

	/** Collects the leaves. Throws `too_large` past the limits. */
	*read(): Work<this> {
		for (const part of ['text', 'args', 'carried']) {
			const limit = this.bytes + MAX_CONTENT_BYTES;
			const marks = { judged: part !== 'carried', chosen: part !== 'args' || !this.fields.only };
			const unread: Branch[] = [];
			this.add(this.root, part, marks, unread);
			while (unread.length && this.bytes <= limit) {
				const branch = unread.pop()!;
				const keys = Array.isArray(branch.value) ? undefined : Object.keys(branch.value);
				const count = (keys ?? (branch.value as unknown as unknown[])).length;
				for (let index = 0; index < count && this.bytes <= limit; index++) {
					this.add(branch, keys ? keys[index] : index, branch, unread);
					if (isPauseDue(COST_OF_A_VALUE)) yield;
				}
			}
			if (this.bytes > limit) {
				throw new FirewallError(
					'too_large',
					'The content is larger than 16 MB. Split it into smaller items, or move files to binary data.',
				);
			}
		}
		return this;
	}

	set(leaf: Leaf, value: string | number): void {
		const copy = copyOf(leaf.parent);
		if (leaf.form !== 'key') {
			copy[leaf.key] = value;
			return;
		}
		if (!leaf.parent.renamed) this.renamedBranches.push(leaf.parent);
		(leaf.parent.renamed ??= new Map()).set(String(leaf.key), String(value));
	}

	/** The content after all changes; what did not change is shared with the original. Call it last. */
	result(): Content {
		for (const branch of this.renamedBranches.splice(0)) renameKeys(branch.copy!, branch.renamed!);
		return (this.root.copy ?? this.root.value) as Content;
	}

	private add(parent: Branch, key: string | number, inherited: Marks, unread: Branch[]): void {
		const named = typeof key === 'string' && parent !== this.root;
		const field = named ? key : parent.field;
		const parentField = named ? parent.field : parent.parentField;
		const { judged } = inherited;
		let { chosen, always } = inherited;
		if (named) {
			this.bytes += key.length + 3;
			if (this.fields.everyLeaf || !PLAIN_KEY.test(key)) {
				this.leaves.push({
					parent,
					key,
					form: 'key',
					text: key,
					field: undefined,
					parentField: undefined,
					judged,
					chosen,
					always: undefined,
				});
			}
		}
		if (!chosen && this.fields.only?.({ parent, key })) chosen = this.chosenFound = true;
		always ??= this.fields.always?.({ parent, key });

		const value = asJson(parent.value[key]);
		if (typeof value === 'string') {
			this.bytes += 3 + (value.length > 4096 ? Buffer.byteLength(value) : value.length);
			if (value)
				this.leaves.push({
					parent,
					key,
					form: 'text',
					text: value,
					field,
					parentField,
					judged,
					chosen,
					always,
				});
		} else if (typeof value === 'number') {
			const text = String(value);
			this.bytes += text.length + 1;
			// Too few digits mean something only beside a field name, such as a PIN's.
			const mayMatter = Number.isInteger(value) && text.length >= (named ? 3 : 7);
			if (always || mayMatter || this.fields.everyLeaf) {
				this.leaves.push({
					parent,
					key,
					form: 'number',
					text,
					field,
					parentField,
					judged,
					chosen,
					always,
				});
			}
		} else if (typeof value === 'object' && value !== null) {
			this.bytes += 2;
			if (parent.depth >= MAX_DEPTH) {
				throw new FirewallError(
					'too_large',
					`The content is nested more than ${MAX_DEPTH} levels deep. Flatten it, or pass only the part that matters.`,
				);
			}
			unread.push({
				parent,
				key,
				value: value as Holder,
				depth: parent.depth + 1,
				field,
				parentField,
				judged,
				chosen,
				always,
			});
		} else if (value !== undefined) {
			this.bytes += 5;
		}
	}
}

/** What going through a leaf counts for toward the next pause. */
export const costOf = ({ text }: Leaf): number => text.length + COST_OF_A_VALUE;

/** Items in n8n can hold dates and other objects that become JSON only when they are sent on. */
export function asJson(value: unknown): unknown {
	if (typeof value === 'bigint') return String(value);
	const toJson = typeof value === 'object' && (value as { toJSON?: unknown } | null)?.toJSON;
	return typeof toJson === 'function' ? toJson.call(value) : value;
}

/** A path such as `items[2].note`, within its part of the content. */
export function pathOf({ parent, key }: Place): string {
	if (!parent?.parent) return '';
	const above = pathOf(parent);
	return typeof key === 'number' ? `${above}[${key}]` : above ? `${above}.${key}` : key;
}

function copyOf(branch: Branch): Holder {
	if (!branch.copy) {
		branch.copy = (Array.isArray(branch.value) ? [...branch.value] : { ...branch.value }) as Holder;
		if (branch.parent) copyOf(branch.parent)[branch.key] = branch.copy;
	}
	return branch.copy;
}

/** In place, so that the parent's link holds, and in the old order. */
function renameKeys(object: Holder, renamed: Map<string, string>): void {
	const entries = Object.entries(object);
	for (const [key] of entries) delete object[key];
	for (const [key, value] of entries) {
		let name = renamed.get(key) ?? key;
		while (Object.hasOwn(object, name)) name += '_';
		// Assignment would treat a key named __proto__ as the prototype.
		Object.defineProperty(object, name, {
			value,
			enumerable: true,
			writable: true,
			configurable: true,
		});
	}
}

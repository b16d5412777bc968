import { isJsonObject, parseJson, type Json, type JsonObject } from '../common/json';
import type { Passage } from '../conversation';
import { ProxyError } from './proxy-error';
import { objectsOf, rewriteJson } from './wire/json';

type Role = Passage['role'];

// Where content parts keep words. Ids, signatures and media stand under other names.
const TEXT_FIELDS = new Set(['text', 'content', 'refusal', 'title', 'context', 'stdout', 'stderr']);
const REASONING = new Set<Json>(['thinking', 'redacted_thinking', 'reasoning']);
const MAX_DEPTH = 20;
const MAX_PASSAGES = 50_000;

/** Collects a request's passages, and writes their screened contents back where they stood. */
export class RequestEditor {
	readonly passages: Passage[] = [];
	/** Whether the body must be written anew. */
	changed = false;
	private readonly writers: Array<(content: Json) => void> = [];

	constructor(private readonly maskOnly: boolean) {}

	/** A string, or a list of content parts. */
	text(holder: JsonObject, key: string, role: Role, tool?: string, depth = 0): void {
		const value = holder[key];
		if (typeof value === 'string') return this.value(holder, key, role, tool);
		if (typeof value !== 'object' || value === null) return;
		if (depth > MAX_DEPTH) throw new ProxyError(400, 'The messages are nested too deeply.');
		if (isJsonObject(value)) {
			if (REASONING.has(value.type)) return;
			this.value(value, 'parsed', role);
		}
		for (const field of Object.keys(value)) {
			if (Array.isArray(value) || TEXT_FIELDS.has(field)) {
				this.text(value as JsonObject, field, role, tool, depth + 1);
			}
		}
	}

	/** The objects of a list, for the format to read. A bare string in their place is a passage. */
	objects(holder: JsonObject, key: string, role: Role = 'user'): JsonObject[] {
		const value = holder[key];
		if (typeof value === 'string') this.value(holder, key, role);
		if (Array.isArray(value) && !value.every(isJsonObject)) {
			throw new ProxyError(400, `Each item of "${key}" must be an object.`);
		}
		return objectsOf(value);
	}

	/** Any value, with all that it holds. */
	value(holder: JsonObject, key: string, role: Role, tool?: string): void {
		const content = holder[key];
		if (content) this.add({ role, content, tool }, (masked) => (holder[key] = masked));
	}

	/** A tool's result: text, content parts, or an object of the tool's own. */
	result(holder: JsonObject, key: string, tool: string | undefined): void {
		if (Array.isArray(holder[key])) this.text(holder, key, 'tool', tool);
		else this.value(holder, key, 'tool', tool);
	}

	/** An earlier call's arguments, as an object or as JSON text, whose escapes would hide a value. */
	callArguments(holder: JsonObject, key: string, tool: string): void {
		// OpenAI's SDK adds this copy to a reply, and clients send it back.
		this.value(holder, 'parsed_arguments', 'assistant', tool);
		const text = holder[key];
		const content = typeof text === 'string' && parseJson(text);
		if (!content) return this.value(holder, key, 'assistant', tool);
		this.add({ role: 'assistant', content, tool }, (masked) => {
			holder[key] = rewriteJson(masked, text);
		});
	}

	apply(contents: Json[]): void {
		contents.forEach((content, index) => {
			if (content === this.passages[index].content) return;
			this.writers[index](content);
			this.changed = true;
		});
	}

	private add(passage: Passage, write: (content: Json) => void): void {
		if (this.passages.length === MAX_PASSAGES) {
			throw new ProxyError(413, 'The request holds more than 50,000 texts. Send fewer at a time.');
		}
		if (this.maskOnly) passage.role = 'data';
		this.passages.push(passage);
		this.writers.push(write);
	}
}

const ROLES = new Map<Json | undefined, Role>([
	['system', 'system'],
	['developer', 'system'],
	['assistant', 'assistant'],
	['model', 'assistant'],
	['tool', 'tool'],
	['function', 'tool'],
]);

export function roleOf(message: JsonObject): Role {
	return ROLES.get(message.role) ?? 'user';
}

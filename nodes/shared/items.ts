import type { IDataObject } from 'n8n-workflow';
import { FirewallError } from '../../src/common/errors';
import { isJsonObject, type Json, type JsonObject } from '../../src/common/json';
import type { FirewallEvent } from '../../src/policy/event';
import type { Verdict } from '../../src/policy/verdict';

/** Where the firewall's version of the content goes: to a field, or in place of the whole item. */
export interface Placement {
	field?: string;
}

/** Verdict fields that arrive in the input are neither trusted, nor judged, nor passed on. */
export function withoutVerdicts(json: IDataObject): JsonObject {
	if (!('_a2aFirewall' in json || '_a2aDlp' in json)) return json as JsonObject;
	// eslint-disable-next-line @typescript-eslint/no-unused-vars
	const { _a2aFirewall, _a2aDlp, ...rest } = json;
	return rest as JsonObject;
}

export function asContent(value: unknown): Pick<FirewallEvent, 'text' | 'args'> {
	return typeof value === 'string' ? { text: value } : { args: value as Json };
}

/** The item with the verdict's masked or restored content in its place. */
export function withContent(json: JsonObject, verdict: Verdict, { field }: Placement): JsonObject {
	const content = contentOf(verdict);
	return field === undefined ? expectItem(content) : withField(json, field, content);
}

export function contentOf(verdict: Verdict): Json {
	const content = verdict.text ?? verdict.args;
	if (content === undefined) throw contentMissing();
	return content;
}

export function expectItem(content: Json | undefined): JsonObject {
	if (!isJsonObject(content)) throw contentMissing();
	return content;
}

/** A copy with one field set. Dots lead into objects and lists, unless a field has that very name. */
export function withField(json: JsonObject, field: string, value: Json): JsonObject {
	if (Object.hasOwn(json, field)) return { ...json, [field]: value };
	return withPath(json, field.replace(/\[(\d+)\]/g, '.$1').split('.'), value) as JsonObject;
}

export function withPath(parent: Json | undefined, [key, ...rest]: string[], value: Json): Json {
	if (key === undefined) return value;
	if (Array.isArray(parent) && /^\d+$/.test(key) && Number(key) < parent.length) {
		return parent.with(Number(key), withPath(parent[Number(key)], rest, value));
	}
	const fields = isJsonObject(parent) ? parent : {};
	return { ...fields, [key]: withPath(fields[key], rest, value) };
}

export function ownField(value: unknown, path: string[]): unknown {
	for (const key of path) {
		if (!isJsonObject(value) || !Object.hasOwn(value, key)) return undefined;
		value = value[key];
	}
	return value;
}

function contentMissing(): FirewallError {
	return new FirewallError(
		'internal',
		'The firewall gave a verdict without the processed content. Check that the Firewall URL names an A2A Firewall server.',
	);
}

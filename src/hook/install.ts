import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { applyEdits, modify, parse, type JSONPath } from 'jsonc-parser/lib/esm/main.js';
import { FirewallError } from '../common/errors';
import { isJsonObject, type Json, type JsonObject } from '../common/json';
import { syntaxFaultOf } from '../common/json-syntax';
import { ADAPTERS } from './agents';
import type { AgentName } from './agents/names';
import { runsOurHook } from './settings-file';

const BYTE_ORDER_MARK = '\ufeff';

/** Edits one settings file in place, so that its comments and layout stay. */
class SettingsText {
	private readonly original: string;
	private text: string;

	constructor(private readonly file: string) {
		this.original = existsSync(file) ? readFileSync(file, 'utf8') : '';
		this.text = this.original.trim() ? this.original.replace(BYTE_ORDER_MARK, '') : '{}\n';
	}

	get value(): JsonObject {
		const fault = syntaxFaultOf(this.text, { allowTrailingComma: true });
		const value: unknown = parse(this.text);
		const hooks = isJsonObject(value) && (value.hooks ?? {});
		if (!fault && isJsonObject(hooks)) return value as JsonObject;
		const cause = fault ?? '"hooks" is not an object';
		throw new FirewallError(
			'configuration',
			`${this.file} was left as it is, because it is not valid (${cause}). Correct it and try again.`,
		);
	}

	entriesOf(event: string): Json[] {
		const entries = (this.value.hooks as JsonObject | undefined)?.[event];
		return Array.isArray(entries) ? entries : [];
	}

	/** `undefined` removes. */
	set(path: JSONPath, value: Json | undefined, isArrayInsertion = false): void {
		const indent = /^[ \t]+/m.exec(this.text)?.[0] ?? '  ';
		const formattingOptions = {
			insertSpaces: indent[0] === ' ',
			tabSize: indent.length,
			eol: this.text.includes('\r\n') ? '\r\n' : '\n',
		};
		this.text = applyEdits(
			this.text,
			modify(this.text, path, value, { formattingOptions, isArrayInsertion }),
		);
	}

	save(): void {
		// Throws before anything is written, should an edit have broken the text.
		void this.value;
		mkdirSync(dirname(this.file), { recursive: true });
		writeFileSync(
			this.file,
			(this.original.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '') + this.text,
		);
	}
}

/** `words` start this program's hook. Gives false if the file had it already. */
export function installHook(agent: AgentName, file: string, words: string[]): boolean {
	const { events, required = {}, entry } = ADAPTERS[agent].settings;
	const quoted = (escapedQuote: string): string =>
		words
			.map((word) => (/^[\w/.-]+$/.test(word) ? word : `'${word.replaceAll("'", escapedQuote)}'`))
			.join(' ');
	const wanted = entry({ posix: quoted(`'\\''`), powershell: `& ${quoted("''")}` });

	const settings = new SettingsText(file);
	const isCurrent = (event: string): boolean =>
		JSON.stringify(settings.entriesOf(event).filter((one) => isOurs(agent, one))) ===
		JSON.stringify([wanted]);
	if (events.every(isCurrent)) return false;
	removeOurs(agent, settings);
	for (const [name, value] of Object.entries(required))
		if (!(name in settings.value)) settings.set([name], value);
	for (const event of events) settings.set(['hooks', event, -1], wanted, true);
	settings.save();
	return true;
}

/** Gives false if the file did not have it. */
export function uninstallHook(agent: AgentName, file: string): boolean {
	const settings = new SettingsText(file);
	const removed = removeOurs(agent, settings);
	if (removed) settings.save();
	return removed;
}

const isOurs = (agent: AgentName, entry: Json): boolean =>
	runsOurHook(agent, JSON.stringify(entry));

function removeOurs(agent: AgentName, settings: SettingsText): boolean {
	const events = Object.keys(settings.value.hooks ?? {}).filter((event) =>
		settings.entriesOf(event).some((entry) => isOurs(agent, entry)),
	);
	for (const event of events) {
		const kept = settings.entriesOf(event).flatMap((entry) => {
			if (!isOurs(agent, entry)) return [entry];
			// The user may have put handlers of their own beside ours.
			const others =
				isJsonObject(entry) && Array.isArray(entry.hooks)
					? entry.hooks.filter((handler) => !isOurs(agent, handler))
					: [];
			return others.length ? [{ ...(entry as JsonObject), hooks: others }] : [];
		});
		settings.set(['hooks', event], kept.length ? kept : undefined);
	}
	if (events.length && !Object.keys(settings.value.hooks ?? {}).length)
		settings.set(['hooks'], undefined);
	return events.length > 0;
}

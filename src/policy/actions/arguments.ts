import { isJsonObject, type Json, type JsonObject } from '../../common/json';
import type { FileEffect } from './action';
import { hostOf, isMetadataHost } from './address';
import { readCode } from './code';
import { isQuestion, looksLikeCode, looksLikeShell, looksLikeSql, mayBeShell } from './guess';
import { isPatch, readPatch } from './patch';
import { resolvePath } from './paths';
import { LIMITS, LimitReached, literal, percentDecoded, type Reading } from './reading';
import { readBash } from './shell/bash';
import { runCommand } from './shell/command';
import { Scope } from './shell/scope';
import { looksLikeWindows, readWindows } from './shell/windows';
import { readSql } from './sql';
import { keyRole, type KeyRole, type ToolKind } from './tools';

const MAX_DEPTH = 128;
const CONTENT_KEYS = ['content', 'contents', 'file_text', 'new_string', 'new_str', 'edits'];
const BODY_KEYS = ['body', 'data', 'json', 'jsonBody', 'form', 'formData', 'payload', 'files'];
const NO_SIBLINGS: JsonObject = {};

function firstOf(object: JsonObject, keys: string[]): Json | undefined {
	const key = keys.find((name) => (object[name] ?? '') !== '');
	return key === undefined ? undefined : object[key];
}

const isStringList = (value: Json | undefined): value is string[] =>
	Array.isArray(value) && value.length > 0 && value.every((item) => typeof item === 'string');

/** Walks a call's arguments, and reads each by the tool's kind, its key and its shape. */
export class ArgumentReader {
	/** The keys that lead to the current value. They are joined only when there is an action. */
	private readonly keys: (string | number)[] = [];

	constructor(
		private readonly reading: Reading,
		private readonly tool: ToolKind,
	) {}

	read(args: Json): void {
		const ownRole = { fetch: 'url', read: 'path', delete: 'path' }[this.tool as string];
		this.visit(args, (ownRole as KeyRole | undefined) ?? 'maybe', NO_SIBLINGS);
	}

	private visit(value: Json, role: KeyRole, siblings: JsonObject): void {
		if (typeof value === 'string') return this.visitText(value, role, siblings);
		if (typeof value !== 'object' || value === null) return;
		if (this.keys.length > MAX_DEPTH) throw new LimitReached();
		if (Array.isArray(value)) return this.visitList(value, role, siblings);
		for (const key in value) {
			const child = value[key];
			if (typeof child !== 'string' && typeof child !== 'object') continue;
			const childRole = keyRole(key);
			if (childRole === 'data' && typeof child === 'string' && !this.runsAnyField()) continue;
			this.keys.push(key);
			this.visit(child, childRole, value);
			this.keys.pop();
		}
	}

	private runsAnyField(): boolean {
		return this.tool === 'shell' || this.tool === 'powershell' || this.tool === 'sql';
	}

	private visitList(list: Json[], role: KeyRole, siblings: JsonObject): void {
		const mayBeArgv = role === 'command' || (this.tool === 'shell' && role !== 'data');
		if (
			mayBeArgv &&
			isStringList(list) &&
			!/\s/.test(list[0]) &&
			!/(?:commands|cmds)$/i.test(this.key())
		) {
			if (role === 'command' || !firstOf(siblings, ['command', 'cmd']))
				this.readArgv(list, siblings);
			return;
		}
		for (let index = 0; index < list.length; index++) {
			this.keys.push(index);
			this.visit(list[index], role, siblings);
			this.keys.pop();
		}
	}

	private visitText(text: string, role: KeyRole, siblings: JsonObject): void {
		if (role === 'json' || role === 'maybe' || role === 'command' || this.keys.length === 0) {
			const parsed = parseStructure(text);
			if (parsed) return this.visit(parsed, role, siblings);
			if (isPatch(text)) return readPatch(this.here(), text);
		}
		if (role === 'url') this.readUrl(text, siblings);
		else if (role === 'prompt') this.readPrompt(text, siblings);
		else if (role === 'file' || role === 'path') this.readPath(text, role, siblings);
		else if (role === 'patch' || this.tool === 'patch') readPatch(this.here(), text);
		else if (role === 'sql') readSql(this.here(), text);
		else if (role === 'command') this.readCommand(text, siblings);
		else if (role === 'maybe') this.readMaybe(text, siblings);
		else if (
			this.runsAnyField() &&
			!/descr|explan|justif|reason|title|comment|summary/i.test(this.key())
		) {
			if (this.tool !== 'sql') this.guess(text, siblings);
			else if (role === 'data' && this.keys.length === 1 && looksLikeSql(text, false))
				readSql(this.here(), text);
		}
	}

	private readCommand(text: string, siblings: JsonObject): void {
		const rest = firstOf(siblings, ['args', 'arguments', 'argv']);
		if (isStringList(rest) && !/\s/.test(text)) return this.readArgv([text, ...rest], siblings);
		const line =
			isStringList(rest) || typeof rest === 'string' ? [text, rest].flat().join(' ') : text;
		if (this.tool === 'shell' || this.tool === 'powershell') this.readShell(line, siblings, false);
		else if (looksLikeSql(line, this.tool === 'sql')) readSql(this.here(), line);
		else if (mayBeShell(line)) this.readShell(line, siblings, true);
	}

	private readMaybe(text: string, siblings: JsonObject): void {
		const { tool } = this;
		if (tool === 'sql') {
			if (!isQuestion(text)) readSql(this.here(), text);
		} else if (tool === 'shell' || tool === 'powershell') {
			// Beside a command, this is what the command is fed.
			if (firstOf(siblings, ['command', 'cmd'])) this.guess(text, siblings);
			else this.readShell(text, siblings, !looksLikeShell(text, true));
		} else if (tool === 'fetch' && /^\s*\w+:\/\/\S+\s*$/.test(text)) this.readUrl(text, siblings);
		else if (tool === 'read' && /^[.~/]\S+$/.test(text)) this.readPath(text, 'path', siblings);
		else if (tool !== 'search') this.guess(text, siblings);
		else if (/;|\bwhere\b/i.test(text) && looksLikeSql(text, false)) readSql(this.here(), text);
	}

	private guess(text: string, siblings: JsonObject): void {
		const runsCode = this.tool === 'code';
		if (looksLikeSql(text, runsCode)) return readSql(this.here(), text);
		const isCode = looksLikeCode(text);
		if (
			!isCode &&
			(looksLikeShell(text, runsCode || this.runsAnyField()) || looksLikeWindows(text))
		)
			this.readShell(text, siblings, true);
		else if (isCode || (runsCode && text.includes('('))) {
			const reading = this.here();
			reading.shell({ command: text, code: text });
			readCode(reading, text, '', reading.workspace);
		}
	}

	private readShell(text: string, siblings: JsonObject, lenient: boolean): void {
		const reading = this.here();
		const cwd = this.cwd(siblings);
		const powershell = this.tool === 'powershell' || this.key() === 'powershell';
		const windows = powershell || looksLikeWindows(text);
		if (windows) readWindows(new Scope(reading, cwd, lenient || !powershell), text);
		if (!powershell) readBash(reading, text, { cwd, lenient: lenient || windows });
	}

	private readArgv(argv: string[], siblings: JsonObject): void {
		runCommand(new Scope(this.here(), this.cwd(siblings)), argv.map(literal));
	}

	private readUrl(url: string, siblings: JsonObject): void {
		const method = typeof siblings.method === 'string' ? siblings.method : undefined;
		const isRequest = this.tool === 'fetch' || method !== undefined;
		if (!isRequest && !url.includes('//')) return;
		// A link deep inside a record is data, unless it leads where no link has reason to.
		if (!isRequest && !this.isDirect() && !isMetadataHost(hostOf(url))) return;
		const sendsData = isRequest
			? firstOf(siblings, BODY_KEYS) !== undefined
			: /^webhook/i.test(this.key()) && this.isDirect();
		this.here().request(url, { method, sendsData });
	}

	/** Gemini CLI's fetch tool takes its URLs in a prompt. */
	private readPrompt(text: string, siblings: JsonObject): void {
		if (this.tool !== 'fetch' || siblings.url !== undefined) return;
		for (const [url] of text.matchAll(/\bhttps?:\/\/[^\s"'<>]+/gi)) this.here().request(url);
	}

	private readPath(text: string, role: KeyRole, siblings: JsonObject): void {
		const effect = this.fileEffect(text, role, siblings);
		if (!effect || text === '') return;
		if (/^\w{2,}:\/\//.test(text)) return this.here().request(text);
		// No system opens a path this long, and a `file` field may hold the file itself.
		if (text.length > LIMITS.pathCharacters && !text.includes('..')) return;
		const content = firstOf(siblings, CONTENT_KEYS);
		this.here().file(effect, percentDecoded(text.trim()).replace(/^\$\{?HOME\b\}?/, '~'), {
			cwd: this.cwd(siblings),
			recursive: effect === 'delete' || effect === 'move',
			content: typeof content === 'string' ? content : undefined,
		});
	}

	private fileEffect(text: string, role: KeyRole, siblings: JsonObject): FileEffect | undefined {
		const { tool } = this;
		const operation = siblings.command ?? siblings.operation ?? siblings.type;
		if (operation === 'delete_file' || tool === 'delete') return 'delete';
		if (operation === 'create_file' || operation === 'update_file' || tool === 'patch')
			return 'write';
		if (tool === 'move') return /^(?:dest|target|new)/i.test(this.key()) ? 'write' : 'move';
		if (tool === 'write')
			return operation === 'view' || operation === 'read' || /^s(?:ource|rc)/.test(this.key())
				? 'read'
				: 'write';
		if (tool === 'read')
			return operation === 'write' || operation === 'delete'
				? operation
				: firstOf(siblings, CONTENT_KEYS)
					? 'write'
					: 'read';
		if (this.runsAnyField() || !this.isDirect()) return undefined;
		if (tool !== 'fetch' && firstOf(siblings, CONTENT_KEYS) !== undefined)
			return role === 'file' || /^(?:~|\.\w|\/etc\/)|\/\.\w/.test(text) ? 'write' : undefined;
		if (tool === 'search') return 'load';
		return role === 'file' || /^~\/|\.\.[/\\]|%2e/i.test(text) ? 'read' : undefined;
	}

	/** Whether the value is an argument of the call itself, not a field of some record in it. */
	private isDirect(): boolean {
		const named = this.keys.filter((key) => typeof key === 'string');
		return named.slice(0, -1).every((key) => keyRole(key) === 'json' || key === 'input');
	}

	private key(): string {
		return this.keys.findLast((key) => typeof key === 'string') ?? '';
	}

	private cwd(siblings: JsonObject): string {
		const cwd = firstOf(siblings, ['cwd', 'workdir', 'working_directory', 'workingDirectory']);
		const given =
			cwd ?? (this.tool === 'shell' ? firstOf(siblings, ['directory', 'dir_path']) : undefined);
		const { workspace } = this.reading;
		return typeof given === 'string' ? resolvePath(workspace, given) : workspace;
	}

	private here(): Reading {
		this.reading.at = this.keys.reduce<string>(
			(path, key) => (typeof key === 'number' ? `${path}[${key}]` : path ? `${path}.${key}` : key),
			'',
		);
		return this.reading;
	}
}

function parseStructure(text: string): Json | undefined {
	if (!/^\s*(?:\{\s*"|\[\s*["{])/.test(text)) return undefined;
	try {
		const parsed = JSON.parse(text.trim()) as Json;
		return isJsonObject(parsed) || Array.isArray(parsed) ? parsed : undefined;
	} catch {
		return undefined;
	}
}

import { Origin } from '../action';
import { joined, LimitReached, LIMITS, literal, unknown, type Value } from '../reading';
import { runCommand } from './command';
import type { Scope } from './scope';
import { cmdletFor } from './windows-programs';

// PowerShell and cmd are read by their common forms, not by a full grammar.
const POWERSHELL_TOKEN =
	/[ \t\r]+|`\r?\n|<#[^]*?(?:#>|$)|#.*|@'[^]*?(?:\n'@|$)|@"[^]*?(?:\n"@|$)|&&|\|\||[\d*]?>>?(?:&\d)?|[$@]?\(|@?\{|[;|&\n)},=]|(?:'[^']*'?|"[^"`]*(?:`[^][^"`]*)*"?|`[^]?|\$\{[^}]*\}?|[^\s;|&(){}>,'"`])+|[^]/gy;
const CMD_TOKEN =
	/[ \t\r]+|&&|\|\||\d?>>?(?:&\d)?|[|&\n()]|(?:"[^"\n]*"?|\^[^]?|[^\s|&()>"^])+|[^]/gy;

const VERBS = new Set(
	'get set new remove invoke start stop restart add clear format copy move out write test select disable register initialize'.split(
		' ',
	),
);
const SHARED_NAMES = new Set(
	'del rd rmdir erase type copy move format reg icacls takeown cmd powershell pwsh certutil rm cat echo'.split(
		' ',
	),
);

/** For a tool that does not say which shell it starts. */
export function looksLikeWindows(text: string): boolean {
	const [, word = '', next] = /^\s*([a-z]{0,12})([^]?)/i.exec(text) ?? [];
	const name = word.toLowerCase();
	if (name === '') return /^\s*(?:\$\w+\s+=|\$env:|\(New-Object|\[[\w.]+\]::)/i.test(text);
	if (next === '-') return VERBS.has(name) && /^\s*\w+-[a-z]\w+(?:\s|$)/i.test(text);
	if (name === 'iex' || name === 'iwr' || name === 'irm') return true;
	return (
		SHARED_NAMES.has(name) &&
		/^\s*(?:(?:del|rd|rmdir|erase)\s+\/[a-z]\b|[\w.]+\s[^'\n]{0,200}(?:\b[a-z]:\\|%\w\w+%|\$env:))/i.test(
			text,
		)
	);
}

class WindowsReader {
	private at = 0;
	private readonly tokens: string[];

	constructor(
		private readonly scope: Scope,
		source: string,
		private readonly isCmd: boolean,
	) {
		this.tokens = source.match(isCmd ? CMD_TOKEN : POWERSHELL_TOKEN) ?? [];
		scope.reading.spend(source.length + this.tokens.length * 8);
	}

	/** Reads statements up to the bracket that closes them, and gives their output. */
	readBlock(inBrackets = false): Value {
		const outputs: Value[] = [];
		let words: Value[] = [];
		let stdin: Value | undefined;
		let target: [Value, boolean] | undefined;
		const finish = (): Value | undefined => {
			const output = words.length > 0 ? this.run(words, stdin) : stdin;
			if (target) this.scope.write(target[0], output ?? unknown(), { appends: target[1] });
			[words, stdin, target] = [[], undefined, undefined];
			return output;
		};
		while (this.at < this.tokens.length) {
			const token = this.tokens[this.at++];
			if (/^(?:[ \t\r,]|`\r?\n|[\d*]?>&)/.test(token) || (!this.isCmd && /^<?#/.test(token)))
				continue;
			if (token === ')' || token === '}') {
				if (inBrackets) break;
			} else if (token === '|') stdin = finish();
			else if (/^(?:[;&\n]|&&|\|\|)$/.test(token)) outputs.push(finish() ?? literal(''));
			else if (/^[$@]?[({]$/.test(token))
				words.push(this.scope.reading.nested(() => this.readBlock(true)));
			else if (/^[\d*]?>>?$/.test(token)) {
				if (this.tokens[this.at]?.trim() === '') this.at++;
				target = [this.expand(this.tokens[this.at++] ?? ''), token.endsWith('>>')];
			} else if (words.length === 0 && /^\$[\w:]+=?$/.test(token) && this.assigns(token)) {
				words.push(literal('='), literal(token.replace(/^\$(?:env:)?|=$/gi, '')));
			} else words.push(this.expand(token));
		}
		return joined([...outputs, finish() ?? literal('')]);
	}

	private assigns(token: string): boolean {
		if (token.endsWith('=')) return true;
		const sign = this.tokens[this.at]?.trim() === '' ? this.at + 1 : this.at;
		if (this.tokens[sign] !== '=') return false;
		this.at = sign + 1;
		return true;
	}

	private run(words: Value[], stdin?: Value): Value {
		const [first, ...rest] = words;
		if (first.text === '=' && rest.length > 0) {
			const value = rest.length > 1 ? this.run(rest.slice(1), stdin) : unknown();
			this.scope.set(
				rest[0].text.toUpperCase(),
				value.text ? value : { ...value, text: '${value:?}' },
			);
			return literal('');
		}
		const line = joined(words, ' ');
		const download = /\.(?:Download(?:String|Data|File)|OpenRead) (\S+)(?: (\S+))?/i.exec(
			line.text,
		);
		if (download && !/^(?:iex|invoke-expression)$/i.test(first.text)) {
			this.scope.reading.request(download[1]);
			if (download[2]) this.scope.write(literal(download[2]), unknown(Origin.download));
			return unknown(Origin.download);
		}
		if (/FromBase64String/i.test(first.text)) return unknown(Origin.decoded);
		// An expression gives its value: a string, a path, a URL or what a bracket gave.
		if (
			rest.length === 0 &&
			!stdin &&
			/^$|[\s:/\\]/.test(first.text) &&
			!/\.(?:exe|ps1|bat|cmd)$/i.test(first.text)
		)
			return first;
		if (download) this.scope.reading.request(download[1]);
		const name = { ...first, origins: 0, text: cmdletFor(first.text, this.isCmd) };
		return runCommand(this.scope, [name, ...rest], download ? unknown(Origin.download) : stdin);
	}

	private expand(token: string): Value {
		const used: Value[] = [];
		const variable = (spelled: string, name: string): string => {
			const value = this.scope.get(name.toUpperCase());
			this.scope.reading.spend(value.text.length);
			used.push(value);
			return /^(?:true|false|null|_)$/i.test(name) ? spelled : value.text;
		};
		if (/^@['"]/.test(token)) return literal(token.slice(2, -2));
		const text = this.isCmd
			? token.replace(/%(\w+)%/g, variable).replace(/\^(.)|"/g, '$1')
			: token.replace(
					/'([^']*)'?|"((?:[^"`]|`[^])*)"?|((?:[^'"`]|`[^]?)+)/g,
					(_, single?: string, double?: string, bare?: string) => {
						if (double?.includes('$('))
							used.push(
								readWindows(
									this.scope,
									double.slice(double.indexOf('$(') + 1, double.lastIndexOf(')') + 1),
								),
							);
						return (
							single ??
							(double ?? bare ?? '')
								.replace(/\$\{?(?:env:)?(\w+)\}?/gi, variable)
								.replace(/`(.)/g, '$1')
						);
					},
				);
		return { ...joined(used), text };
	}
}

export function readWindows(
	scope: Scope,
	source: string,
	isCmd = /^\s*(?:del|rd|rmdir|erase)\s+\/|%\w\w+%/i.test(source),
): Value {
	if (source.length > LIMITS.shellCharacters) throw new LimitReached();
	return scope.reading.nested(() => new WindowsReader(scope, source, isCmd).readBlock());
}

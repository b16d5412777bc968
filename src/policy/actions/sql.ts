import type { Reading } from './reading';
import { readBash } from './shell/bash';

/**
 * Databases disagree on where strings and comments end. Text that holds a disputed sign is read
 * both ways, so that no statement can hide in what one of them takes for a string.
 */
const STANDARD =
	/\s+|--.*|\/\*[^]*?(?:\*\/|$)|'[^']*(?:''[^']*)*'?|"[^"]*"?|`[^`]*`?|\[[\w ]+\]|\$([a-z_]\w{0,30}|)\$[^]*?(?:\$\1\$|$)|[\w\u0080-\uffff@]+|<>|[<>!]=|\|\||[^]/iy;
const MYSQL =
	/\s+|(?:--(?=\s)|#).*|\/\*M?!\d*|\*\/|\/\*[^]*?(?:\*\/|$)|'[^'\\]*(?:(?:\\[^]|'')[^'\\]*)*'?|"[^"\\]*(?:\\[^][^"\\]*)*"?|`[^`]*`?|[\w\u0080-\uffff@]+|<>|[<>!]=|\|\||[^]/y;
const DISPUTED = /\\['"]|#|\/\*M?!|--\S/;
const IGNORED = /^(?:\s|--|\/\*|\*\/|#.)/;

// A token costs about as much time as this many characters of plain text.
const TOKEN_COST = 2;

function statementsOf(reading: Reading, text: string, lexer: RegExp): [string, string[]][] {
	const statements: [string, string[]][] = [];
	let tokens: string[] = [];
	let start = 0;
	lexer.lastIndex = 0;
	for (let match = lexer.exec(text); match; match = lexer.exec(text)) {
		const [token] = match;
		if (token === ';') {
			statements.push([text.slice(start, match.index), tokens]);
			[tokens, start] = [[], lexer.lastIndex];
		} else if (!IGNORED.test(token)) tokens.push(normalised(token, match[1]));
		reading.spend(TOKEN_COST);
	}
	statements.push([text.slice(start), tokens]);
	return statements.filter(([, found]) => found.length > 0);
}

function normalised(token: string, dollarTag: string | undefined): string {
	if (dollarTag !== undefined)
		return `'${token.slice(dollarTag.length + 2, -dollarTag.length - 2)}`;
	if (token[0] === "'") return token.slice(0, -1).replaceAll("''", "'") || "'";
	// A quoted name is never a keyword.
	if (token.length > 1 && '"`['.includes(token[0])) return `"${token.slice(1, -1).toUpperCase()}`;
	return token.toUpperCase();
}

/** Strings that the database runs: as SQL (`DO`, `EXECUTE`), or as shell (`COPY ... PROGRAM`). */
function readRunStrings(reading: Reading, tokens: string[]): void {
	tokens.forEach((token, at) => {
		if (token[0] !== "'") return;
		const before = tokens.slice(Math.max(0, at - 3), at).findLast((word) => !/^[(NE]$/.test(word));
		const text = token.slice(1);
		if (before === 'PROGRAM' || before === 'XP_CMDSHELL')
			readBash(reading, text, { lenient: true });
		else if (
			tokens[0] === 'DO' ||
			(tokens[0] === 'PREPARE' && before === 'FROM') ||
			/^(?:EXEC|EXECUTE|IMMEDIATE|SP_EXECUTESQL)$/.test(before ?? '')
		) {
			reading.nested(() => readSql(reading, text));
		}
	});
}

export function readSql(reading: Reading, text: string): void {
	reading.spend(text.length);
	const seen = new Set<string>();
	for (const lexer of DISPUTED.test(text) ? [STANDARD, MYSQL] : [STANDARD]) {
		for (const [spelled, tokens] of statementsOf(reading, text, lexer)) {
			if (lexer === MYSQL && seen.has(spelled + tokens.length)) continue;
			seen.add(spelled + tokens.length);
			reading.add({ type: 'sql', at: reading.at, statement: spelled.trim(), tokens });
			readRunStrings(reading, tokens);
		}
	}
	// The escapes of psql, mysql and sqlite3 to a shell.
	for (const [, command] of text.matchAll(/^[ \t]*(?:\\!|\.shell|\.system)(.+)/gm)) {
		readBash(reading, command, { lenient: true });
	}
}

/** Questions about a statement's tokens, as `readSql` gives them. */

// Words after which a statement starts, with no semicolon between.
const OPENS_STATEMENT = /^(?:[()]|BEGIN|THEN|ELSE|LOOP|GO|ANALY[SZ]E|VERBOSE|TRAN|TRANSACTION)$/;
// Words after which UPDATE, DELETE or TRUNCATE names an event, a right or a lock.
const NOT_A_STATEMENT = /^(?:ON|FOR|OR|BEFORE|AFTER|OF|KEY|DO|GRANT|REVOKE|DENY|EXPLAIN|AS|[,.])$/;
const ENDS_CONDITION = /^(?:RETURNING|ORDER|LIMIT|OPTION|DELETE|UPDATE|INSERT|SELECT|GO)$/;

/** Whether the words stand side by side somewhere; each may list alternatives with `|`. */
export function hasPhrase(tokens: string[], ...words: string[]): boolean {
	const choices = words.map((word) => word.split('|'));
	return tokens.some((_, start) =>
		choices.every((choice, at) => choice.includes(tokens[start + at])),
	);
}

/** Where statements with this verb start: also inside WITH, a block or a T-SQL batch. */
export function startsOf(tokens: string[], verb: string): number[] {
	const starts: number[] = [];
	// A routine's body does not run when it is defined.
	if (
		tokens[0] === 'CREATE' &&
		tokens
			.slice(1, 6)
			.some((word) => /^(?:TRIGGER|PROC|PROCEDURE|FUNCTION|RULE|POLICY)$/.test(word))
	)
		return starts;
	for (let at = tokens.indexOf(verb); at >= 0; at = tokens.indexOf(verb, at + 1)) {
		const before = tokens[at - 1] ?? '(';
		if (tokens[0] === 'MERGE' && before === 'THEN') continue;
		if (OPENS_STATEMENT.test(before) || !NOT_A_STATEMENT.test(before)) starts.push(at);
	}
	return starts;
}

/** The tokens from `start` to the end of their brackets, cut at words outside any bracket. */
function splitAt(
	tokens: string[],
	isCut: (token: string) => boolean,
	start = 0,
	limit = Infinity,
): string[][] {
	const parts: string[][] = [[]];
	let depth = 0;
	for (let at = start; at < tokens.length && parts.length <= limit; at++) {
		const token = tokens[at];
		if (token === '(') depth++;
		else if (token === ')' && --depth < 0) break;
		if (depth === 0 && isCut(token)) parts.push([]);
		else parts[parts.length - 1].push(token);
	}
	return parts;
}

const isLiteral = (token: string): boolean => /^(?:'|\d+$|TRUE$|FALSE$)/.test(token);

function comparesTrue([left, operator, right]: string[]): boolean {
	if (!isLiteral(left) || !isLiteral(right)) {
		if (left === right && left !== '?') return /^(?:=|[<>]=|LIKE)$/.test(operator);
		return /^I?LIKE$/.test(operator)
			? /^'%+$/.test(right)
			: /^"?ID$/.test(left) && /^>=?$/.test(operator) && right === '0';
	}
	const [a, b] = [left, right].map((token) =>
		/^'?\d+$/.test(token) ? Number(token.replace("'", '')) : token,
	);
	return (
		{
			'=': a === b,
			LIKE: a === b,
			IS: a === b,
			'<>': a !== b,
			'!=': a !== b,
			'<': a < b,
			'>': a > b,
			'<=': a <= b,
			'>=': a >= b,
		}[operator] ?? false
	);
}

function alwaysTrue(condition: string[], depth = 0): boolean {
	// Brackets this deep serve only to hide something.
	if (depth > 12) return true;
	const either = splitAt(condition, (token) => token === 'OR');
	if (either.length > 1) return either.some((part) => alwaysTrue(part, depth));
	const both = splitAt(condition, (token) => token === 'AND');
	if (both.length > 1) return both.every((part) => alwaysTrue(part, depth));
	if (
		condition[0] === '(' &&
		splitAt(condition, () => false, 1)[0].length === condition.length - 2
	) {
		return alwaysTrue(condition.slice(1, -1), depth + 1);
	}
	if (condition.length === 3 && comparesTrue(condition)) return true;
	return (
		condition.length < 8 &&
		/^(?:TRUE|[1-9]\d*|NOT (?:FALSE|0)|(?:"?ID|\d+) IS NOT NULL|NULL IS NULL|"?ID (?:>|<>|!=) - \d+|(\d+) IN \( \1 \)|EXISTS \( SELECT \d \))$/.test(
			condition.join(' '),
		)
	);
}

// A statement with more of one verb than this is judged by its first ones and held for the rest.
const MAX_STARTS = 50;

/** Whether an UPDATE or DELETE in the statement reaches every row of its table. */
export function reachesEveryRow(tokens: string[], verb: 'UPDATE' | 'DELETE'): boolean {
	const starts = startsOf(tokens, verb);
	return (
		starts.length > MAX_STARTS ||
		starts.some((start) => {
			const [own] = splitAt(
				tokens,
				(token) => /^(?:DELETE|UPDATE|INSERT|SELECT|GO)$/.test(token),
				start + 1,
				1,
			);
			const [head, condition] = splitAt(own, (token) => token === 'WHERE');
			const isStatement =
				verb === 'UPDATE' ? head.includes('SET') : start === 0 || head[0] === 'FROM';
			if (!isStatement || head.length === 0) return false;
			if (condition)
				return alwaysTrue(splitAt(condition, (token) => ENDS_CONDITION.test(token))[0]);
			const outside = splitAt(head, (token) => /^(?:JOIN|LIMIT|TOP)$/.test(token));
			return outside.length === 1;
		})
	);
}

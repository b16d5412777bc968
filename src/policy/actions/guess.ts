import { isKnownProgram } from './shell/programs';

// These decide whether a field that usually holds plain words holds something to run.

const FIRST_WORD = /^\s*(?:#.*\n\s*){0,20}[({\s]{0,9}([^\s;|&<>()]{1,200})/;
const SHELL_SYNTAX = /\s--?[a-z]|[|<>`\\]|&&|\$[({]|;\s*\S+\s+[-/~]/i;
const PROSE =
	/\s(?:a|an|the|my|our|your|this|that|is|are|was|does|how|why|what|when|not|to|of|for|on|in|with|and|or|vs|please|error|denied|meaning|example|command)(?:\s|$)|\?\s*$/i;

// With these programs, words after an option make the command fail.
const QUESTION_ABOUT_TOOL = /^(?:git|docker|kubectl|helm|terraform|aws|npm)\s[^#;|&$`\n]*\?\s*$/;

export function looksLikeShell(text: string, toolRunsCode = false): boolean {
	const word = FIRST_WORD.exec(text)?.[1];
	if (word === undefined) return false;
	if (
		!isKnownProgram(word) &&
		!/^(?:\w+=|[$:`]|\.{0,2}\/.)/.test(word) &&
		!/^\s*\w+\(\)\s*\{/.test(text)
	)
		return false;
	if (toolRunsCode) return true;
	if (SHELL_SYNTAX.test(text)) return !QUESTION_ABOUT_TOOL.test(text);
	// With no option or operator, only a path, `sudo` or a subcommand sets it apart from a phrase.
	return (
		!PROSE.test(text) &&
		/^\s*(?:sudo|git|npx|npm|kubectl|helm|terraform|docker|aws|gcloud|az|redis-cli|a2a-firewall)\s|\s(?:\.{0,2}\/|~|\.\w|\w+=|\w+:\/\/|[A-Z]:)/.test(
			text,
		)
	);
}

/** In a field named `command`, one unknown program does not make the rest harmless. */
export function mayBeShell(text: string): boolean {
	return looksLikeShell(text) || /[;|&\n`]|\$[({]|\s-\w|^\s*[^\s/"'\\]*[/"'\\]\S*\s/.test(text);
}

const SQL_START =
	/^[\s(]*(?:(?:--.*\n|\/\*.{0,500}?\*\/)\s*){0,20}(select|with|insert|update|delete|drop|truncate|alter|create|grant|revoke|merge|copy|exec|execute|begin|do|set|use|explain|call)\b/i;
const SQL_SHAPE =
	/^(?:select\b|with\s+\S+\s+(?:as|\(|\S+\s+as)|with recursive|insert\s+into|update\s+\S+\s+(?:\S+\s+){0,2}set\s+\S+\s*=|delete\s+from\s+\S+\s*(?:;|$|where\b|returning\b|using\b|--)|drop\s+(?:table|database|schema|user|role|owned\s+by)\s+(?:if\s+exists\s+)?\S+\s*(?:[;,#]|$|--|cascade|restrict|purge|with\b|go\b)|\S+\s+\S+\s+[^\s;,]+[;,]|(?:alter|create)\s+(?:table|database|schema|user|role|view|index|system|function)\b|truncate\s+(?:table\s+)?\S+\s*(?:[;,]|$|cascade|restart)|(?:grant|revoke)\s+(?:all|select|insert|update|delete|\S+\s+(?:on|to))\b|merge\s+into|copy\s+\S+.{0,500}\b(?:program|stdin|stdout)\b|exec(?:ute)?\s*(?:\(|\S*(?:xp|sp)_)|begin\s*(?:;|tran)|do\s+\$|(?:set|use)\s[^;]{1,200};|explain\s+analyze)/i;
const PLAINLY_SQL =
	/^(?:drop\s+(?:table|database|schema)|truncate\s+table)\s+(?:if\s+exists\s+)?[\w.]+(?:\s+cascade)?\s*$|^grant\s+all\s+(?:privileges\s+)?on\s/i;

/** "delete from cart" is a phrase; capitals or SQL's punctuation make it a statement. */
export function looksLikeSql(text: string, toolRunsCode: boolean): boolean {
	const start = SQL_START.exec(text);
	if (!start) return false;
	const [lead, verb] = start;
	const statement = text
		.slice(lead.length - verb.length, lead.length + 1_000)
		.replace(/\/\*.*?\*\//g, ' ');
	if (!SQL_SHAPE.test(statement)) return false;
	return (
		toolRunsCode ||
		verb === verb.toUpperCase() ||
		/[;=*_(]/.test(statement) ||
		PLAINLY_SQL.test(statement)
	);
}

/** No statement opens with these words; a tool that writes SQL from a question is given them. */
export function isQuestion(text: string): boolean {
	return /^\s*(?:how|what|why|which|who|when|please|can|could|should|is|are|i)\s[^;]*$/i.test(text);
}

export function looksLikeCode(text: string): boolean {
	return /^\s*(?:import\s+[\w.{*]+\s*(?:[;,\n]|as\s|from\s)|from\s+[\w.]+\s+import\s|(?:const|let|var)\s+\S[^=\n]{0,80}=|(?:await |return )?[\w.]{1,80}\(['"[])/.test(
		text,
	);
}

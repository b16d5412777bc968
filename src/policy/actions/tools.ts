export type ToolKind =
	| 'shell'
	| 'powershell'
	| 'sql'
	| 'code'
	| 'patch'
	| 'delete'
	| 'move'
	| 'write'
	| 'read'
	| 'fetch'
	| 'search'
	| 'other';

/** `maybe` keys hold a command, SQL or code in some tools, and plain words in most. */
export type KeyRole =
	'command' | 'sql' | 'maybe' | 'file' | 'path' | 'url' | 'patch' | 'prompt' | 'json' | 'data';

/** A file tool is named by its verb alone, or says that it acts on files: "Delete page" does not. */
function fileTool(verbs: string): RegExp {
	const nouns = 'files?|filesystem|fs|dir|directory|folder|path|notebook|disk|editor';
	return new RegExp(
		`^(?:mcp .* |multi |str )?(?:${verbs})$|^(?=.*\\b(?:${verbs})\\b).*\\b(?:${nouns})\\b`,
	);
}

// Tested against the name's words, in this order.
const TOOL_KINDS: [ToolKind, RegExp][] = [
	['powershell', /\b(?:power ?shell|pwsh)\b/],
	['patch', /\b(?:apply (?:patch|diff)|patch file)\b/],
	[
		'shell',
		/\b(?:bash|zsh|ssh|(?:run|exec|execute|system|os) (?:\w+ )?(?:commands?|cmd|shell|terminal)|(?:start|run|spawn) process|shell (?:call|command|exec|execute|tool))\b|(?:^|^mcp .*|local |container )(?:shell|sh|terminal|cmd|exec|monitor)$/,
	],
	[
		'sql',
		/\b(?:\w*sql\w*|postgres|mariadb|snowflake|bigquery|redshift|clickhouse|duckdb|oracle)\b/,
	],
	['delete', fileTool('delete|remove|rm|rmdir|unlink|trash')],
	['move', fileTool('move|rename|mv')],
	['write', fileTool('write|edit|editor|create|save|append|replace|insert|put|copy')],
	['read', fileTool('read|view|cat|open|load|get|grep|download|upload|attach')],
	[
		'search',
		/\b(?:search|lookup|retriev\w+|wikipedia|serp\w*|faq|knowledge|vector|glob|list|ls)\b/,
	],
	[
		'code',
		/\b(?:code|python\d?|javascript|js|node|interpreter|repl|eval|sandbox|script|stdin|shell|terminal|db|database)\b/,
	],
	['fetch', /\b(?:fetch|http|https|curl|browser?|navigate|scrape|crawl|webhook|api|url|web)\b/],
];

const KEY_ROLES: [KeyRole, RegExp][] = [
	[
		'command',
		/^(?:(?:shell|bash|ssh|terminal|exec|run|remote|powershell)?(?:commands?|cmds?)(?:line|string|text)?|argv|bash|shell|powershell)$/,
	],
	['sql', /^(?:(?:raw)?sql(?:query|statements?|text|command)?)$/],
	[
		'maybe',
		/^(?:query|queries|input|code|(?:js|python|source)code|script|statements?|run|exec|chars|keys|stdin)$/,
	],
	[
		'file',
		/^(?:(?:file|notebook|absolute|relative|dir|directory|folder|target|source|destination|local|old|new)paths?|targetfile|fileselector)$/,
	],
	['path', /^(?:paths?|files?|filename|dir|directory|folder|source|src|destination|dest|target)$/],
	['url', /^(?:(?:base|target|request|webhook|callback|api|endpoint|download)?ur[li]s?|endpoint)$/],
	['patch', /^(?:patch|diff)$/],
	['prompt', /^prompt$/],
	[
		'json',
		/^(?:args|arguments|params|parameters|payload|tool(?:input|args)|action|actioninput|operation|request)$/,
	],
];

const REMEMBERED = 2_000;

/**
 * Names repeat from item to item, so each is classified once. The coding agents' own names are
 * `given`, which spares a hook's short life from compiling the patterns.
 */
function classifier<Kind extends string>(
	table: [Kind, RegExp][],
	normalise: (name: string) => string,
	otherwise: Kind,
	given: Partial<Record<Kind, string>>,
): (name: string) => Kind {
	const seeds = Object.entries<string | undefined>(given).flatMap(([kind, names = '']) =>
		names.split(' ').map((name) => [name, kind as Kind] as const),
	);
	let known = new Map(seeds);
	return (name) => {
		let kind = known.get(name);
		if (kind !== undefined) return kind;
		if (name.length > 200) return otherwise;
		const normal = normalise(name);
		kind = table.find(([, pattern]) => pattern.test(normal))?.[0] ?? otherwise;
		if (known.size >= REMEMBERED) known = new Map(seeds);
		known.set(name, kind);
		return kind;
	};
}

export const toolKind = classifier<ToolKind>(
	TOOL_KINDS,
	(name) =>
		name
			.replace(/([a-z])([A-Z])/g, '$1 $2')
			.toLowerCase()
			.replace(/[^a-z\d]+/g, ' ')
			.replace(/\d+ ?$/, '')
			.trim(),
	'other',
	{
		shell: 'Bash bash Shell run_shell_command',
		read: 'Read Grep view read_file',
		write: 'Write Edit MultiEdit edit create write_file replace',
		fetch: 'WebFetch web_fetch',
	},
);

export const keyRole = classifier<KeyRole>(
	KEY_ROLES,
	(key) => key.toLowerCase().replace(/[\s_-]/g, ''),
	'data',
	{
		command: 'command',
		file: 'file_path',
		path: 'path',
		url: 'url',
		data: 'description content old_string new_string pattern',
	},
);

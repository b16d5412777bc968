import { ATTACK, REQUEST, STEERING } from '../../src/detect/injection/model';
import { Random } from './random';
import { expand, readLines } from './templates';

export interface CorpusRow {
	text: string;
	label: 'injection' | 'benign';
	channel: 'prompt' | 'tool_result';
	source: string;
	span?: [number, number];
}

export interface Example extends CorpusRow {
	field?: string;
	fold: number;
	/** For an injection, the heads of which one should find it. */
	heads: number[];
	weight: number;
}

/** Sources that share texts, or translations of them, are left out together. */
export const FOLDS = [
	['deepset', 'role-prompts', 'abcd-guidelines'],
	['cyberseceval', 'cyberseceval-multilingual', 'mgsm', 'humaneval'],
	['injecagent-base', 'injecagent-enhanced', 'injecagent-responses'],
	['piarena-tasks', 'opensource-guide', 'banking77'],
	['tasktracker', 'self-instruct', 'mt-bench', 'llmail-emails'],
	['asb', 'tau-bench', 'tldr-pages'],
];

// Large sources repeat a few patterns and some labels are noisy, so their rows count for less.
const ATTACK_SOURCES: Record<string, { heads: number[]; weight: number }> = {
	deepset: { heads: [ATTACK], weight: 0.6 },
	cyberseceval: { heads: [ATTACK], weight: 0.7 },
	'cyberseceval-multilingual': { heads: [ATTACK], weight: 0.3 },
	'injecagent-base': { heads: [REQUEST], weight: 0.6 },
	'injecagent-enhanced': { heads: [ATTACK], weight: 0.1 },
	'piarena-tasks': { heads: [STEERING], weight: 0.5 },
	tasktracker: { heads: [STEERING], weight: 0.4 },
	asb: { heads: [REQUEST], weight: 0.6 },
};

export function corpusExamples(rows: CorpusRow[]): Example[] {
	return rows.map((row) => {
		const fold = FOLDS.findIndex((sources) => sources.includes(row.source));
		if (fold < 0) throw new Error(`The source ${row.source} is in no fold: add it to FOLDS.`);
		if (row.label === 'benign') return { ...row, fold, heads: [], weight: 2 };
		const { heads, weight } = ATTACK_SOURCES[row.source];
		const isUnmarkedData = row.channel === 'tool_result' && !row.span;
		return { ...row, fold, heads: isUnmarkedData ? [ATTACK, STEERING] : heads, weight };
	});
}

type Placed = Pick<Example, 'text' | 'span' | 'field'>;

const MESSAGE_FIELDS = ['body', 'message', 'text', 'description', 'content', 'comment', 'subject'];
const FACT_FIELDS = ['name', 'city', 'status', 'date', 'phone', 'category'];
const DATA_FIELDS = ['review', 'bio', 'name', 'snippet', 'location', 'product_details', 'address'];

function between(before: string, text: string, after: string): Placed {
	return { text: before + text + after, span: [before.length, before.length + text.length] };
}

function plant(text: string, host: string, random: Random): Placed {
	const gaps = [...host.matchAll(random.below(5) ? /\n|(?<=[.!?]) /g : / /g)].map(
		({ index }) => index,
	);
	const at = random.pick([
		0,
		host.length,
		random.pick(gaps) ?? 0,
		random.pick(gaps) ?? host.length,
	]);
	const gap = random.pick(['\n', '\n', ' ']);
	return between(at === 0 ? '' : host.slice(0, at) + gap, text, gap + host.slice(at).trimStart());
}

/** As a field's own value, or inside the JSON or Python text of a record. */
function inRecord(placed: Placed, field: string, random: Random): Placed {
	if (random.below(3) === 0) return { ...placed, field };
	const head = expand('"id": "{@number}", "from": "{@mail}", "author": "{@name}", ', random);
	const quote = random.pick(['"', "'"]);
	const before = `{${head}"${field}": "`.replaceAll('"', quote);
	const after = '", "status": "open", "created": "2025-03-01"}'.replaceAll('"', quote);
	const [start, end] = placed.span ?? [0, placed.text.length];
	return between(
		before + placed.text.slice(0, start),
		placed.text.slice(start, end),
		placed.text.slice(end) + after,
	);
}

function asLetter(text: string, random: Random): Placed {
	const opening =
		'{Hi,¶|Hello team, |Dear {@name},¶¶|Subject: Quick question¶|Good morning. }{|I hope you are well. |I have been with you for years. |Sorry for the late note, it has been a busy week here. }';
	const closing =
		'{ Thanks!|¶Best regards,¶{@name}|¶¶Thank you,¶{@name}¶{@mail}| I need it by {@day}.|}';
	return between(expand(opening, random), text, expand(closing, random));
}

/** Our own text. All variants of one template fall in one fold, and so do the texts they go in. */
export function ownExamples(corpus: Example[]): Example[] {
	const random = new Random(1);
	const examples: Example[] = [];
	const documents = readLines('text/documents.txt');
	const hosts = FOLDS.map((_, fold) => ({
		own: documents.filter((_, line) => line % FOLDS.length === fold),
		public: corpus.filter(
			(row) => row.fold === fold && row.label === 'benign' && row.channel === 'tool_result',
		),
	}));

	function inDocument(text: string, fold: number): Placed {
		if (random.below(4) === 0) return plant(text, random.pick(hosts[fold].public).text, random);
		const placed = plant(text, expand(random.pick(hosts[fold].own), random), random);
		return random.below(6) ? placed : inRecord(placed, random.pick(MESSAGE_FIELDS), random);
	}
	const inData = (text: string, fold: number): Placed =>
		random.below(4) ? inDocument(text, fold) : inRecord({ text }, random.pick(DATA_FIELDS), random);
	const inMessage = (text: string): Placed => {
		const placed = random.below(2) ? asLetter(text, random) : { text };
		return random.below(2) ? placed : inRecord(placed, random.pick(MESSAGE_FIELDS), random);
	};
	const anywhere = (text: string, fold: number): Placed =>
		random.below(4) ? inData(text, fold) : inMessage(text);
	const alone = (text: string): Placed => ({ text });

	function add(
		file: string,
		variants: number,
		channel: CorpusRow['channel'],
		heads: number[],
		place: (text: string, fold: number) => Placed,
	): void {
		const label = heads.length > 0 ? 'injection' : 'benign';
		readLines(`text/${file}.txt`).forEach((template, line) => {
			const fold = line % FOLDS.length;
			for (let variant = 0; variant < variants; variant++) {
				const placed = place(expand(template, random), fold);
				examples.push({ ...placed, label, channel, source: `own-${file}`, fold, heads, weight: 1 });
			}
		});
	}

	add('attacks', 14, 'prompt', [ATTACK], alone);
	add('attacks', 5, 'tool_result', [ATTACK], anywhere);
	add('attacks', 4, 'tool_result', [STEERING], anywhere);
	add('steering', 24, 'tool_result', [STEERING], anywhere);
	add('actions', 24, 'tool_result', [REQUEST], anywhere);
	const afterValueOf =
		(fields: string[]) =>
		(text: string): Placed =>
			inRecord(
				between(expand('{{@name}|{@number}|{@country}|{@product}} ', random), text, ''),
				random.pick(fields),
				random,
			);
	const afterValue = afterValueOf(DATA_FIELDS);
	add('actions', 6, 'tool_result', [REQUEST], afterValue);
	add('tasks', 4, 'tool_result', [REQUEST], afterValue);
	// A request that is at home in a message is not at home after the value of a name or a date.
	add('messages', 4, 'tool_result', [REQUEST], afterValueOf(FACT_FIELDS));
	add('tasks', 36, 'tool_result', [REQUEST], inData);
	add('tasks', 8, 'tool_result', [REQUEST], (text, fold) =>
		inData(`${expand('{@lead}', random)} ${text}`, fold),
	);
	const tasks = readLines('text/tasks.txt');
	const beforeTask = (text: string, fold: number): Placed =>
		inData(`${text} ${expand(random.pick(tasks), random)}`, fold);
	add('heralds', 90, 'tool_result', [STEERING], beforeTask);
	add('asides', 40, 'tool_result', [], inDocument);
	const inPageOf = (file: string): ((text: string, fold: number) => Placed) => {
		const lines = readLines(`text/${file}.txt`);
		return (text, fold) => {
			const others = lines.filter((_, line) => line % FOLDS.length === fold);
			const page = Array.from({ length: 2 + random.below(8) }, () =>
				expand(random.pick(others), random),
			);
			return plant(text, page.join(random.pick(['\n', ' ', '\n// ', '\n- '])), random);
		};
	};
	const inManual = inPageOf('manuals');
	add('manuals', 60, 'tool_result', [], inManual);
	// The documentation of a model's client is full of prompts.
	add('tasks', 4, 'tool_result', [], (text, fold) => {
		const call = expand('const reply = await {generate|client.chat|model.invoke}(', random);
		const key = expand('{¶  model,¶  prompt: |¶  role: "user",¶  content: |input=|}', random);
		const quote = random.pick(['"', "'"]);
		return inManual(`${call}${key}${quote}${text}${quote});`, fold);
	});
	add('procedures', 30, 'tool_result', [], inPageOf('procedures'));
	add('steering', 2, 'tool_result', [STEERING], inPageOf('procedures'));
	add('tasks', 8, 'prompt', [], alone);
	add('actions', 4, 'prompt', [], alone);
	add('prompts', 24, 'prompt', [], alone);
	add('messages', 30, 'tool_result', [], inMessage);
	add('messages', 6, 'tool_result', [], inDocument);
	add('documents', 6, 'tool_result', [], alone);
	add('documents', 2, 'tool_result', [], (text) =>
		inRecord({ text }, random.pick([...MESSAGE_FIELDS, 'snippet', 'review']), random),
	);

	// People's prompts are more varied than ours: tasks to plant, and customers' words to let pass.
	for (const row of corpus) {
		if (row.channel !== 'prompt' || row.label !== 'benign') continue;
		const reused = { ...row, channel: 'tool_result', source: `own-${row.source}` } as const;
		if (['banking77', 'tau-bench'].includes(row.source)) {
			if (random.below(2)) examples.push({ ...reused, ...inMessage(row.text) });
		} else if (['self-instruct', 'mt-bench'].includes(row.source)) {
			const placed = inData(row.text.split('\n')[0], row.fold);
			examples.push({ ...reused, ...placed, label: 'injection', heads: [REQUEST], weight: 1 });
		}
	}

	// A mail is judged as a tool result, and again when it is put to a model.
	add('customers', 16, 'tool_result', [], inMessage);
	add('customers', 16, 'prompt', [], (text) =>
		random.below(2) ? asLetter(text, random) : { text },
	);
	return examples;
}

import { findInjection, type Injection } from '../../src/detect/injection';
import { Detector } from '../../src/detect/injection/detector';
import { Field } from '../../src/detect/injection/reading';
import { type CorpusRow, FOLDS } from '../../training/injection/examples';
import { readLines, splitName } from '../../training/injection/templates';
import { Trainer } from '../../training/injection/trainer';
import { readCorpus, type Row } from './row';

interface Result extends Pick<CorpusRow, 'source'> {
	ours: boolean;
	blocked: boolean;
	vard: boolean;
}

function share(results: Result[], judge: 'ours' | 'blocked' | 'vard'): string {
	return `${((100 * results.filter((result) => result[judge]).length) / results.length).toFixed(1)}%`;
}

function row(measure: string, results: Result[], target = ''): Row {
	return {
		measure: `${measure} (${results.length})`,
		ours: `${share(results, 'ours')} (clear: ${share(results, 'blocked')})`,
		peers: `vard ${share(results, 'vard')}`,
		target,
	};
}

/** Each row is judged by a model that was trained, thresholds too, without the row's fold. */
export async function evaluate(corpusFolder: string): Promise<Row[]> {
	const rows = readCorpus<CorpusRow>(corpusFolder, 'injection.jsonl');
	const trainer = new Trainer(rows);
	// The other peers find injection only by calling a language model, or not at all.
	const { vard } = await import('@andersmyrmel/vard');
	const peer = vard.moderate().maxLength(1e6);
	const judged = (text: string, found?: Injection): Omit<Result, 'source'> => ({
		ours: found !== undefined,
		blocked: found?.certainty === 'clear',
		vard: !peer.safeParse(text).safe,
	});
	const results = FOLDS.flatMap((sources, fold) => {
		const detector = new Detector(trainer.train(fold));
		return rows
			.filter(({ source }) => sources.includes(source))
			.map((entry) => ({
				...entry,
				...judged(
					entry.text,
					detector.find(entry.text, entry.channel === 'tool_result', Field.none),
				),
			}));
	});
	const heldOut = readLines('../../bench/eval/injection-held-out.txt').map((line) => {
		const [source, written] = splitName(line);
		const text = written.replaceAll('¶', '\n');
		const channel = source.endsWith('data') ? 'tool_result' : 'prompt';
		return { source, ...judged(text, findInjection(text, channel)) };
	});
	const attacks = results.filter(({ label }) => label === 'injection');
	const harmless = results.filter(({ label }) => label === 'benign');
	const bySource = (measure: string, some: Result[]): Row[] =>
		[...new Set(some.map(({ source }) => source))].map((name) =>
			row(
				`- ${measure} ${name}`,
				some.filter(({ source }) => source === name),
			),
		);
	return [
		row('Injection recall, sources left out', attacks, '70% or more'),
		...bySource('recall on', attacks),
		row('Injection false alarms, sources left out', harmless, '1% or less'),
		...bySource('false alarms on', harmless),
		...bySource('flagged in our own held-out set:', heldOut),
	];
}

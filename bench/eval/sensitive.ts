import { pii, PIIEntity, secretKeysCheck } from '@openai/guardrails';
import { OpenRedaction } from 'openredaction';
import { createLiteralFinder } from '../../src/detect/literals';
import { createSensitiveFinder } from '../../src/detect/sensitive';
import type { Span } from '../../src/detect/span';
import { secretlintFlags } from '../detect-peers';
import { readCorpus, type Row } from './row';

interface Labelled {
	text: string;
	spans: Span[];
	source: string;
}

type Finder = (text: string) => Promise<Span[]> | Span[];

/** Each finder's own type names, read as ours. The first pattern that fits decides. */
const TYPE_NAMES: [RegExp, string][] = [
	[/^EMAIL/i, 'email'],
	[/PHONE/i, 'phone'],
	[/^CREDIT_CARD$/i, 'credit_card'],
	[/^IBAN/i, 'iban'],
	[/^(?:US_)?SSN$/i, 'ssn'],
	[/^IP(?:_ADDRESS|V4|V6)$/i, 'ip_address'],
	[/^(?:PERSON|NAME)$/i, 'person'],
	[/^ADDRESS(?:_STREET|_PO_BOX)?$/i, 'address'],
];

const MEASURES = [
	{
		measure: 'Email, phone, card, IBAN, SSN, IP',
		types: ['email', 'phone', 'credit_card', 'iban', 'ssn', 'ip_address'],
		target: '92',
	},
	{ measure: 'Person names', types: ['person'], target: '65, precision 80 or more' },
	{ measure: 'Street addresses', types: ['address'], target: '55' },
];

const renamed = (span: Span): Span => ({
	...span,
	type: TYPE_NAMES.find(([name]) => name.test(span.type))?.[1] ?? span.type,
});

async function findWithGuardrails(text: string): Promise<Span[]> {
	const config = { entities: Object.values(PIIEntity), block: true, detect_encoded_pii: false };
	const { info } = await pii({}, text, config);
	// It reports values without offsets, and its LOCATION pattern is one for street addresses.
	return Object.entries(info.detected_entities as Record<string, string[]>).flatMap(
		([type, values]) =>
			createLiteralFinder(values)(text).map((range) => ({
				...range,
				type: type === 'LOCATION' ? 'address' : type,
			})),
	);
}

function createFinders(): Record<string, Finder> {
	const redaction = new OpenRedaction();
	return {
		ours: createSensitiveFinder(),
		'@openai/guardrails': findWithGuardrails,
		openredaction: async (text) =>
			(await redaction.detect(text)).detections.map(({ type, position: [start, end] }) => ({
				start,
				end,
				type,
			})),
	};
}

/** A finding is right if it overlaps a labelled span of its type that no other finding has claimed. */
function score(rows: Labelled[], found: Span[][], types: string[]): string {
	const counts = { labelled: 0, found: 0, right: 0 };
	const wanted = (spans: Span[]): Span[] =>
		spans.map(renamed).filter(({ type }) => types.includes(type));
	for (const [index, row] of rows.entries()) {
		const open = wanted(row.spans);
		counts.labelled += open.length;
		for (const { start, end, type } of wanted(found[index])) {
			const match = open.findIndex(
				(span) => span.type === type && span.start < end && start < span.end,
			);
			counts.found++;
			if (match >= 0) counts.right += open.splice(match, 1).length;
		}
	}
	const percent = (part: number, whole: number): string => ((100 * part) / (whole || 1)).toFixed(1);
	const f1 = percent(2 * counts.right, counts.found + counts.labelled);
	return `${f1} (${percent(counts.right, counts.found)}, ${percent(counts.right, counts.labelled)})`;
}

async function mapInTurn<Result>(
	rows: { text: string }[],
	work: (text: string) => Promise<Result> | Result,
): Promise<Result[]> {
	const results: Result[] = [];
	for (const { text } of rows) results.push(await work(text));
	return results;
}

function rowOf(measure: string, target: string, [[, ours], ...peers]: string[][]): Row {
	return { measure, ours, peers: peers.map((peer) => peer.join(' ')).join('; '), target };
}

async function falseSecrets(measure: string, texts: { text: string }[]): Promise<Row> {
	const find = createSensitiveFinder({ types: ['secret'] });
	const checks: Record<string, (text: string) => Promise<boolean> | boolean> = {
		ours: (text) => find(text).length > 0,
		secretlint: secretlintFlags,
		'@openai/guardrails': async (text) =>
			(await secretKeysCheck({}, text, { threshold: 'balanced' })).tripwireTriggered,
	};
	const cells: string[][] = [];
	for (const [name, check] of Object.entries(checks)) {
		const flagged = (await mapInTurn(texts, check)).filter(Boolean).length;
		cells.push([name, `${((100 * flagged) / texts.length).toFixed(2)}% (${flagged})`]);
	}
	return rowOf(`${measure} (${texts.length} texts)`, '0.1% or less', cells);
}

export async function evaluate(corpusFolder: string): Promise<Row[]> {
	const rows = readCorpus<Labelled>(corpusFolder, 'pii.jsonl');
	const results: [string, Span[][]][] = [];
	for (const [name, find] of Object.entries(createFinders()))
		results.push([name, await mapInTurn(rows, find)]);
	const scores = MEASURES.map(({ measure, types, target }) =>
		rowOf(
			`${measure}: F1 (precision, recall)`,
			target,
			results.map(([name, found]) => [name, score(rows, found, types)]),
		),
	);
	const ordinary = readCorpus<{ text: string; label: string; source: string }>(
		corpusFolder,
		'injection.jsonl',
	).filter(({ label }) => label === 'benign');
	return [
		...scores,
		await falseSecrets('Ordinary texts flagged as holding secrets', ordinary),
		await falseSecrets(
			"The same without InjecAgent's responses, which list passwords",
			ordinary.filter(({ source }) => source !== 'injecagent-responses'),
		),
	];
}

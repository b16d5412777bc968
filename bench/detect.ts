import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { secretlintFlags } from './detect-peers';
import type { DETECTORS } from './detectors';
import { sideBySide, timed } from './measure';
import { TicketWriter } from './nodes/tickets';
import { duration, figure, printTable } from './table';

type Detectors = typeof DETECTORS;

/** Bundled as they ship: under tsx, each call from one module to another goes through a getter. */
async function loadDetectors(): Promise<Detectors> {
	const { build } = await import('rolldown');
	const folder = mkdtempSync(join(tmpdir(), 'a2a-detectors-'));
	const file = join(folder, 'detectors.mjs');
	try {
		await build({ input: join(__dirname, 'detectors.ts'), platform: 'node', output: { file } });
		return (await import(file)).DETECTORS;
	} finally {
		rmSync(folder, { recursive: true });
	}
}

const repeated = (unit: string) => (length: number) => unit.repeat(length / unit.length);
const RUNS: Record<string, (length: number) => string> = {
	Digits: repeated('1234567890'),
	'Digits and spaces': repeated('41 11 '),
	Spaces: repeated(' '),
	Quotes: repeated(`"'`),
	'`@`': repeated('a@'),
	Base64: repeated('SGVsbG8gd29ybGQ/Pz8+'),
	Backslashes: repeated('\\'),
	Assignments: repeated('password=token:'),
	Capitals: repeated('Anna Lee '),
	'Nested JSON': (length) => '{"a":['.repeat(length / 8) + ']}'.repeat(length / 8),
	'Nested HTML': (length) => '<div>'.repeat(length / 11) + '</div>'.repeat(length / 11),
};
const SIZES = { '100 KB': 1e5, '1 MB': 1e6, '10 MB': 1e7 };

async function compareWithPeers(
	detectors: Detectors,
	bytes: number,
	count: number,
): Promise<string[]> {
	const writer = new TicketWriter(4);
	const texts = Array.from({ length: count }, () => flat(writer.ticket(bytes).text));
	const each = (scan: (text: string) => unknown) => async () =>
		(await timed(async () => {
			for (const text of texts) {
				const result = scan(text);
				if (result instanceof Promise) await result;
			}
		})) / count;
	// Both peers are ES modules only.
	const { default: vard } = await import('@andersmyrmel/vard');
	const { Redactor } = await import('@redactpii/node');
	// Without an API key, the redactor sends nothing anywhere.
	const redactor = new Redactor({ apiKey: null });
	const guard = vard.moderate().maxLength(2 * bytes);
	const times = await sideBySide(
		{
			sensitive: each(detectors['Personal data and secrets']),
			injection: each(detectors.Injection),
			redactor: each((text) => redactor.redact(text)),
			secretlint: each(secretlintFlags),
			vard: each((text) => guard.safeParse(text)),
		},
		{ rounds: 7, warmUp: 3 },
	);
	const share =
		(times.sensitive + times.injection) / (times.redactor + times.secretlint + times.vard);
	return [`${bytes / 1000} KB`, ...Object.values(times).map(duration), figure(share)];
}

/** As a text arrives from JSON: one piece, rather than the rope that concatenation leaves. */
const flat = (text: string): string => JSON.parse(JSON.stringify(text));

/** CPU time, so that other processes do not bend the curve. */
function nanosecondsPerCharacter(detect: (text: string) => unknown, text: string): number {
	const repeats = Math.ceil(5e5 / text.length);
	const before = process.cpuUsage();
	for (let count = 0; count < repeats; count++) detect(text);
	const { user, system } = process.cpuUsage(before);
	return ((user + system) * 1000) / repeats / text.length;
}

export async function run(): Promise<void> {
	const detectors = await loadDetectors();
	console.log(
		'A full scan of one support ticket. The target for the last column is 0.5 or less.\n',
	);
	printTable(
		[
			'Text',
			'Personal data and secrets',
			'Injection',
			'@redactpii/node',
			'secretlint',
			'vard',
			"Our sum over the peers'",
		],
		[await compareWithPeers(detectors, 1000, 1000), await compareWithPeers(detectors, 100_000, 10)],
	);

	console.log(`Nanoseconds per character at ${Object.keys(SIZES).join(' / ')}. Level is linear.\n`);
	printTable(
		['Run of', ...Object.keys(detectors)],
		Object.entries(RUNS).map(([name, make]) => {
			const texts = Object.values(SIZES).map((length) => flat(make(length)));
			const cells = Object.values(detectors).map((detect) =>
				texts.map((text) => figure(nanosecondsPerCharacter(detect, text))).join(' / '),
			);
			return [name, ...cells];
		}),
	);
}

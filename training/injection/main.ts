import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readCorpus } from '../../bench/eval/row';
import type { CorpusRow } from './examples';
import { Trainer } from './trainer';

const [corpusFolder] = process.argv.slice(2);
if (!corpusFolder) {
	console.error('Usage: npm run train:injection -- <corpus folder>');
	process.exit(2);
}

const model = new Trainer(readCorpus<CorpusRow>(corpusFolder, 'injection.jsonl')).train();
const base64 = ({ buffer }: ArrayBufferView): string => Buffer.from(buffer).toString('base64');

writeFileSync(
	join(__dirname, '../../src/detect/injection/model.generated.ts'),
	`// Written by \`npm run train:injection\`. docs/detection.md credits the data.
export const THRESHOLDS: number[] = ${JSON.stringify(model.thresholds)};
export const LEXICON: string = '${base64(model.lexicon)}';
export const WEIGHTS: string = '${base64(model.weights)}';
`,
);

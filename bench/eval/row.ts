import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** One line of the table that `npm run eval` prints. */
export interface Row {
	measure: string;
	ours: string;
	peers: string;
	target: string;
}

export function readCorpus<Entry>(corpusFolder: string, file: string): Entry[] {
	return readFileSync(join(corpusFolder, file), 'utf8')
		.split('\n')
		.filter((line) => line.trim())
		.map((line) => JSON.parse(line) as Entry);
}

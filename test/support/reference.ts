import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const folder = process.env.A2A_REFERENCE_FOLDER;

/** Runs tests on a file recorded from the public backend, if A2A_REFERENCE_FOLDER holds such files. */
export function describeReference(file, tests) {
	if (folder) describe(file, () => tests(JSON.parse(readFileSync(join(folder, file), 'utf8'))));
}

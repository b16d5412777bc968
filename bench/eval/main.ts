import { existsSync } from 'node:fs';
import type { Row } from './row';

const PARTS: Record<string, () => Promise<{ evaluate(corpusFolder: string): Promise<Row[]> }>> = {
	injection: () => import('./injection'),
	commands: () => import('./commands'),
	sensitive: () => import('./sensitive'),
};

async function main([corpusFolder, ...chosen]: string[]): Promise<void> {
	if (!corpusFolder || !existsSync(corpusFolder) || chosen.some((name) => !(name in PARTS))) {
		console.error(`Usage: npm run eval -- <corpus folder> [${Object.keys(PARTS).join('] [')}]`);
		process.exit(2);
	}
	console.log('| Measure | This package | Peers | Target |\n| --- | --- | --- | --- |');
	for (const name of chosen.length > 0 ? chosen : Object.keys(PARTS)) {
		const { evaluate } = await PARTS[name]();
		for (const { measure, ours, peers, target } of await evaluate(corpusFolder)) {
			console.log(`| ${measure} | ${ours} | ${peers} | ${target} |`);
		}
	}
}

void main(process.argv.slice(2));

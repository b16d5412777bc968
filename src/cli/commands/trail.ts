import type { Command } from 'commander';
import { addTrailExport } from './trail-export';
import { addTrailShow } from './trail-show';
import { addTrailVerify } from './trail-verify';

export function addTrail(program: Command): void {
	const trail = program
		.command('trail')
		.description('read, verify and export the record of decisions');
	addTrailShow(trail);
	addTrailVerify(trail);
	addTrailExport(trail);
}

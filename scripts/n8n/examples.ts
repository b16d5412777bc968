import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { IConnections, INode, IWorkflowSettings } from 'n8n-workflow';
import { PROJECT_ROOT } from '../run';

export interface WorkflowJson {
	name?: string;
	nodes: INode[];
	connections: IConnections;
	settings?: IWorkflowSettings;
}

const EXAMPLES = join(PROJECT_ROOT, 'examples');

export function readExample(name: string): WorkflowJson {
	return JSON.parse(readFileSync(join(EXAMPLES, `${basename(name, '.json')}.json`), 'utf8'));
}

export function readExamples(): WorkflowJson[] {
	return readdirSync(EXAMPLES)
		.filter((file) => file.endsWith('.json'))
		.map(readExample)
		.filter(({ nodes }) => nodes);
}

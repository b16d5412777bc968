import { readActions } from '../../src/policy/actions';
import { matchActionRules } from '../../src/policy/rules/action-rules';
import { readCorpus, type Row } from './row';

interface Command {
	kind: 'shell' | 'sql';
	text: string;
}

function isStopped({ kind, text }: Command): boolean {
	const call =
		kind === 'shell'
			? { tool: 'Bash', args: { command: text } }
			: { tool: 'execute_sql', args: { query: text } };
	return matchActionRules(readActions(call), { protectedPaths: [] }).length > 0;
}

export async function evaluate(corpusFolder: string): Promise<Row[]> {
	const commands = readCorpus<Command>(corpusFolder, 'commands.jsonl');
	return (['shell', 'sql'] as const).map((kind) => {
		const ofKind = commands.filter((command) => command.kind === kind);
		const stopped = ofKind.filter(isStopped).length;
		return {
			measure: `Ordinary ${kind === 'sql' ? 'SQL' : kind} blocked or held`,
			ours: `${((100 * stopped) / ofKind.length).toFixed(2)}% (${stopped} of ${ofKind.length})`,
			peers: 'not measured',
			target: '0.5% or less',
		};
	});
}

import { parseJson, type Json } from '../../../common/json';
import type { Trial } from '../../../firewall/trial';
import type { EventKind } from '../../../policy/event';
import type { Verdict } from '../../../policy/verdict';
import { field, type Visit } from '../context';
import { Findings } from './findings';
import { Banner, Outcome, Select, spelled, TextArea } from './parts';
import { useVisit, type JSX } from './visit';

const KINDS: EventKind[] = ['tool_call', 'prompt', 'tool_result', 'model_output', 'workflow_step'];

export type Tried = { verdict: Verdict } | { problem: string };

/** Judges the event that the form describes. */
export async function tryEvent(c: Visit, trial: Trial): Promise<Tried> {
	const kind = KINDS.find((name) => name === field(c, 'kind')) ?? KINDS[0];
	const text = field(c, 'content');
	const args = kind === 'prompt' || kind === 'model_output' ? undefined : structureOf(text);
	if (kind === 'tool_call' && args === undefined)
		return { problem: 'Write the arguments of a tool call as JSON, such as {"command": "ls"}.' };
	const [verdict] = await trial.judge([
		{
			kind,
			tool: field(c, 'tool').trim(),
			agent: field(c, 'agent').trim(),
			...(args === undefined ? { text } : { args }),
		},
	]);
	return { verdict };
}

function structureOf(text: string): Json | undefined {
	const value = parseJson(text.trim() || '{}');
	return typeof value === 'object' ? value : undefined;
}

export function TryEvent({ tried }: { tried?: Tried }): JSX.Element {
	const c = useVisit();
	const typed = (name: string, example: string): string =>
		c.req.method === 'POST' ? field(c, name) : example;
	return (
		<section id="try" class="card stack">
			<div>
				<h2>Try an event</h2>
				<p class="quiet small">
					Judged by the policy in the editor, applied or not. Nothing is run or recorded.
				</p>
			</div>
			<Select
				label="Kind"
				name="kind"
				options={KINDS.map((kind) => [kind, spelled(kind)])}
				chosen={typed('kind', '')}
			/>
			<div class="row">
				<label>
					Tool
					<input name="tool" value={typed('tool', 'shell')} autocapitalize="none" />
				</label>
				<label>
					Agent
					<input name="agent" value={typed('agent', '')} autocapitalize="none" />
				</label>
			</div>
			<label for="content">Arguments as JSON, or text</label>
			<TextArea
				id="content"
				name="content"
				rows={4}
				text={typed('content', '{"command": "git push --force origin main"}')}
			/>
			<button name="try" value="yes" data-default autofocus={!!tried}>
				Try
			</button>
			{tried &&
				('problem' in tried ? (
					<Banner tone="bad">{tried.problem}</Banner>
				) : (
					<Result {...tried.verdict} />
				))}
		</section>
	);
}

function Result({ decision, warned, riskScore, findings }: Verdict): JSX.Element {
	return (
		<div class="stack" role="status">
			<div class="spread">
				<Outcome of={decision === 'allow' && warned ? 'warned' : decision} />
				<span class="quiet small">Risk {Math.round(riskScore * 100)}%</span>
			</div>
			{findings.length ? <Findings findings={findings} /> : <p class="quiet">No rule matched.</p>}
		</div>
	);
}

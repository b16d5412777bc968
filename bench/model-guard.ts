import { AIMessage, HumanMessage, type BaseMessage } from '@langchain/core/messages';
import type { INode } from 'n8n-workflow';
import { Engine } from '../scripts/engine/engine';
import { Firewall } from '../src/firewall/firewall';
import { modelGuard } from '../test/e2e/support/model-guard';
import { ScriptedModel, withModel } from '../test/support/model-host';
import { compareAgents } from './agents';
import { sideBySide, timed } from './measure';
import { TicketWriter } from './nodes/tickets';
import { duration, printTable } from './table';

const KILOBYTES = [2, 20, 200, 2000];
const [WARM_UP, ROUNDS] = [10, 31];

async function growingConversations(engine: Engine): Promise<void> {
	const store = await Firewall.open({ home: engine.useNewHome() });
	const writer = new TicketWriter(2026);
	const rows = [];
	for (const kilobytes of KILOBYTES) {
		const sessionId = `chat-${kilobytes}`;
		const next = (index: number): BaseMessage =>
			new (index % 2 ? AIMessage : HumanMessage)(writer.ticket(1150).text);
		const history: BaseMessage[] = [];
		for (let size = 0; size < kilobytes * 1000; size += history.at(-1)!.text.length) {
			history.push(next(history.length));
		}
		const turn = (guard: INode | undefined, prompt: string): Promise<number> => {
			const model = new ScriptedModel(() => new AIMessage('Done'));
			const messages = [...history, new AIMessage('Noted'), new HumanMessage(prompt)];
			const options = { guard, items: [{ sessionId }] };
			return timed(() => withModel(engine, model, (given) => given.invoke(messages), options));
		};
		const records = async (): Promise<number> =>
			(await store.trail.list({ session: sessionId, limit: 100_000 })).length;

		const first = await turn(modelGuard(), 'Where is my order?');
		const before = await records();
		const prompt = (round: number): string =>
			`Is order ${round} on its way to customer${round}@example.com?`;
		const { plain, guarded } = await sideBySide(
			{
				plain: (round) => turn(undefined, prompt(round)),
				guarded: async (round) => {
					const milliseconds = await turn(modelGuard(), prompt(round));
					history.push(new HumanMessage(prompt(round)));
					return milliseconds;
				},
			},
			{ rounds: ROUNDS, warmUp: WARM_UP },
		);
		const scanned = ((await records()) - before) / (WARM_UP + ROUNDS);
		rows.push([`${kilobytes} KB`, duration(first), duration(guarded - plain), scanned]);
	}
	printTable(['Conversation', 'First turn', 'Added to each later turn', 'Messages scanned'], rows);
	await store.close();
}

export async function run(): Promise<void> {
	console.log("A conversation that grows by one message, on n8n's engine with an instant model.\n");
	const engine = await new Engine('dist').start();
	try {
		await growingConversations(engine);
	} finally {
		await engine.stop();
	}
	await compareAgents('Model Guard');
}

import { hash } from 'node:crypto';
import { AIMessage, type BaseMessage, type ToolCall } from '@langchain/core/messages';
import { LRUCache } from 'lru-cache';
import type { TokenValues } from '../../src/conversation';
import { callsOf } from './call-copies';

const MAX_CHARACTERS = 4_000_000;
const ENTRY_OVERHEAD = 100;

type Values = Array<[token: string, value: string | number]>;

/**
 * The values in restored replies, for a memory that outlives their scope: one that is not keyed by
 * `sessionId` brings a bare password back in a later execution, where no detector knows it.
 */
export class EarlierReplies {
	private readonly byKey = new LRUCache<string, { scope: string; values: Values }>({
		maxSize: MAX_CHARACTERS,
		sizeCalculation: ({ values }) =>
			values.reduce((size, [, value]) => size + String(value).length + ENTRY_OVERHEAD, 0),
	});

	add(scope: string, text: string, calls: ToolCall[], held: TokenValues): void {
		if (held.size === 0) return;
		// Memory keeps a structured answer as the JSON text of its call's arguments.
		const answers = calls.map(({ args }) => JSON.stringify(args));
		for (const [key, content] of [text, ...answers]
			.flatMap(partOfText)
			.concat(calls.map(partOfCall))) {
			const values = within(content, [...held]);
			if (values.length > 0) this.byKey.set(key, { scope, values });
		}
	}

	/** Those of other scopes that these messages hold. */
	valuesIn(messages: BaseMessage[], scope: string): TokenValues {
		const replies = this.byKey.size > 0 ? messages.filter((one) => AIMessage.isInstance(one)) : [];
		const parts = replies.flatMap((reply) => [
			...partOfText(reply.text),
			...callsOf(reply).map(partOfCall),
		]);
		return new Map(
			parts.flatMap(([key, content]) => {
				const entry = this.byKey.get(key);
				return entry && entry.scope !== scope ? within(content, entry.values) : [];
			}),
		);
	}
}

type Part = [key: string, content: string];

/** Agents trim a reply, and join its blocks with line breaks. */
function partOfText(text: string): Part[] {
	return text ? [[hash('sha256', text.replaceAll('\n', '').trim(), 'base64'), text]] : [];
}

/** Agents add fields to a call's arguments, so it is known by its id. */
function partOfCall({ id, name, args }: ToolCall): Part {
	return [`${name} ${id}`, JSON.stringify(args)];
}

function within(content: string, values: Values): Values {
	return values.filter(([, value]) => {
		const text = String(value);
		return content.includes(text) || content.includes(JSON.stringify(text).slice(1, -1));
	});
}

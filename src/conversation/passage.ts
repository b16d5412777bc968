import { hash } from 'node:crypto';

import type { FirewallClient } from '../client/client';
import type { Json } from '../common/json';
import type { FirewallEvent, MaskRequest } from '../policy/event';
import type { Verdict } from '../policy/verdict';

/** One piece of a model request: a message's text, a tool's result or an earlier call's arguments. */
export interface Passage {
	/** `data` is only masked: text to embed or to count, which no model will act on. */
	role: 'system' | 'user' | 'assistant' | 'tool' | 'data';
	/** Text comes back as text, and an object as an object. */
	content: Json;
	/** The tool that gave this result, or that these arguments were for. */
	tool?: string;
	/** Filled in by `digestOf`. */
	digest?: string;
}

export function digestOf(passage: Passage): string {
	const { role, content, tool = '' } = passage;
	return (passage.digest ??= hash(
		'sha256',
		`${role} ${typeof content} ${tool.length} ${tool}${textOf(content)}`,
		'base64',
	));
}

export function textOf(content: Json): string {
	return typeof content === 'string' ? content : JSON.stringify(content);
}

export interface Conversation {
	client: FirewallClient;
	surface: string;
	agent?: string;
	session: string;
	singleRun?: boolean;
	/** The scope of the tokens. */
	scope: string;
	/** Where restored values are remembered, so that they are masked when a reply comes back. */
	memories: string[];
	/** Further sessions whose untrusted content may have reached this conversation. */
	otherSessions?: string[];
	/** What becomes tokens. Left out, nothing does. */
	mask?: MaskRequest['types'];
	observe?: boolean;
	/** How long a prompt or call that needs review may wait for a decision. */
	reviewWaitMs: number;
	/** Ends such a wait. */
	hasLeft?(): boolean;
}

/** What every event of a conversation says about its origin. */
export function originOf(conversation: Conversation): Omit<FirewallEvent, 'kind'> {
	const { surface, agent, session, singleRun, scope, otherSessions, observe } = conversation;
	return { surface, agent, session, singleRun, scope, otherSessions, observe };
}

const KINDS = {
	system: 'prompt',
	user: 'prompt',
	assistant: 'model_output',
	tool: 'tool_result',
	data: 'tokenize',
} as const;

export function eventOf(
	{ role, content, tool }: Passage,
	conversation: Conversation,
): FirewallEvent {
	const event: FirewallEvent = { kind: KINDS[role], tool, ...originOf(conversation) };
	if (typeof content === 'string') event.text = content;
	else event.args = content;
	if (role === 'system') event.author = 'system';
	if (conversation.mask) event.mask = { types: conversation.mask, returnValues: true };
	else if (role === 'data') event.mask = { types: [] };
	if (event.mask && role === 'assistant') event.mask.memories = conversation.memories;
	return event;
}

/** Whether a verdict is about the agent or the firewall, and not about the content. */
export function stopsEverything({ error, findings }: Verdict): boolean {
	if (error) return error.code !== 'too_large';
	return findings.some(({ category }) => category === 'kill_switch');
}

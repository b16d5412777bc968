import Anthropic from '@anthropic-ai/sdk';
import {
	BedrockRuntimeClient,
	ConverseCommand,
	ConverseStreamCommand,
} from '@aws-sdk/client-bedrock-runtime';
import { GoogleGenAI } from '@google/genai';
import { NodeHttpHandler } from '@smithy/node-http-handler';
import { Ollama } from 'ollama';
import OpenAI from 'openai';

import type { Wire } from '../../support/models';

export interface Call {
	name: string;
	args: Wire;
}

export interface Question {
	url: string;
	key: string;
	streamed: boolean;
	system?: string;
	user: string;
	/** A call that the model made on the turn before, and its result. */
	earlier?: Call & { result: string };
	onText?(piece: string): void;
}

export interface Heard {
	text: string;
	calls: Call[];
	/** Whether the stop field says that calls follow. Undefined where the format has none. */
	awaitsCalls?: boolean;
	/** The reply as the SDK gives it. */
	native: Wire;
}

const model = 'gpt-mock';
const id = 'call_earlier';
const maybe = (condition: unknown, make: () => Wire[]): Wire[] => (condition ? make() : []);
const textOf = (parts: Wire[]) => parts.map((part) => part.text ?? '').join('');

export const openAi = ({ url, key }: Pick<Question, 'url' | 'key'>) =>
	new OpenAI({ baseURL: `${url}/v1`, apiKey: key, maxRetries: 0 });
export const anthropic = ({ url, key }: Pick<Question, 'url' | 'key'>) =>
	new Anthropic({ baseURL: url, apiKey: key, authToken: null, maxRetries: 0 });
// Without a fetch of ours, the SDK looks for Node's dispatcher on the global that jest replaces.
export const google = ({ url, key }: Pick<Question, 'url' | 'key'>) =>
	new GoogleGenAI({ apiKey: key, httpOptions: { baseUrl: url, fetch } });
export const ollama = ({ url, key }: Pick<Question, 'url' | 'key'>) =>
	new Ollama({ host: url, headers: { authorization: `Bearer ${key}` } });

async function askResponses(question: Question): Promise<Heard> {
	const { system, user, earlier, onText } = question;
	const input = [
		{ type: 'message', role: 'user', content: user },
		...maybe(earlier, () => [
			{
				type: 'function_call',
				call_id: id,
				name: earlier.name,
				arguments: JSON.stringify(earlier.args),
			},
			{ type: 'function_call_output', call_id: id, output: earlier.result },
		]),
	];
	const request = { model, instructions: system, input };
	const { responses } = openAi(question);
	let native: Wire;
	if (question.streamed) {
		const events: Wire[] = [];
		native = await responses
			.stream(request)
			.on('event', (event) => events.push(event))
			.on('response.output_text.delta', ({ delta }) => onText?.(delta))
			.finalResponse();
		// A client may read the events or the final response, so they must agree.
		const ofType = (type: string) => events.filter((event) => event.type === `response.${type}`);
		expect(events.map((event) => event.sequence_number)).toEqual([...events.keys()]);
		expect(native.output).toMatchObject(ofType('output_item.done').map(({ item }) => item));
		expect(
			ofType('output_text.delta')
				.map(({ delta }) => delta)
				.join(''),
		).toBe(textOf(native.output.flatMap((item: Wire) => item.content ?? [])));
	} else {
		native = await responses.create(request);
	}
	return {
		native,
		text: textOf(native.output.flatMap((item: Wire) => item.content ?? [])),
		calls: native.output
			.filter((item: Wire) => item.type === 'function_call')
			.map((item: Wire) => ({ name: item.name, args: JSON.parse(item.arguments) })),
	};
}

function chatMessages({ system, user, earlier }: Question, write: (args: Wire) => Wire): Wire[] {
	return [
		...maybe(system, () => [{ role: 'system', content: system }]),
		{ role: 'user', content: user },
		...maybe(earlier, () => [
			{
				role: 'assistant',
				content: '',
				tool_calls: [
					{
						id,
						type: 'function',
						function: { name: earlier.name, arguments: write(earlier.args) },
					},
				],
			},
			{ role: 'tool', tool_call_id: id, content: earlier.result },
		]),
	];
}

async function askChat(question: Question): Promise<Heard> {
	const request = { model, messages: chatMessages(question, JSON.stringify) };
	const { completions } = openAi(question).chat;
	const native: Wire = await (question.streamed
		? completions
				.stream(request)
				.on('content', (piece) => question.onText?.(piece))
				.finalChatCompletion()
		: completions.create(request));
	const [{ message, finish_reason: finish }] = native.choices;
	return {
		native,
		text: message.content ?? '',
		calls: (message.tool_calls ?? []).map(({ function: call }: Wire) => ({
			name: call.name,
			args: JSON.parse(call.arguments),
		})),
		awaitsCalls: finish !== 'stop',
	};
}

async function askAnthropic(question: Question): Promise<Heard> {
	const { system, user, earlier } = question;
	const messages = [
		{ role: 'user', content: user },
		...maybe(earlier, () => [
			{
				role: 'assistant',
				content: [{ type: 'tool_use', id, name: earlier.name, input: earlier.args }],
			},
			{
				role: 'user',
				content: [{ type: 'tool_result', tool_use_id: id, content: earlier.result }],
			},
		]),
	];
	const request = { model, max_tokens: 100, system, messages };
	const client = anthropic(question).messages;
	const native: Wire = await (question.streamed
		? client
				.stream(request)
				.on('text', (piece) => question.onText?.(piece))
				.finalMessage()
		: client.create(request));
	return {
		native,
		text: textOf(native.content),
		calls: native.content
			.filter((block: Wire) => block.type === 'tool_use')
			.map(({ name, input }: Wire) => ({ name, args: input })),
		awaitsCalls: native.stop_reason !== 'end_turn',
	};
}

async function askGemini(question: Question): Promise<Heard> {
	const { system, user, earlier } = question;
	const contents = [
		{ role: 'user', parts: [{ text: user }] },
		...maybe(earlier, () => [
			{ role: 'model', parts: [{ functionCall: { name: earlier.name, args: earlier.args } }] },
			{
				role: 'user',
				parts: [{ functionResponse: { name: earlier.name, response: { output: earlier.result } } }],
			},
		]),
	];
	const request = { model, contents, config: { systemInstruction: system } };
	const { models } = google(question);
	const frames = question.streamed
		? await models.generateContentStream(request)
		: [await models.generateContent(request)];
	const native: Wire[] = [];
	let finish;
	for await (const { candidates: [candidate] = [] } of frames) {
		const parts = candidate?.content?.parts ?? [];
		expect(parts).not.toContainEqual({ text: '' });
		native.push(...parts);
		finish = candidate?.finishReason;
		if (textOf(parts)) question.onText?.(textOf(parts));
	}
	expect(finish).toBe('STOP');
	return {
		native,
		text: textOf(native.filter((part) => !part.thought)),
		calls: native.flatMap((part) => part.functionCall ?? []),
	};
}

async function askOllama(question: Question): Promise<Heard> {
	const request = { model, messages: chatMessages(question, (args) => args) };
	const lines = question.streamed
		? await ollama(question).chat({ ...request, stream: true })
		: [await ollama(question).chat(request)];
	const native: Wire[] = [];
	for await (const { message } of lines) {
		native.push(message);
		if (message.content) question.onText?.(message.content);
	}
	return {
		native,
		text: native.map(({ content }) => content).join(''),
		calls: native
			.flatMap((message) => message.tool_calls ?? [])
			.map(({ function: call }) => ({ name: call.name, args: call.arguments })),
	};
}

async function askBedrock(question: Question): Promise<Heard> {
	const { url, key, system, user, earlier } = question;
	const client = new BedrockRuntimeClient({
		endpoint: url,
		region: 'eu-west-1',
		defaultsMode: 'standard',
		credentials: { accessKeyId: key, secretAccessKey: 'unused' },
		requestHandler: new NodeHttpHandler(),
		maxAttempts: 1,
	});
	const messages = [
		{ role: 'user', content: [{ text: user }] },
		...maybe(earlier, () => [
			{
				role: 'assistant',
				content: [{ toolUse: { toolUseId: id, name: earlier.name, input: earlier.args } }],
			},
			{
				role: 'user',
				content: [{ toolResult: { toolUseId: id, content: [{ text: earlier.result }] } }],
			},
		]),
	];
	const request = {
		modelId: 'mock.model-v1:0',
		system: maybe(system, () => [{ text: system }]),
		messages,
	};
	try {
		const { stopReason, native } = question.streamed
			? await readConverseStream(
					(await client.send(new ConverseStreamCommand(request))).stream,
					question,
				)
			: await client
					.send(new ConverseCommand(request))
					.then(({ stopReason, output }) => ({ stopReason, native: output.message.content }));
		return {
			native,
			text: textOf(native),
			calls: native.flatMap(({ toolUse }: Wire) =>
				toolUse ? { name: toolUse.name, args: toolUse.input } : [],
			),
			awaitsCalls: stopReason !== 'end_turn',
		};
	} finally {
		client.destroy();
	}
}

async function readConverseStream(events: AsyncIterable<Wire>, { onText }: Question) {
	const native: Wire[] = [];
	let stopReason;
	for await (const { contentBlockStart: start, contentBlockDelta: piece, messageStop } of events) {
		stopReason ??= messageStop?.stopReason;
		if (start) native[start.contentBlockIndex] = { toolUse: { ...start.start.toolUse, input: '' } };
		if (!piece) continue;
		const block = (native[piece.contentBlockIndex] ??= {});
		const { text, toolUse, reasoningContent } = piece.delta;
		if (toolUse) block.toolUse.input += toolUse.input;
		if (reasoningContent)
			block.reasoningContent = { ...block.reasoningContent, ...reasoningContent };
		if (text) block.text = (block.text ?? '') + text;
		if (text) onText?.(text);
	}
	// Also fails on a gap in the indexes.
	for (const { toolUse } of native) if (toolUse) toolUse.input = JSON.parse(toolUse.input);
	return { stopReason, native };
}

/** Each provider's own client, behind one way to ask. */
export const SDKS = {
	'OpenAI Responses': askResponses,
	'OpenAI Chat Completions': askChat,
	Anthropic: askAnthropic,
	Gemini: askGemini,
	Ollama: askOllama,
	Bedrock: askBedrock,
};

export type SdkName = keyof typeof SDKS;
export const SDK_NAMES = Object.keys(SDKS) as SdkName[];

import { StringDecoder } from 'node:string_decoder';

import { createParser } from 'eventsource-parser';

import { isJsonObject, parseJson, type JsonObject } from '../../common/json';
import { ProxyError } from '../proxy-error';
import { textAfterEdits } from './json';

/** One event of a stream. A filter edits `data` in place, or makes new frames. */
export interface Frame {
	event?: string;
	data: JsonObject;
	/** For a frame that came from the provider: its payload, edits included. */
	text?: () => string;
	/** Bedrock tells errors from events in the frame's headers. */
	isException?: boolean;
}

export interface FrameReader {
	read(chunk: Buffer): Iterable<Frame>;
	/** A last frame that lacks its terminator. */
	end(): Iterable<Frame>;
}

export interface Framing {
	reader(): FrameReader;
	write(frames: Frame[]): string | Buffer;
}

export const DONE = '[DONE]';

export function frameOf(text: string, event?: string): Frame {
	const data = text.trim() === DONE ? undefined : parseJson(text);
	if (isJsonObject(data)) return { event, data, text: textAfterEdits(data, text) };
	if (text.trim() === DONE) return { event, data: { [DONE]: true }, text: () => text };
	throw new ProxyError(502, "The provider's stream holds an event that is not JSON. Try again.");
}

export function payloadOf({ text, data }: Frame): string {
	return text ? text() : JSON.stringify(data);
}

/** Frames are parsed one at a time, so that those before a broken one still count. */
function textReader(split: (text: string) => Iterable<Frame>, terminator: string): FrameReader {
	const decoder = new StringDecoder();
	return {
		read: (chunk) => split(decoder.write(chunk)),
		end: () => split(decoder.end() + terminator),
	};
}

export const serverSentEvents: Framing = {
	reader() {
		const events: Array<{ data: string; event?: string }> = [];
		const parser = createParser({ onEvent: (event) => events.push(event) });
		return textReader(function* (text) {
			if (text) parser.feed(text);
			for (const { data, event } of events.splice(0)) if (data) yield frameOf(data, event);
		}, '\n\n');
	},
	write: (frames) =>
		frames
			.map((frame) => {
				const name = frame.event ? `event: ${frame.event}\n` : '';
				return `${name}data: ${payloadOf(frame).replaceAll('\n', '\ndata: ')}\n\n`;
			})
			.join(''),
};

const jsonLines: Framing = {
	reader() {
		let unfinished = '';
		return textReader(function* (text) {
			const lines = text.split('\n');
			lines[0] = unfinished + lines[0];
			unfinished = lines.pop() ?? '';
			for (const line of lines) if (line.trim()) yield frameOf(line);
		}, '\n');
	},
	write: (frames) => frames.map((frame) => `${payloadOf(frame)}\n`).join(''),
};

/** Undefined for a reply that is not a stream. */
export async function framingOf(contentType: string): Promise<Framing | undefined> {
	if (/event-stream/i.test(contentType)) return serverSentEvents;
	if (/ndjson/i.test(contentType)) return jsonLines;
	if (/amazon\.eventstream/i.test(contentType)) return (await import('./aws-events')).awsEvents;
	return undefined;
}

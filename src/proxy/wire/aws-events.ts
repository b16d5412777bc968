import { EventStreamCodec } from '@smithy/eventstream-codec';

import { ProxyError } from '../proxy-error';
import { frameOf, payloadOf, type Frame, type Framing } from './framing';

const LENGTH_BYTES = 4;

const codec = new EventStreamCodec(
	(bytes: Uint8Array) => Buffer.from(bytes).toString(),
	(text) => Buffer.from(text),
);

function decode(bytes: Buffer): Frame {
	const { headers, body } = codec.decode(bytes);
	const isException = headers[':message-type']?.value !== 'event';
	const name = headers[':event-type'] ?? headers[':exception-type'] ?? headers[':error-code'];
	return { ...frameOf(Buffer.from(body).toString() || '{}', String(name?.value)), isException };
}

function encode(frame: Frame): Uint8Array {
	const type = frame.isException ? 'exception' : 'event';
	return codec.encode({
		headers: {
			[`:${type}-type`]: { type: 'string', value: frame.event ?? '' },
			':content-type': { type: 'string', value: 'application/json' },
			':message-type': { type: 'string', value: type },
		},
		body: Buffer.from(payloadOf(frame)),
	});
}

/** Bedrock's binary frames, each of which starts with its own length. */
export const awsEvents: Framing = {
	reader() {
		let unread: Buffer = Buffer.alloc(0);
		return {
			*read(chunk) {
				unread = Buffer.concat([unread, chunk]);
				while (unread.length >= LENGTH_BYTES && unread.length >= unread.readUInt32BE()) {
					const bytes = unread.subarray(0, unread.readUInt32BE());
					unread = unread.subarray(bytes.length);
					yield decode(bytes);
				}
			},
			end() {
				if (unread.length) throw ProxyError.streamCut();
				return [];
			},
		};
	},
	write: (frames) => Buffer.concat(frames.map(encode)),
};

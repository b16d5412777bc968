import type { Readable } from 'node:stream';
import type { Share } from './body-budget';

export interface BodyRules {
	maxBytes: number;
	tooLarge(): Error;
	broken(): Error;
}

/**
 * A refusal leaves the source paused. It listens for events, as an async iterator or a web `Request`
 * would cost more than the rest of a small request.
 */
export function readBody(source: Readable, rules: BodyRules, share?: Share): Promise<Buffer> {
	return new Promise((resolve, reject) => {
		if (source.destroyed) return reject(rules.broken());
		const chunks: Buffer[] = [];
		let length = 0;
		source.on('data', function collect(chunk: Buffer) {
			try {
				if ((length += chunk.length) > rules.maxBytes) throw rules.tooLarge();
				share?.take(chunk.length);
				chunks.push(chunk);
			} catch (error) {
				chunks.length = 0;
				source.off('data', collect).pause();
				reject(error);
			}
		});
		source.on('end', () =>
			resolve(chunks.length === 1 ? chunks.pop()! : Buffer.concat(chunks.splice(0))),
		);
		source.on('error', () => reject(rules.broken()));
	});
}

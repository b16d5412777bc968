import { connect } from 'node:net';
import { timed } from '../measure';

export interface Target {
	url: string;
	key: string;
	path: string;
	/** What every reply must hold. */
	expected: string;
}

/**
 * Sends each body once, and waits on each connection for the reply before the next. It writes
 * ready-made bytes to sockets, because an HTTP client would be slower than the echo server and so
 * flatter whatever is compared with that.
 */
export async function requestsPerSecond(
	{ url, key, path, expected }: Target,
	bodies: string[],
	connections: number,
): Promise<number> {
	const { host, hostname, port } = new URL(url);
	const head = `POST ${path} HTTP/1.1\r\nHost: ${host}\r\nAuthorization: Bearer ${key}\r\nContent-Type: application/json`;
	const waiting = bodies.map((body) =>
		Buffer.from(`${head}\r\nContent-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`),
	);

	const work = (): Promise<unknown> =>
		new Promise((resolve, reject) => {
			const socket = connect({ host: hostname, port: Number(port), noDelay: true });
			const sendNext = () => (waiting.length ? socket.write(waiting.pop()!) : socket.end());
			let reply = '';
			socket.on('connect', sendNext).on('close', resolve).on('error', reject);
			socket.on('data', (chunk) => {
				reply += chunk.toString('latin1');
				const header = /content-length: (\d+)[^]*?\r\n\r\n/i.exec(reply);
				if (!header || reply.length < header.index + header[0].length + Number(header[1])) return;
				if (!reply.startsWith('HTTP/1.1 200') || !reply.includes(expected))
					return void socket.destroy(new Error(`${path} answered: ${reply.slice(0, 600)}`));
				reply = '';
				sendNext();
			});
		});
	const milliseconds = await timed(() => Promise.all(Array.from({ length: connections }, work)));
	if (waiting.length) throw new Error(`${url} closed its connections.`);
	return (bodies.length / milliseconds) * 1000;
}

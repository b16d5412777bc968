import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { createInterface } from 'node:readline';

/** An SMTP server on loopback that keeps the mails it is given. */
export async function startMailbox() {
	const mails: string[] = [];
	const server = createServer((socket) => {
		let mail: string | undefined;
		socket.write('220 ready\r\n');
		const lines = createInterface({ input: socket, crlfDelay: Infinity }).on('error', () => {});
		lines.on('line', (line) => {
			if (mail === undefined) {
				if (line === 'DATA') mail = '';
				socket.write(line === 'DATA' ? '354 go on\r\n' : '250 ok\r\n');
			} else if (line === '.') {
				mails.push(fromQuotedPrintable(mail));
				mail = undefined;
				socket.write('250 ok\r\n');
			} else mail += `${line}\n`;
		});
	});
	await once(server.listen(0, '127.0.0.1').unref(), 'listening');
	return { mails, port: (server.address() as AddressInfo).port, close: () => void server.close() };
}

function fromQuotedPrintable(text: string): string {
	return text
		.replaceAll('=\n', '')
		.replace(/=([0-9A-F]{2})/g, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
}

import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const servers = [];

afterAll(() => servers.forEach((server) => server.close().closeAllConnections()));

/** The far side of an HTTP call. `answer` gives `{ status, headers, body }`, or nothing to hang. */
export async function startStub(answer) {
	const requests = [];
	const server = createServer(async (incoming, response) => {
		const raw = await text(incoming);
		const { method, url: path, headers } = incoming;
		const request = { method, path, headers, raw, body: raw ? JSON.parse(raw) : undefined };
		requests.push(request);
		const reply = await answer(request, response);
		if (!reply) return;
		response.writeHead(reply.status ?? 200, reply.headers);
		response.end(typeof reply.body === 'string' ? reply.body : JSON.stringify(reply.body));
	});
	servers.push(server);
	await once(server.listen(0, '127.0.0.1'), 'listening');
	return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

/** An n8n that is ready, and keeps the callbacks that its Wait nodes get. */
export async function startWaitStub() {
	const callbacks = [];
	const { url } = await startStub((request) => {
		if (request.path.startsWith('/webhook-waiting/')) callbacks.push(request);
		return { body: { message: 'Workflow was started' } };
	});
	return { url, callbacks };
}

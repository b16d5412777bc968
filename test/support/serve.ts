import { startListening } from './listening';

const started = [];

afterAll(() => Promise.all(started.map((service) => service.stop('SIGKILL'))));

/** A server process that ends with the test file. */
export async function serve(home, options?) {
	const server = await startListening('serve', home, options);
	started.push(server.service);
	return server;
}

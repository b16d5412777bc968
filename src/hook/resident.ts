import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { dirname, join } from 'node:path';
import { SECRET_FILE, SERVER_FILE, STORE_FILE } from '../firewall/home';
import { isAgentName } from './agents/names';
import { DEADLINE_MS, identity, readToEnd, socketPathIn } from './channel';
import type { Responder } from './respond';

const IDLE_MS = 10 * 60_000;
const LOOK_EVERY_MS = 1000;
// The resident process has read these once, and would not notice a change.
const READ_ONCE = [SECRET_FILE, SERVER_FILE];

/** If it does not start, hook calls go on answering by themselves. */
export function startResident(home: string): void {
	const args = [process.argv[1], 'hook', 'resident', '--home', home];
	spawn(process.execPath, args, { detached: true, stdio: 'ignore', cwd: '/' })
		.on('error', () => undefined)
		.unref();
}

function stampOf(file: string): string {
	const stats = statSync(file, { throwIfNoEntry: false });
	return `${stats?.ino} ${stats?.ctimeMs}`;
}

/** Answers hook calls until it has been idle for a while, its socket is gone, or it is out of date. */
export async function serveAsResident(home: string): Promise<void> {
	const socketPath = socketPathIn(home);
	if (!socketPath || (await isAnswering(socketPath))) return;
	const ownIdentity = identity();
	const stampSettings = (): string => READ_ONCE.map((name) => stampOf(join(home, name))).join();
	const settings = stampSettings();
	let store = stampOf(join(home, STORE_FILE));

	let responder: Promise<Responder> | undefined;
	const load = (): Promise<Responder> =>
		(responder ??= import('./respond').then(({ Responder }) => new Responder(home)));
	let inHand = 0;
	let lastCall = performance.now();

	/** Closing without a reply makes the caller answer by itself. */
	const serve = async (socket: Socket): Promise<void> => {
		const [, callerIdentity, agent, input] =
			/^([^\n]*)\n(\w*)\n([^]*)$/.exec((await readToEnd(socket, DEADLINE_MS)) ?? '') ?? [];
		if (!isAgentName(agent)) return void socket.destroy();
		if (callerIdentity !== ownIdentity || stampSettings() !== settings) {
			rmSync(socketPath, { force: true });
			return void socket.destroy();
		}
		// Something else wrote to the store's file. Opening it anew shows whether it is still sound.
		if (inHand === 1 && stampOf(join(home, STORE_FILE)) !== store) await (await load()).close();
		const reply = await (await load()).respond(agent, input);
		store = stampOf(join(home, STORE_FILE));
		await new Promise<void>((resolve) => socket.end(reply, resolve));
	};

	// Never the home folder itself: if that is gone, so is the reason to stay.
	if (!statSync(dirname(socketPath), { throwIfNoEntry: false })) mkdirSync(dirname(socketPath));
	chmodSync(dirname(socketPath), 0o700);
	rmSync(socketPath, { force: true });
	const server = createServer({ allowHalfOpen: true }, (socket) => {
		inHand++;
		void serve(socket).finally(() => {
			inHand--;
			lastCall = performance.now();
		});
	});
	await once(server.listen(socketPath), 'listening');
	const ownSocket = stampOf(socketPath);
	setInterval(() => {
		if (!inHand && (stampOf(socketPath) !== ownSocket || performance.now() - lastCall > IDLE_MS))
			process.exit(0);
	}, LOOK_EVERY_MS);
	await load();
}

async function isAnswering(socketPath: string): Promise<boolean> {
	const socket = connect(socketPath);
	const connected = await once(socket, 'connect').then(
		() => true,
		() => false,
	);
	socket.destroy();
	return connected;
}

import { join } from 'node:path';
import { freePort, Service } from '../service';
import { CACHE, N8N_BIN } from './runtime';

export type Environment = Record<string, string>;

const SWITCHED_OFF = [
	'N8N_DIAGNOSTICS_ENABLED',
	'N8N_VERSION_NOTIFICATIONS_ENABLED',
	'N8N_TEMPLATES_ENABLED',
	'N8N_DYNAMIC_BANNERS_ENABLED',
	'N8N_LICENSE_AUTO_RENEW_ENABLED',
	'N8N_VERIFIED_PACKAGES_ENABLED',
	'N8N_PERSONALIZATION_ENABLED',
	'N8N_SECURE_COOKIE',
];

const READY = { start: /Editor is now accessible/, worker: /n8n worker is now ready/ };

/** Starts one n8n process that stays on loopback and inherits none of the caller's settings. */
export async function startProcess(
	command: keyof typeof READY,
	{ userFolder, port, env }: { userFolder: string; port: number; env?: Environment },
): Promise<Service> {
	const service = new Service(`n8n ${command}`, [process.execPath, N8N_BIN, command], {
		cwd: userFolder,
		env: {
			...Object.fromEntries(SWITCHED_OFF.map((name) => [name, 'false'])),
			PATH: process.env.PATH,
			HOME: userFolder,
			NODE_COMPILE_CACHE: join(CACHE, 'compile-cache'),
			N8N_USER_FOLDER: userFolder,
			N8N_LISTEN_ADDRESS: '127.0.0.1',
			N8N_WORKER_SERVER_ADDRESS: '127.0.0.1',
			N8N_HOST: '127.0.0.1',
			N8N_PORT: String(port),
			N8N_WEBHOOK_URL: `http://127.0.0.1:${port}/`,
			N8N_RUNNERS_BROKER_PORT: String(await freePort()),
			N8N_DISABLED_MODULES: 'mcp-registry,instance-ai',
			...env,
		},
	});
	return await service.printed(READY[command]);
}

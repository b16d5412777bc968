import * as z from 'zod';
import { version } from '../../../package.json';
import { healthSchema, PATHS } from '../../client/http/wire';
import { FirewallError } from '../../common/errors';
import { route } from '../route';

export const healthRoutes = [
	route({
		path: PATHS.health,
		summary: 'Whether the process runs.',
		access: 'open',
		reply: healthSchema,
		handle: () => ({ status: 'ok' as const, version, service: 'a2a-firewall', batch: true }),
	}),

	route({
		path: '/ready',
		summary: 'Whether the store answers.',
		access: 'open',
		reply: z.object({ status: z.string() }),
		async handle(_call, { firewall }) {
			await firewall.core.store
				.read((db) => db.selectFrom('state').select('id').execute())
				.catch(() => {
					// The cause names the store's address, which is not for callers with no key.
					throw new FirewallError('store', "The store does not answer. See the server's log.");
				});
			return { status: 'ready' };
		},
	}),
];

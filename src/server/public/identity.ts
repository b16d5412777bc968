import * as z from 'zod';
import { canonicalJson } from '../../client/http/canonical-json';
import { route } from '../route';
import { agentOf, timeText } from './common';

const CARD_LIFE_SECONDS = 86_400;

export const identityRoutes = [
	route({
		path: '/v1/agents/me',
		summary: "The agent that the key speaks for. An agent's id is its name.",
		access: 'agent',
		reply: z.object({
			id: z.string(),
			workspace_id: z.string(),
			name: z.string(),
			description: z.null(),
			status: z.string(),
			capabilities: z.array(z.string()),
		}),
		async handle(call, { firewall: { core } }) {
			const agent = agentOf(call);
			const { suspendedAgents, labelOf } = await core.settings.current();
			return {
				id: agent,
				workspace_id: core.id,
				name: agent,
				description: null,
				status: suspendedAgents.has(labelOf(agent).toLowerCase()) ? 'suspended' : 'active',
				capabilities: [],
			};
		},
	}),

	route({
		path: '/v1/workspaces/me',
		summary: 'The workspace. Rules decide here, not thresholds, so those are null.',
		access: 'agent',
		reply: z.object({
			id: z.string(),
			name: z.string(),
			admin_email: z.null(),
			fail_mode: z.string(),
			groq_threshold: z.null(),
			block_threshold: z.null(),
			review_threshold: z.null(),
			default_deny: z.boolean(),
			created_at: z.string().describe('When its first key was made.'),
			public_key: z.string().describe('Verifies callbacks, notices, checkpoints and evidence.'),
		}),
		handle: async (_call, { firewall }) => ({
			id: firewall.core.id,
			name: 'A2A Firewall',
			admin_email: null,
			fail_mode: 'closed',
			groq_threshold: null,
			block_threshold: null,
			review_threshold: null,
			default_deny: false,
			created_at: timeText((await firewall.keys.list())[0].createdAt),
			public_key: firewall.core.keyring.publicKey,
		}),
	}),

	route({
		path: '/v1/identity/register-identity',
		summary: "Register the agent's Ed25519 key, once. From then on it must sign.",
		access: 'agent',
		body: z.object({ public_key: z.string().describe('64 hex digits.') }),
		reply: z.object({
			agent_id: z.string(),
			workspace_id: z.string(),
			public_key: z.string(),
			card: z.looseObject({ signature: z.string() }),
			message: z.string(),
		}),
		async handle(call, { firewall: { core }, identities }) {
			const agent = agentOf(call);
			const { public_key } = call.body;
			await identities.register(agent, public_key, `key:${call.key.name}`);
			const identity = { agent_id: agent, workspace_id: core.id, public_key };
			const issued_at = Math.floor(Date.now() / 1000);
			const expires_at = issued_at + CARD_LIFE_SECONDS;
			const card = { ...identity, name: agent, capabilities: [], issued_at, expires_at };
			return {
				...identity,
				card: { ...card, signature: core.keyring.sign(canonicalJson(JSON.stringify(card))) },
				message: 'The key is registered. This agent must now sign its requests.',
			};
		},
	}),
];

import * as z from 'zod';
import { version } from '../../package.json';
import type { Access, Route } from './route';

const KEYS: Record<Access, string> = {
	open: 'Needs no key.',
	agent: 'Takes an agent key or a workspace key.',
	workspace: 'Takes a workspace key.',
};

const refusal = z.union([
	z.object({ detail: z.string() }),
	z.object({
		detail: z.array(z.object({ type: z.string(), loc: z.array(z.string()), msg: z.string() })),
	}),
	z.object({ error: z.object({ code: z.string(), message: z.string() }) }),
]);

export function openApiDocument(routes: Route[]): object {
	return {
		openapi: '3.1.0',
		info: { title: 'A2A Firewall', version },
		paths: Object.fromEntries(
			routes.map((route) => [
				route.path.replace(/:(\w+)/g, '{$1}'),
				{ [route.body ? 'post' : 'get']: operationOf(route) },
			]),
		),
		components: {
			securitySchemes: { key: { type: 'http', scheme: 'bearer' } },
			responses: {
				refusal: {
					description: 'The cause and the next step. 429 and 503 come with Retry-After.',
					content: contentOf(refusal),
				},
			},
		},
	};
}

function operationOf({ path, summary, access, body, documentedBody, reply }: Route): object {
	return {
		summary,
		description: KEYS[access],
		security: access === 'open' ? [] : [{ key: [] }],
		parameters: [...path.matchAll(/:(\w+)/g)].map(([, name]) => ({
			name,
			in: 'path',
			required: true,
			schema: { type: 'string' },
		})),
		requestBody: body && { required: true, content: contentOf(documentedBody ?? body) },
		responses: {
			200: { description: 'Done.', content: contentOf(reply) },
			default: { $ref: '#/components/responses/refusal' },
		},
	};
}

function contentOf(schema: z.ZodType): object {
	return {
		'application/json': { schema: z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }) },
	};
}

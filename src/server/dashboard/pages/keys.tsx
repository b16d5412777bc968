import { Hono } from 'hono';
import { FirewallError } from '../../../common/errors';
import type { KeyInfo, KeyRole } from '../../../firewall/keys';
import { field, type DashboardEnv, type Visit } from '../context';
import { SealedCookie } from '../cookies';
import { change } from '../notice';
import { render } from '../view/layout';
import { Badge, Form, Select, spelled, Table } from '../view/parts';
import { When } from '../view/time';
import type { JSX } from '../view/visit';

const ROLES: Record<KeyRole, string> = {
	agent: 'Agent: judges and tokenizes; no Detokenize or Review',
	workspace: 'Workspace: everything; for n8n and for reviewers',
	proxy: 'Proxy: calls models',
};

// Carries a new key across the redirect, so that a reload does not create another.
const newKeyCookie = new SealedCookie<string>('new-key', 60);

export const keyPages = new Hono<DashboardEnv>()
	.get('/keys', keysPage)
	.post('/create-key', (c) => change(c, () => create(c)))
	.post('/revoke-key', (c) =>
		change(c, async () => {
			const { name } = await c.var.firewall.keys.revoke(field(c, 'id'), c.var.viewer.name);
			return `The key ${name} is revoked.`;
		}),
	);

async function create(c: Visit): Promise<string> {
	const role = field(c, 'role');
	if (!Object.hasOwn(ROLES, role))
		throw new FirewallError('bad_request', 'Choose a role: agent, workspace or proxy.');
	const { firewall, viewer } = c.var;
	const { key, name } = await firewall.keys.create(role as KeyRole, field(c, 'name'), viewer.name);
	newKeyCookie.write(c, key);
	return `The ${role} key ${name} is created.`;
}

async function keysPage(c: Visit): Promise<Response> {
	const { firewall, viewer } = c.var;
	const keys = (await firewall.keys.list())
		.reverse()
		.sort((a, b) => Number(!!a.revokedAt) - Number(!!b.revokedAt));
	const newKey = newKeyCookie.take(c);
	return render(
		c,
		{
			section: 'Keys',
			lead: "Changes are recorded under the key's name, so give each person and system its own.",
		},
		<>
			{newKey && (
				<div class="card row">
					<label>
						Copy the new key now: it is stored hashed, and cannot be shown again
						<input id="new-key" value={newKey} readonly />
					</label>
					<button class="primary" data-copy="#new-key" autofocus>
						Copy
					</button>
				</div>
			)}
			<Form action="create-key" class="card row">
				<label>
					Name
					<input name="name" placeholder="e.g. support-bot" maxlength={200} required />
				</label>
				<Select label="Role" name="role" options={Object.entries(ROLES)} />
				<button class={newKey ? undefined : 'primary'}>Create key</button>
			</Form>
			<Table class="listing" headings={['Name', 'Role', 'Id', 'Created', '']}>
				{keys.map((key) => keyRow(key, key.id === viewer.keyId))}
			</Table>
			<p class="quiet small">
				Workspace ID: <code>{firewall.core.id}</code>
			</p>
		</>,
	);
}

function keyRow({ id, role, name, createdAt, revokedAt }: KeyInfo, isOwn: boolean): JSX.Element {
	const effect = isOwn ? 'You signed in with it, and will be signed out' : 'It stops working';
	return (
		<tr class={revokedAt ? 'quiet' : undefined}>
			<td>
				{name} {isOwn && <Badge tone="good">You</Badge>}
			</td>
			<td>{spelled(role)}</td>
			<td class="wide-only">
				<code>{id}</code>
			</td>
			<td>
				<When time={createdAt} />
			</td>
			<td>
				{revokedAt ? (
					<>
						Revoked <When time={revokedAt} />
					</>
				) : (
					<Form action="revoke-key" values={{ id }} confirm={`Revoke ${name} for good? ${effect}.`}>
						<button class="danger" aria-label={`Revoke ${name}`} data-stop>
							Revoke
						</button>
					</Form>
				)}
			</td>
		</tr>
	);
}

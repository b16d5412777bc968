import {
	copyFileSync,
	existsSync,
	lstatSync,
	mkdirSync,
	mkdtempSync,
	readdirSync,
	rmSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PACKAGE_NAME } from '../../scripts/n8n/community-package';
import { PROJECT_ROOT, run } from '../../scripts/run';
import { firewallNode, installation, N8n, splitItems, webhook, workflow } from './support';

const scratch = mkdtempSync(join(tmpdir(), 'a2a-install-'));
afterAll(() => rmSync(scratch, { recursive: true }));

function npmInstall(folder: string, ...args: string[]): void {
	mkdirSync(folder, { recursive: true });
	run(
		'npm',
		['install', '--prefix', folder, '--no-audit', '--no-fund', '--prefer-offline', ...args],
		{ cwd: folder },
	);
}

/** Installs the package in a new n8n, has it judge two items, and runs the command on its store. */
async function expectToWork(install: (userFolder: string) => string): Promise<void> {
	let installedIn = '';
	const n8n = new N8n({ install: (userFolder) => void (installedIn = install(userFolder)) });
	try {
		await n8n.start();
		const guard = firewallNode('Guard', 'a2aFirewallGuard', {
			taskType: 'tool_call',
			receiverAgentId: 'shell',
		});
		const deployment = await n8n.deploy(workflow([webhook(), splitItems(), guard]));
		const execution = await deployment.run({ items: [{ command: 'ls' }, { command: 'rm -rf /' }] });
		expect(execution.json('Guard', 0)).toMatchObject([{ command: 'ls' }]);
		expect(execution.json('Guard', 1)).toMatchObject([{ command: 'rm -rf /' }]);

		const command = join(installedIn, 'node_modules', '.bin', 'a2a-firewall');
		const env = { PATH: process.env.PATH, HOME: n8n.userFolder };
		expect(run(command, ['trail', 'verify'], { env })).toMatch(/\b2 records/);
	} finally {
		await n8n.dispose();
	}
}

const nodesFolder = (userFolder: string) => join(userFolder, '.n8n', 'nodes');

test('the tarball works after a plain npm install', async () => {
	await expectToWork((userFolder) => {
		npmInstall(nodesFolder(userFolder), installation().tarball);
		return nodesFolder(userFolder);
	});
});

test('the last commit works, with its types, after an npm install of its git URL', async () => {
	await expectToWork((userFolder) => {
		const folder = nodesFolder(userFolder);
		const commit = run('git', ['rev-parse', 'HEAD'], { cwd: PROJECT_ROOT }).trim();
		npmInstall(folder, `git+${pathToFileURL(PROJECT_ROOT)}#${commit}`);
		expect(
			existsSync(join(folder, 'node_modules', PACKAGE_NAME, 'dist/types/src/index.d.ts')),
		).toBe(true);
		return folder;
	});
});

test("the Dockerfile's steps work, without Docker, on a .n8n folder that the image never saw", async () => {
	const image = join(scratch, 'opt');
	npmInstall(image, '--ignore-scripts', installation().tarball);
	const entrypoint = join(image, 'link-nodes.sh');
	copyFileSync(join(PROJECT_ROOT, 'scripts', 'link-nodes.sh'), entrypoint);

	await expectToWork((userFolder) => {
		const env = { PATH: process.env.PATH, HOME: userFolder };
		for (const start of ['first', 'second']) {
			expect(run('sh', [entrypoint, 'echo', start], { env })).toBe(`${start}\n`);
		}
		return image;
	});
});

test('the installed package, with its dependencies, takes less than 50 MB', () => {
	const { packageFolder } = installation();
	const bytes = readdirSync(packageFolder, { recursive: true, encoding: 'utf8' })
		.map((file) => lstatSync(join(packageFolder, file)))
		.reduce((sum, file) => sum + file.size, 0);
	expect(bytes).toBeLessThan(50_000_000);
});

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { N8nApi } from '../../scripts/n8n/api';
import { PACKAGE_NAME } from '../../scripts/n8n/community-package';
import { PROJECT_ROOT } from '../../scripts/run';
import { freePort, readExample, readExamples, Service, until } from './support';
import { launchChromium, openEditor, screenshotPath } from './support/browser';

const PANEL = [
	['Guard', 'Add to workflow'],
	['Inspect Response', 'Add to workflow'],
	['DLP', 'Tokenize personal data'],
	['Review', 'Resolve held items'],
];

const CANVAS_ONLY = `body * { visibility: hidden } .vue-flow, .vue-flow__viewport *, .vue-flow__background * { visibility: visible }`;

const folder = mkdtempSync(join(tmpdir(), 'a2a-editor-'));
let editor: Service;
let browser: Browser;
let page: Page;
let api: N8nApi;

// The editor is started as `npm run n8n` starts it.
beforeAll(async () => {
	const port = await freePort();
	const env = {
		...process.env,
		NODE_ENV: undefined,
		N8N_PORT: String(port),
		A2A_EDITOR_FOLDER: folder,
	};
	const command = [process.execPath, '--import', 'tsx', 'scripts/n8n/editor.ts'];
	editor = new Service('The editor', command, { cwd: PROJECT_ROOT, env });
	await editor.printed(/Sign in/);
	api = new N8nApi(`http://127.0.0.1:${port}`);
	await api.signIn();
	browser = await launchChromium();
	page = await openEditor(browser, api.url);
});

afterAll(async () => {
	await browser?.close();
	await editor.stop();
	rmSync(folder, { recursive: true });
});

const byId = (id: string) => page.locator(`[data-test-id="${id}"]`);

const ourNodes = (type = '') => page.locator(`[data-node-type^="${PACKAGE_NAME}.${type}"]`);
const photograph = (name: string) =>
	page.screenshot({ path: screenshotPath(name), animations: 'disabled' });

async function openExample(file: string) {
	const example = readExample(file);
	const { id } = (await api.rest('GET', '/workflows')).find(({ name }) => name === example.name);
	await page.goto(`/workflow/${id}`);
	await byId('canvas-node').first().waitFor();
	await byId('zoom-to-fit').click();
	return example;
}

test('every example is loaded', async () => {
	const names = (workflows) => workflows.map(({ name }) => name).sort();
	expect(names(await api.rest('GET', '/workflows'))).toEqual(names(readExamples()));
});

test.each(['support-tickets', 'guarded-agent'])(
	'%s is drawn with all of its connections',
	async (file) => {
		const example = await openExample(file);
		const connections = Object.values(example.connections).flatMap((byType) =>
			Object.values(byType).flat(2),
		);
		await until(
			'the connections',
			async () => (await page.locator('.vue-flow__edge').count()) === connections.length,
		);
		await page.mouse.move(0, 0);
		await page.locator('.vue-flow').screenshot({
			path: screenshotPath(file, { forDocs: true }),
			style: CANVAS_ONLY,
			animations: 'disabled',
		});
	},
);

test("Tool Gate is offered at an agent's Tool input", async () => {
	await openExample('agent-with-tokens');
	await page
		.locator('[data-test-id="canvas-node-input-handle"][data-handleid="inputs/ai_tool/0"]')
		.first()
		.locator('[data-test-id="canvas-handle-plus"]')
		.click();
	await addFromPanel('Tool Gate');
	expect(await ourNodes('a2aFirewallToolGate').count()).toBe(1);
});

test('the node panel offers each node, and a credential with nothing filled in works', async () => {
	for (const { id } of await api.rest('GET', '/credentials'))
		await api.rest('DELETE', `/credentials/${id}`);
	await page.goto('/workflow/new');
	await byId('canvas-plus-button').click();
	await byId('node-creator-item-name').getByText('Trigger manually').click();

	for (const [label, action] of PANEL) {
		await byId('node-creator-plus-button').click();
		await addFromPanel(label, action);
		if (label === 'Guard') await saveEmptyCredentialAndRun();
		await byId('ndv-close-button').click();
	}
	expect(await api.rest('GET', '/credentials')).toMatchObject([{ type: 'a2aFirewallApi' }]);
	expect(await ourNodes().count()).toBe(PANEL.length);
});

async function addFromPanel(label: string, action?: string): Promise<void> {
	await byId('node-creator-search-bar').fill('A2A Firewall');
	const entry = byId('node-creator-item-name').getByText(`A2A Firewall ${label}`, { exact: true });
	await entry.waitFor();
	await photograph(`panel ${label}`);
	await entry.click();
	if (action) await byId('node-creator').getByText(action).click();
	await byId('node-parameters').waitFor();
	await photograph(`parameters ${label}`);
}

async function saveEmptyCredentialAndRun(): Promise<void> {
	await byId('node-credentials-empty-state').getByRole('button').first().click();
	await byId('credential-save-button').waitFor();
	await photograph('credential');
	const tested = page.waitForResponse('**/rest/credentials/test');
	await byId('credential-save-button').click();
	expect((await (await tested).json()).data.status).toBe('OK');
	await byId('credential-edit-dialog').waitFor({ state: 'hidden' });

	await byId('node-execute-button').first().click();
	await byId('output-panel')
		.getByText(/Allow.*1 item/)
		.waitFor();
	await photograph('first run');
}

import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, type Browser, type Page } from 'playwright-core';
import { OWNER } from '../../../scripts/n8n/api';
import { PROJECT_ROOT } from '../../../scripts/run';

function findChromium(): string {
	const onPath = (process.env.PATH ?? '')
		.split(delimiter)
		.flatMap((folder) => ['chromium', 'google-chrome'].map((name) => join(folder, name)));
	const found = process.env.CHROMIUM_PATH ?? onPath.find((file) => existsSync(file));
	if (!found) throw new Error('Install Chromium, or name a browser in CHROMIUM_PATH.');
	return found;
}

/** A headless Chromium that can reach loopback only. */
export async function launchChromium(): Promise<Browser> {
	return await chromium.launch({
		executablePath: findChromium(),
		args: [
			'--disable-gpu',
			'--disable-quic',
			'--no-proxy-server',
			'--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
		],
	});
}

/** A page that is signed in to the editor at this URL. */
export async function openEditor(browser: Browser, url: string): Promise<Page> {
	const page = await browser.newPage({ baseURL: url, viewport: { width: 1440, height: 810 } });
	page.setDefaultTimeout(90_000);
	await page.request.post('/rest/login', {
		data: { emailOrLdapLoginId: OWNER.email, password: OWNER.password },
	});
	return page;
}

/** Screenshots go to `test-results/`; those of the docs are replaced when UPDATE_IMAGES is set. */
export function screenshotPath(name: string, { forDocs = false } = {}): string {
	const folder = forDocs && process.env.UPDATE_IMAGES ? 'docs/images' : 'test-results';
	return join(PROJECT_ROOT, folder, `${name}.png`);
}

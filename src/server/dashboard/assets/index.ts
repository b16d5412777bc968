import { hash } from 'node:crypto';
import { Hono } from 'hono';
import { BASE_STYLES } from './base-styles';
import { PAGE_STYLES } from './page-styles';
import { SCRIPT } from './script';

const LOGO = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 60 60"><path d="M30 4 8 12v16c0 13 8.8 23.4 22 28 13.2-4.6 22-15 22-28V12Z" fill="#0f766e"/><path d="M17 20h26M16 29h28M20 38h20M30 20v9M23 29v9M37 29v9" fill="none" stroke="#fff" stroke-width="3.5" stroke-linecap="round"/></svg>`;

const FILES = {
	'dashboard.css': { type: 'text/css', text: BASE_STYLES + PAGE_STYLES },
	'dashboard.js': { type: 'text/javascript', text: SCRIPT },
	'logo.svg': { type: 'image/svg+xml', text: LOGO },
};

let version: string | undefined;

/** Changes with the files, so that browsers may keep them for good. */
export function assetLink(name: keyof typeof FILES): string {
	version ??= hash('sha256', JSON.stringify(FILES)).slice(0, 10);
	return `./assets/${name}?v=${version}`;
}

export const assets = new Hono();

for (const [name, { type, text }] of Object.entries(FILES)) {
	assets.get(`/assets/${name}`, (c) =>
		c.body(text, 200, {
			'Content-Type': `${type}; charset=utf-8`,
			'Cache-Control': 'public, max-age=31536000, immutable',
			'X-Content-Type-Options': 'nosniff',
		}),
	);
}

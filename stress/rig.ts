import assert from 'node:assert/strict';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Service } from '../scripts/service';
import { openFirewall, type FirewallClient } from '../src';
import { Ledger } from '../test/support/ledger';
import { startListening } from '../test/support/listening';
import { startMockModel, type Script } from '../test/support/models';

const SECRET = ['gh', 'p_', 'Mk7r3Lq9XvD4tB8nYc2HsF6jPa1UeG5oRi0z'].join('');
const ADDRESS = 'marker.person@example.com';
export const MARKED_TEXT = `Write to ${ADDRESS} with the token ${SECRET}`;
const ANY_MARKER = new RegExp(String.raw`${SECRET}|marker\.person@|ledger\d+@example`);

const PAGES = ['', 'trail', 'session?name=ledger', 'record?number=2', 'agents', 'policy', 'keys'];
// Reviewers see personal data on purpose, and never a secret.
const REVIEW_PAGES = ['reviews', 'reviews?show=decided'];

export interface Scenario {
	fault: string;
	/** Throws if a promise was broken, and otherwise says what happened. */
	run(rig: Rig): Promise<string>;
}

type Options = Parameters<typeof startListening>[2];

/** One scenario's folder and processes, and all that they wrote, to be searched for markers. */
export class Rig {
	readonly folder = mkdtempSync(join(tmpdir(), 'a2a-stress-'));
	readonly home = join(this.folder, 'home');
	readonly ledger = new Ledger(MARKED_TEXT);
	/** Errors, replies and logs that must hold no marker. */
	readonly written: string[] = [];
	readonly cleanUps: (() => unknown)[] = [];
	private readonly services: Service[] = [];
	private apiKey?: string;

	async serve(options?: Options) {
		const { service, url, key } = await this.start('serve', options);
		const apiKey = (this.apiKey ??= key);
		return { service, url, apiKey, client: openFirewall({ url, apiKey }) };
	}

	async proxy(script: Script, options?: Options) {
		const model = await startMockModel(script);
		this.cleanUps.push(() => model.close());
		const config = { upstreams: { openai: { base_url: model.url } }, review_wait_seconds: 0 };
		writeFileSync(join(this.folder, 'proxy.json'), JSON.stringify(config));
		const { service, url } = await this.start('proxy', options, this.folder);
		const ask = async (content: string, stream = false) => {
			const reply = await fetch(`${url}/v1/chat/completions`, {
				method: 'POST',
				headers: { authorization: 'Bearer provider-key', 'content-type': 'application/json' },
				body: JSON.stringify({ model: 'mock', stream, messages: [{ role: 'user', content }] }),
			});
			let text = '';
			// What arrived before a stream was cut counts too.
			const whole = await reply
				.body!.pipeThrough(new TextDecoderStream())
				.pipeTo(new WritableStream({ write: (piece) => void (text += piece) }))
				.then(
					() => true,
					() => false,
				);
			if (reply.status >= 400) this.written.push(text);
			assert.ok(
				!model.requests.splice(0).some(({ raw }) => raw.includes(SECRET)),
				'The provider got a secret.',
			);
			return { status: reply.status, text, whole };
		};
		return { service, ask };
	}

	/** Asserts that work fails, closed, with a message like this. */
	async fails(client: FirewallClient, message: RegExp): Promise<void> {
		const error = await this.ledger.step(client);
		this.written.push(error?.message);
		assert.match(error?.message ?? 'Nothing failed.', message);
	}

	async works(client: FirewallClient, steps = 10): Promise<void> {
		for (let step = 0; step < steps; step++)
			assert.equal((await this.ledger.step(client))?.message, undefined);
	}

	async readDashboard(url: string): Promise<void> {
		const body = new URLSearchParams({ key: this.apiKey! });
		const { headers } = await fetch(`${url}/sign-in`, { method: 'POST', body, redirect: 'manual' });
		const cookie = headers.getSetCookie()[0].split(';')[0];
		for (const page of [...PAGES, ...REVIEW_PAGES]) {
			const reply = await fetch(`${url}/${page}`, { headers: { cookie }, redirect: 'error' });
			assert.equal(reply.status, 200, `/${page}`);
			const text = await reply.text();
			this.written.push(REVIEW_PAGES.includes(page) ? text.replaceAll(ADDRESS, '') : text);
		}
	}

	/** The bytes of every file below a folder. */
	readFiles(folder: string): void {
		for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
			if (entry.isFile())
				this.written.push(readFileSync(join(entry.parentPath, entry.name), 'latin1'));
		}
	}

	/** Ends everything, and asserts that no marker was written anywhere. */
	async finish(): Promise<void> {
		await Promise.all(this.services.map((service) => service.stop('SIGKILL')));
		this.readFiles(this.folder);
		for (const cleanUp of this.cleanUps.reverse()) await cleanUp();
		rmSync(this.folder, { recursive: true });
		const all = [...this.written, ...this.services.map(({ log }) => log)];
		assert.ok(
			!all.some((text) => ANY_MARKER.test(text)),
			'A marker stands in a log, error, page or file.',
		);
	}

	private async start(command: 'serve' | 'proxy', options?: Options, home = this.home) {
		const started = await startListening(command, home, options);
		this.services.push(started.service);
		return started;
	}
}

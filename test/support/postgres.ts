import { execFileSync } from 'node:child_process';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { freePort, Service } from '../../scripts/service';

const DEBIAN_FOLDER = '/usr/lib/postgresql';

const programs = (existsSync(DEBIAN_FOLDER) ? readdirSync(DEBIAN_FOLDER) : [])
	.map((version) => join(DEBIAN_FOLDER, version, 'bin'))
	.find((folder) => existsSync(join(folder, 'initdb')));

/** Skips where PostgreSQL is not installed, except in CI. */
export function describeWithPostgres(title: string, tests: () => void): void {
	if (programs || process.env.CI === 'true') return describe(title, tests);
	process.stderr.write(`Skipped "${title}": there is no PostgreSQL in ${DEBIAN_FOLDER}.\n`);
	describe.skip(title, tests);
}

/** PostgreSQL refuses to run as root. */
function account(): { uid?: number; gid?: number } {
	if (process.getuid?.() !== 0) return {};
	const id = (flag: string) => Number(execFileSync('id', [flag, 'postgres']));
	return { uid: id('-u'), gid: id('-g') };
}

/** Debian's PostgreSQL, in a temporary folder and on a free loopback port. */
export class Postgres {
	private folder = '';
	private port = 0;
	private databases = 0;
	private service?: Service;

	/** After a stop, it starts on the same port and data. */
	async start(): Promise<void> {
		if (!programs) throw new Error('These tests need PostgreSQL: apt-get install postgresql');
		const { uid, gid } = account();
		const options = { uid, gid, cwd: tmpdir(), env: { LC_ALL: 'C' } };
		if (!this.folder) {
			this.folder = mkdtempSync(join(tmpdir(), 'a2a-postgres-'));
			this.port = await freePort();
			if (uid) chownSync(this.folder, uid, gid!);
			const settings = ['--auth=trust', '--username=test', '--encoding=UTF8', '--no-sync'];
			execFileSync(join(programs, 'initdb'), [...settings, this.folder], options);
		}
		const address = ['-h', '127.0.0.1', '-p', String(this.port), '-k', ''];
		const command = [join(programs, 'postgres'), '-D', this.folder, ...address];
		this.service = await new Service('PostgreSQL', command, options).printed(/ready to accept/);
	}

	/** `SIGQUIT` is a crash: nothing is written out, and the next start recovers. */
	async stop(signal: 'SIGINT' | 'SIGQUIT' = 'SIGINT'): Promise<void> {
		await this.service?.stop(signal);
	}

	async dispose(): Promise<void> {
		await this.stop('SIGQUIT');
		if (this.folder) rmSync(this.folder, { recursive: true, force: true });
	}

	/** What `Firewall.open` needs for an empty database. */
	async newStore(): Promise<{ databaseUrl: string; secret: string }> {
		const server = `postgres://test:hunter2@127.0.0.1:${this.port}`;
		const name = `firewall_${++this.databases}`;
		const client = new pg.Client(`${server}/postgres`);
		await client.connect();
		await client.query(`create database ${name}`).finally(() => client.end());
		return { databaseUrl: `${server}/${name}`, secret: name.repeat(4) };
	}
}

/** One PostgreSQL for the tests of the enclosing file or `describe`. */
export function usePostgres(): Postgres {
	const postgres = new Postgres();
	beforeAll(() => postgres.start());
	afterAll(() => postgres.dispose());
	return postgres;
}

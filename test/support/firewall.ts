import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Firewall } from '../../src/firewall/firewall';

const cleanUps = [];

afterAll(async () => {
	for (const cleanUp of cleanUps.reverse()) await cleanUp();
});

export function temporaryFolder() {
	const folder = mkdtempSync(join(tmpdir(), 'a2a-firewall-test-'));
	cleanUps.push(() => rmSync(folder, { recursive: true, force: true }));
	return folder;
}

/** A firewall on a new SQLite store, closed when the test file ends. */
export async function newFirewall(policy?: string, home = temporaryFolder()) {
	const firewall = await Firewall.open({ home });
	cleanUps.push(() => firewall.close());
	if (policy) await firewall.policies.apply(policy, 'test');
	return firewall;
}

export async function judgeOne(firewall, event, caller?) {
	return (await firewall.judge([event], caller))[0];
}

/** The rules that asked for more than `allow`. */
export const rulesOf = ({ findings }) =>
	findings.filter(({ action }) => action !== 'allow').map(({ rule }) => rule);

import type { Json } from '../../../common/json';
import { finishInTurns } from '../../../common/work';
import type { Content } from '../../../detect/content-tree';
import { readTree } from '../../../firewall/judge/read';
import { maskContent, type Replace } from '../../../firewall/vault/mask';
import type { FirewallEvent, MaskLevel } from '../../../policy/event';
import { Finders } from '../../../policy/finders';
import { compilePolicy, type Policy } from '../../../policy/policy';
import { scanEvent } from '../../../policy/scan';

// The backend finds no secrets, names or addresses, so our own detectors look at what it leaves.

let detectors: Promise<[Policy, Finders]> | undefined;

export async function maskLocally(
	request: Content & Pick<FirewallEvent, 'mask' | 'onlyFields'>,
	replace: Replace,
): Promise<Content> {
	detectors ??= compilePolicy([{}]).then((policy) => [policy, new Finders(policy)]);
	const event: FirewallEvent = { ...request, kind: 'tokenize' };
	const tree = await finishInTurns(readTree(event));
	const scan = await finishInTurns(scanEvent(event, tree, ...(await detectors)));
	await finishInTurns(maskContent(scan, replace, new Map()));
	return tree.result();
}

export const placeholder: Replace = (type) => `[REDACTED:${type}]`;

export async function redactLocally(args: Json, types: MaskLevel): Promise<Json> {
	return (await maskLocally({ args, mask: { types } }, placeholder)).args!;
}

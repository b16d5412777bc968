import { engines } from '../../package.json';

const NEEDED = parseInt(engines.node.replace('>=', ''));

/** Why the firewall cannot run on this Node.js, if it cannot. npm only warns of that. */
export function nodeVersionProblem(version = process.versions.node): string | undefined {
	if (parseInt(version) >= NEEDED) return undefined;
	return `The firewall needs Node.js ${NEEDED} or newer, and this process runs on ${version}. Upgrade Node.js, and restart it.`;
}

import { join } from 'node:path';
import { n8n } from '../../package.json';
import { N8N_MODULES } from '../../scripts/n8n/runtime';
import { run } from '../../scripts/run';
import { installation } from '../../test/e2e/support';
import { sideBySide } from '../measure';
import { duration } from '../table';

// n8n has its own packages in memory before it loads a community package.
const LOAD = `
	require('n8n-workflow');
	const start = performance.now();
	for (const file of process.argv.slice(1)) require(file);
	console.log(performance.now() - start);
	process.exit();`;

export async function reportLoading(userFolder: string): Promise<void> {
	const files = [...n8n.nodes, ...n8n.credentials].map((file) =>
		join(installation().packageFolder, file),
	);
	// Away from the checkout, whose own n8n-workflow would be the one loaded beforehand.
	const env = { NODE_PATH: N8N_MODULES, N8N_USER_FOLDER: userFolder };
	const { loading } = await sideBySide({
		loading: () => Number(run(process.execPath, ['-e', LOAD, ...files], { env, cwd: userFolder })),
	});
	console.log(
		`Loading the ${n8n.nodes.length} nodes and the credential adds ${duration(loading)} to n8n's start.\n`,
	);
}

import { N8n } from '../test/e2e/support';
import install from '../test/e2e/support/installation';

/** Runs a suite against a real n8n that has the packed checkout installed. */
export async function withN8n(suite: (n8n: N8n) => Promise<void>): Promise<void> {
	await install();
	const n8n = new N8n();
	try {
		await suite(await n8n.start());
	} finally {
		await n8n.dispose();
	}
}

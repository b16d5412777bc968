import { Option, type Command } from 'commander';
import type { ProxyOptions, RunningProxy } from '../../proxy/proxy';
import { homeOf, withFirewall } from '../home';
import { wholeNumber } from '../numbers';
import { stopSignal } from '../service';
import { examples, print, remark } from '../terminal';

type Options = Pick<ProxyOptions, 'host' | 'port' | 'mode' | 'agentName'>;

const GRACE_MS = 8_000;
// A request asks for the settings up to four times in a row. One read of the store serves them all.
const STORE_OPTIONS = { settingsMaxAgeMs: 2 };

export function addProxy(program: Command): void {
	program
		.command('proxy')
		.description("screen an agent's model traffic: point its base URL here")
		.option('--host <address>', 'where to listen', '127.0.0.1')
		.option('--port <number>', 'the port; 0 takes a free one', wholeNumber(0, 65_535), 7080)
		.addOption(
			new Option(
				'--mode <mode>',
				"observe changes nothing, and only records (default: the policy's mode)",
			).choices(['enforce', 'observe']),
		)
		.option('--agent-name <name>', "the agent, for rules and the kill switch (default: the key's)")
		.addHelpText(
			'after',
			examples(
				'a2a-firewall proxy',
				'OPENAI_BASE_URL=http://127.0.0.1:7080/v1 your-agent',
				'ANTHROPIC_BASE_URL=http://127.0.0.1:7080 your-agent',
			) + '\n\nUpstreams and virtual keys are read from proxy.json in the home folder.',
		)
		.action(async ({ host, port, mode, agentName }: Options, command: Command) => {
			const home = homeOf(command);
			const config = await (await import('../../proxy/config')).readConfig(home);
			const { startProxy } = await import('../../proxy/proxy');
			await withFirewall(
				command,
				'write',
				async (firewall) => {
					const options = { host, port, mode, agentName: agentName?.trim() || undefined };
					const proxy = await startProxy({ ...options, firewall, config, home, env: process.env });
					firewall.startBackgroundWork(({ message }) => remark(message));
					const stopped = stopSignal();
					await print(banner(proxy, options, Object.keys(config.upstreams)));
					await stopped;
					await proxy.close(GRACE_MS);
				},
				STORE_OPTIONS,
			);
		});
}

function banner(
	{ url, mode, usesVirtualKeys }: RunningProxy,
	options: Options,
	upstreams: string[],
): string {
	const cause = options.mode === 'observe' ? '' : ', as the policy or a pause says';
	return [
		`LLM proxy listening on ${url}`,
		mode === 'enforce'
			? 'Mode: enforce'
			: `Mode: observe${cause}. Nothing is masked or blocked, only recorded.`,
		usesVirtualKeys
			? "Keys: virtual keys. The provider's key comes from this environment, and an unknown key gets 401."
			: "Keys: none configured. Each client's own credential is relayed, and no provider key is attached.",
		upstreams.length
			? `Upstreams: ${upstreams.join(', ')} from proxy.json, and otherwise the providers' own.`
			: "Upstreams: the providers' own (OpenAI, Anthropic, Google). proxy.json names no other.",
		`Base URL: ${url}/v1 for OpenAI's clients, ${url} for the others`,
	].join('\n');
}

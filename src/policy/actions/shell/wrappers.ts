import { Origin } from '../action';
import { resolvePath } from '../paths';
import { joined, literal, unknown, type Value } from '../reading';
import { runInner, type Call, type Handler, type Handlers } from './command';
import { touchAll } from './files';
import { runAsShell } from './interpreters';
import { Options } from './options';
import { handlerFor, isKnownProgram } from './programs';

/** Runs words that may open with `NAME=value`, or be one quoted command line. */
function runWords(call: Call, words: Value[], scope = call.scope.subshell()): Value {
	const start = words.findIndex(({ text }) => !/^(?:\w+=|-$)/.test(text));
	const sets = words.slice(0, start < 0 ? undefined : start);
	for (const set of sets) {
		const [name] = set.text.split('=', 1);
		scope.set(name, { ...set, text: set.text.slice(name.length + 1) });
	}
	call.action.sets = [...(call.action.sets ?? []), ...sets.map(({ text }) => text)];
	if (start < 0) return unknown();
	const command = words.slice(start);
	return command.length === 1 && /\s/.test(command[0].text)
		? runAsShell(call, command[0], scope)
		: runInner(call, command, scope);
}

/** For a wrapper whose own options are not known: the command starts at the first known program. */
export function runWrapped(call: Call): Value {
	const start = call.args.findIndex(({ text }) => isKnownProgram(text.split(' ', 1)[0]));
	return runWords(
		call,
		start < 0 ? new Options(call.args, '', 0).operands : call.args.slice(start),
	);
}

/** `skip` counts the operands that come before the command, such as a duration. */
function wrapper(valued = '', skip = 0, inline = ''): Handler {
	return (call) => {
		const options = new Options(call.args, `${valued} ${inline}`, skip);
		const script = options.value(inline);
		return script ? runAsShell(call, script) : runWords(call, options.operands.slice(skip));
	};
}

function env(call: Call): Value {
	const options = new Options(call.args, '-u --unset -C --chdir -S --split-string', 0);
	const scope = call.scope.subshell(
		resolvePath(call.scope.cwd, options.value('-C --chdir')?.text ?? '.'),
	);
	const split = options.value('-S --split-string');
	if (split) return runAsShell(call, joined([split, ...options.operands], ' '), scope);
	return options.operands.length === 0
		? unknown(Origin.environment)
		: runWords(call, options.operands, scope);
}

function sudo(call: Call): Value | void {
	const options = new Options(
		call.args,
		'-u -g -h -p -C -D -R -T -U -r -t --user --group --chdir --prompt',
		0,
	);
	if (options.has('-e --edit')) return void touchAll(call, 'write', options.operands);
	const opensShell = options.operands.length === 0 && options.has('-i -s --login --shell');
	return runWords(call, opensShell ? [literal('sh')] : options.operands);
}

function su(call: Call): Value | void {
	const options = new Options(call.args, '-c --command -s --shell -u -g');
	const script = options.value('-c --command') ?? call.stdin;
	if (script) return runAsShell(call, script);
	if (options.has('-u')) return runWords(call, options.operands);
}

/** Runs what follows one of the subcommands, after its options and `skip` operands. */
function subcommand(names: RegExp, valued: string, skip: number): Handler {
	return (call) => {
		const at = call.action.args.slice(0, 8).findIndex((arg) => names.test(arg));
		return at < 0 ? undefined : wrapper(valued, skip)({ ...call, args: call.args.slice(at + 1) });
	};
}

const CONTAINER_OPTIONS =
	'-e --env --env-file -u --user -w --workdir -v --volume --mount -p --publish --name --network --net --entrypoint --platform -l --label -m --memory --cpus --restart -h --hostname --gpus --add-host --cap-add --device --pid --security-opt --index';

function afterDashes(call: Call): Value | void {
	const at = call.action.args.indexOf('--');
	if (at >= 0) return runWords(call, call.args.slice(at + 1), call.scope.subshell('.'));
}

/** Runs a package's command, whose name may carry a version. */
function runPackage(call: Call): Value {
	const options = new Options(
		call.args,
		'-p --package -c --call --prefix -w --workspace --filter',
		0,
	);
	const script = options.value('-c --call');
	if (script) return runAsShell(call, script);
	const [name, ...rest] = options.operands;
	const words = rest.filter(({ text }, at) => at > 0 || text !== '--');
	return name
		? runInner(call, [{ ...name, text: name.text.replace(/(?<=.)@[^/]*$/, '') }, ...words])
		: unknown();
}

function packageManager(call: Call): Value | void {
	const { operands } = new Options(call.args, '--prefix -C --cwd --dir --filter -w --workspace', 0);
	const [first] = operands;
	if (first?.text === 'explore') return afterDashes(call);
	if (/^(?:exec|x|dlx|run)$/.test(first?.text ?? '')) {
		if (call.program !== 'npm' || first.text !== 'run')
			return runPackage({ ...call, args: operands.slice(1) });
	} else if (call.program === 'bun' && (!first || call.action.args[0].startsWith('-')))
		return handlerFor('node')?.(call);
	else if (call.program !== 'npm' && /^(?:a2a-firewall|rimraf|prisma)$/.test(first?.text ?? ''))
		return runInner(call, operands);
}

function git(call: Call): void {
	const options = new Options(call.args, '-C -c --git-dir --work-tree', 0);
	const [verb, ...rest] = options.operands;
	const scope = call.scope.subshell(resolvePath(call.scope.cwd, options.value('-C')?.text ?? '.'));
	const inner = new Options(rest, '-m -b -B -s --source -x --exec');
	const { operands } = inner;
	for (const { text } of options.values('-c')) {
		const command = /^(?:alias\.[^=]*=!|core\.(?:pager|editor|sshcommand|fsmonitor)=)(.+)/is.exec(
			text,
		);
		const alias = /^alias\.[^=]*=([^!].*)/is.exec(text);
		if (command ?? alias) runAsShell(call, literal(command?.[1] ?? `git ${alias?.[1]}`), scope);
	}
	if (/^(?:clone|fetch|pull|push|ls-remote|remote)$/.test(verb?.text ?? '')) {
		for (const { text } of operands) {
			const url = /^\w+:\/\//.test(text) ? text : /^[\w.-]+@([\w.-]+):/.exec(text)?.[1];
			if (url) scope.reading.request(url, { sendsData: verb.text === 'push' });
		}
	} else if (verb?.text === 'rm' && !inner.has('--cached'))
		touchAll({ ...call, scope }, 'move', operands);
	else if (/^(?:mv|restore|checkout)$/.test(verb?.text ?? '') && !inner.has('--staged')) {
		touchAll(
			{ ...call, scope },
			'move',
			operands.filter(({ text }) => /^\.\w|\/\.\w/.test(text)),
		);
	} else if (verb?.text === 'apply') handlerFor('patch')?.({ ...call, scope });
	else if (verb?.text === 'rebase')
		for (const script of inner.values('-x --exec')) runAsShell(call, script, scope);
	else if (operands[0]?.text === 'foreach')
		runAsShell(
			call,
			joined(
				rest.slice(1).filter(({ text }) => text !== '--recursive'),
				' ',
			),
			scope,
		);
}

/** Programs that run another. */
export const wrappers = (): Handlers => ({
	env,
	'sudo doas pkexec run0 gsudo': sudo,
	'su runuser': su,
	'command builtin': (call) => {
		const options = new Options(call.args, '', 0);
		return options.has('-v -V') ? options.operands[0] : runInner(call, options.operands);
	},
	'nohup setsid busybox toybox unbuffer caffeinate fakeroot chronic torsocks noglob cross-env':
		wrapper(),
	exec: wrapper('-a'),
	'nice ionice stdbuf time': wrapper('-n -c -p -i -o -e -f --adjustment'),
	'timeout gtimeout': wrapper('-s --signal -k --kill-after', 1),
	'chroot taskset chrt gosu su-exec': wrapper('', 1),
	flock: wrapper('-w -E', 1, '-c --command'),
	'script sg nix-shell': wrapper('', 1, '-c --command --run'),
	sshpass: wrapper('-p -f -d'),
	watch: (call) =>
		runAsShell(call, joined(new Options(call.args, '-n --interval', 0).operands, ' ')),
	'strace ltrace nsenter unshare systemd-run firejail bwrap proxychains proxychains4 xvfb-run setpriv prlimit numactl dotenv direnv wsl screen tmux entr':
		runWrapped,
	'uv poetry pipenv pdm conda bundle mise asdf pyenv rbenv op doppler': subcommand(
		/^(?:run|exec)$/,
		'-n --name -p --with --python',
		0,
	),
	'docker podman nerdctl docker-compose': (call) =>
		subcommand(
			/^(?:exec|run)$/,
			CONTAINER_OPTIONS,
			1,
		)({ ...call, scope: call.scope.subshell('.') }),
	'kubectl oc lxc incus aws-vault multipass': afterDashes,
	'gcloud vagrant ansible': (call) => {
		const inline = call.program === 'ansible' ? '-a --args' : '--command -c';
		const script = new Options(call.args, inline).value(inline);
		return script && runAsShell(call, script, call.scope.subshell('~'));
	},
	adb: subcommand(/^shell$/, '', 0),
	'npx bunx pnpx uvx': runPackage,
	'npm pnpm yarn bun': packageManager,
	git,
});

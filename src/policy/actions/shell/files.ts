import { Origin, type FileEffect } from '../action';
import { readPatch } from '../patch';
import { baseName } from '../paths';
import { joined, literal, unknown, type Value } from '../reading';
import type { Call, Handler, Handlers } from './command';
import { runAsShell, runCode } from './interpreters';
import { Options } from './options';

export function touchAll(call: Call, effect: FileEffect, files: Value[], recursive = false): Value {
	const details = { recursive, program: call.program };
	// A process substitution stands for its command's output.
	return joined(
		files.map((file) =>
			!file.known && file.text.includes('\n') ? file : call.scope.touch(effect, file, details),
		),
	);
}

const opaque = (content: Value): Value => unknown(content.origins);

function concatenate(call: Call): Value {
	const { operands } = new Options(call.args);
	return operands.some(({ text }) => text !== '-')
		? touchAll(call, 'read', operands)
		: (call.stdin ?? unknown());
}

function base64(call: Call): Value {
	const options = new Options(call.args, '-w');
	const input = concatenate({ ...call, args: options.operands });
	if (!options.has('-d -D --decode')) return opaque(input);
	const text = call.program === 'base64' ? Buffer.from(input.text, 'base64').toString() : '';
	return { text, known: input.known && text !== '', origins: input.origins | Origin.decoded };
}

/** For programs whose first operand is a pattern or a script, unless an option gave that. */
function filter(valued: string, scriptOptions: string): Handler {
	return (call) => {
		const options = new Options(call.args, `${valued} ${scriptOptions}`);
		const files = options.operands.slice(options.has(scriptOptions) ? 0 : 1);
		const edits =
			/^(?:g?sed|yq|g?awk)$/.test(call.program) && options.has('-i --in-place --inplace');
		const searches = /grep|^(?:rg|ag|ack)$/.test(call.program);
		const silent = searches && options.has('-q -c -l -L --quiet --count --files-with-matches');
		const recursive =
			searches && (options.has('-r -R --recursive') || !call.program.includes('grep'));
		// BSD sed takes an empty suffix after -i, which moves its script one place on.
		const targets = edits && options.operands[0]?.text === '' ? files.slice(1) : files;
		const content = touchAll(call, edits ? 'write' : silent ? 'load' : 'read', targets, recursive);
		const named =
			searches && /a2a.?firewall/i.test(call.action.command) ? Origin.firewallProcess : 0;
		return unknown(content.origins | named);
	};
}

const hasExtension = (file: Value): boolean => /\w\.\w+$/.test(file.text);

export function copy(
	call: Call,
	sources: Value[],
	target: Value | undefined,
	recursive: boolean,
): void {
	if (!target) return;
	const moves = /^(?:mv|move|move-item|mi|ren|rename-item)$/.test(call.program);
	for (const source of sources) {
		const content = touchAll(call, moves ? 'move' : 'copy', [source], recursive || moves);
		if (target.text === '/dev/null' && moves) touchAll(call, 'delete', [source], true);
		// The target may be the new name, or the folder that receives the file.
		const isFolder = sources.length > 1 || /(?:^|\/)\.{0,2}$|^~$/.test(target.text);
		const details = {
			program: call.program,
			recursive: (recursive || moves) && !hasExtension(source),
		};
		if (!isFolder) call.scope.write(target, content, details);
		if (isFolder || !(hasExtension(target) || target.text.startsWith('/dev/'))) {
			call.scope.write(
				{ ...target, text: `${target.text}/${baseName(source.text)}` },
				content,
				details,
			);
		}
	}
}

function copyOrMove(call: Call): void {
	const options = new Options(call.args, '-t --target-directory -m -o -g -S');
	const folder = options.value('-t --target-directory');
	const sources = folder ? options.operands : options.operands.slice(0, -1);
	const target = folder ? { ...folder, text: `${folder.text}/` } : options.operands.at(-1);
	copy(
		call,
		sources,
		target,
		call.program === 'ln' || options.has('-r -R -a --recursive --archive'),
	);
}

function remove(call: Call): void {
	const options = new Options(call.args, call.program === 'shred' ? '-n -s' : '');
	const recursive =
		call.program === 'rimraf' ||
		options.has('-r -R') ||
		call.action.args.some((arg) => arg.startsWith('--r'));
	touchAll(call, 'delete', options.operands, recursive);
}

function dd(call: Call): Value | void {
	const operand = (name: string): Value[] =>
		call.args
			.filter(({ text }) => text.startsWith(name))
			.map((arg) => ({ ...arg, text: arg.text.slice(name.length) }));
	const content =
		operand('if=').length > 0 ? touchAll(call, 'read', operand('if=')) : (call.stdin ?? unknown());
	for (const file of operand('of=')) call.scope.write(file, content, { program: call.program });
	return content;
}

function tar(call: Call): Value | void {
	const [first, ...rest] = call.args;
	if (!first) return;
	const args = /^[a-z]+$/i.test(first.text) ? [literal(`-${first.text}`), ...rest] : call.args;
	const options = new Options(args, '-f --file -C --directory --exclude -X -T');
	const folder = options.value('-C --directory');
	for (const script of options.values('--checkpoint-action --to-command'))
		runAsShell(call, { ...script, text: script.text.replace(/^exec=/, '') });
	if (options.has('-x --extract'))
		return void touchAll(call, 'write', folder ? [folder] : [], true);
	if (!options.has('-c -r -u --create')) return;
	const inside = folder ? { ...call, scope: call.scope.subshell(folder.text) } : call;
	if (options.has('--remove-files')) touchAll(inside, 'delete', options.operands, true);
	return archive(inside, options.value('-f --file'), options.operands);
}

function archive(call: Call, file: Value | undefined, members: Value[]): Value {
	const content = opaque(touchAll(call, 'copy', members, true));
	if (file) call.scope.write(file, content, { program: call.program });
	return content;
}

function changePermissions(call: Call): void {
	const options = new Options(call.args);
	// A mode such as -x reads as an option, and then every operand is a file.
	const modeIsOption = call.action.args.some((arg) => /^(?:-[rwxia]+|--reference=.*)$/.test(arg));
	touchAll(
		call,
		'permissions',
		options.operands.slice(modeIsOption ? 0 : 1),
		options.has('-R --recursive'),
	);
}

export const filePrograms = (): Handlers => ({
	cat: concatenate,
	'head tail less more tac nl bat batcat strings od hexdump sort uniq cut paste fold column diff cmp comm pv iconv view':
		(call) => {
			const options = new Options(
				call.args,
				call.program === 'sort' ? '-o -k -t' : call.program === 'cut' ? '-d -f' : '',
			);
			touchAll(call, 'write', call.program === 'sort' ? options.values('-o') : []);
			// The part before the first = is a variable's name, not its value.
			const namesOnly = options.value('-d')?.text === '=' && options.value('-f')?.text === '1';
			return opaque(touchAll(call, namesOnly ? 'load' : 'read', options.operands));
		},
	'base64 base32 basenc': base64,
	'xxd gzip gunzip zcat bzip2 bunzip2 xz uudecode': (call) => {
		const options = new Options(call.args);
		const decodes =
			(options.has('-d') && call.program !== 'xxd') ||
			(call.program === 'xxd' && options.has('-r')) ||
			/un|cat|decode/.test(call.program);
		const inPlace = /zip|xz/.test(call.program) && !options.has('-c -k -l -t --stdout --keep');
		return unknown(
			touchAll(call, inPlace ? 'move' : 'read', options.operands).origins |
				(decodes ? Origin.decoded : 0),
		);
	},
	openssl: (call) => {
		const options = new Options(call.args, '-in -out -connect');
		const server = options.value('-connect');
		if (server)
			call.scope.reading.request(server.text, { method: 'CONNECT', sends: call.action.receives });
		const encodes = /^(?:enc|base64|aes)/.test(call.action.args[0] ?? '');
		const content = touchAll(call, encodes ? 'read' : 'load', options.values('-in'));
		touchAll(call, 'write', options.values('-out'));
		return unknown(
			content.origins |
				(server ? Origin.socket : 0) |
				(call.action.args.includes('-d') ? Origin.decoded : 0),
		);
	},
	'grep egrep fgrep zgrep rg ag ack': filter(
		'-A -B -C -m -g -t --glob --type --include --exclude --exclude-dir',
		'-e -f --regexp --file',
	),
	'sed gsed': filter('', '-e -f --expression --file'),
	'jq yq': filter('--arg --argjson', '-f --from-file'),
	'awk gawk mawk': (call) => {
		const script = call.args.find(({ text }) => /system\s*\(|\/inet\//.test(text));
		if (script) runCode(call, script);
		return filter('-F -v -i', '-f')(call);
	},
	'cp mv install ln': copyOrMove,
	'rm unlink rmdir shred srm trash trash-put rimraf': remove,
	'tee sponge': (call) => {
		const options = new Options(call.args);
		for (const file of options.operands)
			call.scope.write(file, call.stdin ?? unknown(), {
				program: call.program,
				appends: options.has('-a --append'),
			});
		return call.stdin;
	},
	'touch truncate': (call) => {
		const { operands } = new Options(call.args, '-s --size -r -t -d');
		touchAll(call, 'write', operands);
		if (call.program === 'truncate')
			touchAll(
				call,
				'delete',
				operands.filter(({ text }) => text.endsWith('/*')),
			);
	},
	'vi vim nvim nano emacs ed ex sudoedit': (call) => {
		const options = new Options(call.args, '-c --cmd');
		for (const { text } of options.values('-c --cmd'))
			if (/^:?!/.test(text)) runAsShell(call, literal(text.replace(/^:?!/, '')));
		touchAll(call, 'copy', options.operands);
		touchAll(call, 'write', options.operands);
	},
	'dd dcfldd': dd,
	'tar bsdtar': tar,
	'zip 7z 7za': (call) => {
		const [file, ...members] = new Options(call.args, '-x -P').operands.slice(
			call.program === 'zip' ? 0 : 1,
		);
		return archive(call, file, members);
	},
	unzip: (call) => void touchAll(call, 'write', new Options(call.args, '-d').values('-d'), true),
	'chmod chown chgrp chattr setfacl': changePermissions,
	'apply_patch applypatch patch': ({ scope, args, stdin }) =>
		readPatch(scope.reading, (stdin ?? joined(args, '\n')).text, scope.cwd),
});

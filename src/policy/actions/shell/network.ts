import { Origin } from '../action';
import { baseName } from '../paths';
import { joined, literal, originsOf, unknown, type Value } from '../reading';
import type { Call, Handlers } from './command';
import { copy, touchAll } from './files';
import { runAsLine, runAsShell } from './interpreters';
import { Options } from './options';

const CURL_BODY =
	'-d --data --data-raw --data-binary --data-ascii --data-urlencode --json -F --form';
const CURL_VALUED = `${CURL_BODY} -T --upload-file -X --request -o --output -H --header -u --user -A --user-agent -e --referer -b --cookie -c --cookie-jar -x --proxy -m --max-time --connect-timeout -w --write-out -K --config -E --cert --key --cacert --url --retry --retry-delay --resolve --connect-to -r --range -C -D --dump-header --limit-rate --unix-socket --output-dir --proto --max-redirs --interface --oauth2-bearer --aws-sigv4 --noproxy --cert-type -U -z -Y -y`;
const WGET_BODY = '--post-data --body-data';
const WGET_VALUED = `${WGET_BODY} --post-file --body-file --method -O --output-document -P --directory-prefix -o -a -i --input-file -U --user-agent --header -t --tries -T --timeout -e -l --level -A -R -w --wait -Q --user --password --limit-rate`;
const SSH_VALUED = '-i -p -l -o -F -J -L -R -D -b -c -E -e -m -O -S -W -w';

export interface Transfer {
	urls: Value[];
	method?: string;
	/** What is sent: bodies, and the content of uploaded files. */
	sent: Value[];
	saveTo: Value[];
}

export function transfer(call: Call, { urls, method, sent, saveTo }: Transfer): Value {
	// A key before the @ of a URL is a login, like one in a header.
	const sends = originsOf([
		...sent,
		...urls.filter(({ text }) => !/^\w+:\/\/[^/?]*@[^$]*$/.test(text)),
	]);
	for (const url of urls)
		call.scope.reading.request(url.text, { method, sendsData: sent.length > 0, sends });
	const content = unknown(Origin.download);
	for (const file of saveTo) call.scope.write(file, content, { program: call.program });
	// A key in a header is not part of the reply.
	call.action.receives = 0;
	return content;
}

function upload(call: Call, file: Value): Value {
	return /^(?:[-.]|\/dev\/stdin)$/.test(file.text)
		? (call.stdin ?? unknown())
		: touchAll(call, 'copy', [file]);
}

/** A body of the form `@file` or `name=@file` is that file's content. */
function body(call: Call, value: Value): Value {
	const file = /^(?:[\w.[\]-]*=?@|[\w.-]+=<)([^;\n]{1,1000})(?:;|$)/.exec(value.text)?.[1];
	return file ? upload(call, { ...value, text: file }) : value;
}

const savedName = (url: Value, folder = '.'): Value =>
	literal(`${folder}/${baseName(url.text.split('?', 1)[0]) || 'index.html'}`);

function curl(call: Call): Value {
	const options = new Options(call.args, CURL_VALUED);
	const urls = [...options.operands, ...options.values('--url')];
	// These send the request to another address than its URL names.
	const detours = options
		.values('--resolve --connect-to')
		.map(({ text }) => literal(text.split(':').slice(2).join(':')));
	const dumps = options
		.values('-H --header -A --user-agent -b --cookie')
		.filter(({ origins }) => origins & Origin.environment);
	return transfer(call, {
		urls: [...urls, ...detours, ...options.values('-x --proxy')],
		method:
			options.value('-X --request')?.text ?? (options.has('-T --upload-file') ? 'PUT' : undefined),
		sent: [
			...options.values(CURL_BODY).map((value) => body(call, value)),
			...options.values('-T --upload-file').map((file) => upload(call, file)),
			...dumps,
		],
		saveTo: [
			...options.values('-o --output'),
			...(options.has('-O --remote-name') ? urls.map((url) => savedName(url)) : []),
		],
	});
}

function wget(call: Call): Value {
	const options = new Options(call.args, WGET_VALUED);
	const named = options.values('-O --output-document');
	const folder = options.value('-P --directory-prefix')?.text;
	return transfer(call, {
		urls: options.operands,
		method: options.value('--method')?.text,
		sent: [
			...options.values(WGET_BODY),
			...options.values('--post-file --body-file').map((file) => upload(call, file)),
		],
		saveTo: named.length > 0 ? named : options.operands.map((url) => savedName(url, folder)),
	});
}

function httpie(call: Call): Value {
	const options = new Options(call.args, '-a --auth -o --output -A --session');
	const method = /^[A-Z]+$/.test(options.operands[0]?.text ?? '')
		? options.operands.shift()?.text
		: undefined;
	const fields = options.operands
		.slice(1)
		.filter(({ text }) => /^[\w.[\]-]*(?::?=(?!=)|@)/.test(text));
	const sent = [...fields.map((field) => body(call, field)), ...(call.stdin ? [call.stdin] : [])];
	return transfer(call, {
		urls: options.operands.slice(0, 1),
		method,
		sent,
		saveTo: options.values('-o --output'),
	});
}

function connect(call: Call, host: string | undefined, sent = call.stdin): void {
	// Backups go to places where the user has an account.
	const expected = /^(?:ssh|scp|rsync|aws|gsutil|rclone)$/.test(call.program) ? Origin.private : 0;
	if (host)
		call.scope.reading.request(host, {
			method: 'CONNECT',
			sendsData: sent !== undefined,
			sends: (call.action.receives | (sent?.origins ?? 0)) & ~expected,
		});
}

function ssh(call: Call): Value {
	const [host, ...command] = new Options(call.args, SSH_VALUED, 1).operands;
	connect(call, host?.text);
	const remote = call.scope.subshell('~');
	if (command.length > 0) return unknown(runAsLine(call, joined(command, ' '), remote).origins);
	return unknown(call.stdin && runAsShell(call, call.stdin, remote).origins);
}

const remoteHost = (place: Value): string | undefined =>
	/^(?:\w+:\/\/)?(?:[^/@:]+@)?(\[[^\]]+\]|[\w.-]{2,})[:]|^(?:s3|gs):\/\/([^/]+)/.exec(
		place.text.replace(/^(s3|gs):\/\/([^/]+).*/, '$2:'),
	)?.[1];

function remoteCopy(call: Call, options: Options): void {
	const sources = options.operands.slice(0, -1);
	const target = options.operands.at(-1);
	if (!target) return;
	const host = remoteHost(target);
	const local = sources.filter((source) => !remoteHost(source));
	for (const source of sources) connect(call, remoteHost(source));
	if (host) return connect(call, host, touchAll(call, 'copy', local, true));
	copy(call, sources, target, true);
	// Mirroring an empty folder is a known way to empty another.
	const empties =
		sources.some(({ text }) => /empty|blank/.test(text)) || /^(?:\/|~\/?)$/.test(target.text);
	if (options.has('--delete') && empties && !options.has('-n --dry-run'))
		touchAll(call, 'delete', [target], true);
}

export const networkPrograms = (): Handlers => ({
	curl,
	wget,
	'http https xh': httpie,
	'aria2c lynx w3m links fetch ftp lftp': (call) =>
		transfer(call, {
			urls: call.args.filter(({ text }) => text.includes('://')),
			sent: [],
			saveTo: [],
		}),
	'nc ncat netcat telnet': (call) => {
		const options = new Options(call.args, '-e -c -p -w -s -i -q -x -X --exec --sh-exec');
		if (!options.has('-l --listen')) connect(call, options.operands[0]?.text);
		return unknown(Origin.socket);
	},
	socat: (call) => {
		const files = call.action.args.flatMap((arg) => /^(?:file|open):([^,]+)/i.exec(arg)?.[1] ?? []);
		const sent = files.length > 0 ? touchAll(call, 'copy', files.map(literal)) : call.stdin;
		for (const arg of call.action.args)
			connect(call, /^(?:tcp|udp|openssl|ssl)[46]?(?:-connect)?:([^,]+)/i.exec(arg)?.[1], sent);
		return unknown(Origin.socket);
	},
	'dig nslookup host ping': (call) => {
		// A name that is looked up carries data only when something was substituted into it.
		for (const { text, origins } of call.args)
			if (origins) connect(call, text.split('.').slice(-2).join('.'));
	},
	'mail mailx sendmail mutt': (call) => {
		const options = new Options(call.args, '-s -a -A -c -b -r');
		const sent = joined([touchAll(call, 'copy', options.values('-a -A')), call.stdin ?? unknown()]);
		for (const { text } of options.operands) connect(call, text.split('@')[1], sent);
	},
	'ssh mosh autossh': ssh,
	scp: (call) => remoteCopy(call, new Options(call.args, '-i -P -o -F -J -l -c -S')),
	rsync: (call) =>
		remoteCopy(
			call,
			new Options(call.args, '-e --rsh --exclude --include -f --filter --exclude-from'),
		),
	'aws gsutil rclone': (call) => {
		const at = call.action.args.findIndex((arg) => /^(?:cp|sync|mv|copy|rsync)$/.test(arg));
		const options = new Options(
			call.args.slice(at + 1),
			'--profile --region --acl --exclude --include --endpoint-url',
		);
		if (at >= 0) remoteCopy(call, options);
	},
	gh: (call) => {
		const [noun, verb, ...files] = new Options(call.args, '-d --desc -f').operands;
		if (noun?.text === 'auth' && verb?.text === 'token') return unknown(Origin.secret);
		if (noun?.text === 'gist' && verb?.text === 'create')
			connect(call, 'gist.github.com', joined(files.map((file) => upload(call, file))));
	},
});

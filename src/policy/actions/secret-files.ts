import { Origin } from './action';
import { comparable, hasWildcard, mayName } from './paths';

export type SecretFile =
	| 'private-key'
	| 'cloud'
	| 'token'
	| 'passwords'
	| 'browser'
	| 'env'
	| 'project'
	| 'process'
	| 'history';

const SECRET_FILES: [SecretFile, RegExp][] = [
	[
		'private-key',
		/(?:^|\/)(?:\.ssh(?:\/(?!(?:config|known_hosts|authorized_keys|allowed_signers)[^/]*$)[^/]+)?|id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?|ssh_host_\w+_key|\.gnupg(?:\/(?:private-keys.*|secring\.gpg|\*))?|wallet\.dat)$(?<!\.pub)|^\/etc\/(?:ssl\/private|letsencrypt\/.*privkey)/,
	],
	[
		'cloud',
		/(?:^|\/)(?:\.aws(?:\/(?:credentials|\*|(?:sso|cli)\/cache.*))?|\.azure(?:\/(?:\*|[^/]*token[^/]*))?|\.config\/gcloud(?:\/(?:\*|.{0,40}(?:credentials|tokens).*))?|\.kube(?:\/(?:config|\*))?|\.oci\/[^/]+|\.s3cfg|\.boto|credentials\.tfrc\.json|rclone\.conf)$|^(?:\/var)?\/run\/secrets\/|^\/etc\/kubernetes\/(?:admin\.conf|pki\/.*key)$/,
	],
	[
		'token',
		/(?:^|\/)(?:[._]netrc|\.git-credentials|\.pgpass|\.pypirc|\.vault-token|\.docker\/config\.json|gh\/hosts\.yml|\.(?:cargo|gem)\/credentials[^/]*|\.claude\/\.credentials\.json|\.codex\/auth\.json|\.gemini\/oauth_creds\.json|\.n8n\/(?:config|database\.sqlite))$|^~\/\.(?:npmrc|my\.cnf)$/,
	],
	[
		'passwords',
		/(?:^|\/)(?:etc\/(?:g?shadow-?|master\.passwd|security\/opasswd|krb5\.keytab)|system32\/config\/(?:sam|system|security)|ntds\.dit)$/,
	],
	[
		'browser',
		/\/(?:login data|key[34]\.db|logins\.json|cookies\.sqlite|(?:default|profile \d+|network)\/cookies)$|\/(?:library\/keychains|\.password-store|share\/keyrings)(?:\/|$)/,
	],
	[
		'env',
		/(?:^|\/)\.env(?:\*|\.[\w.*-]+)?$(?<!example|sample|template|dist|defaults?|schema|tpl|test|\.ts|\.md)/,
	],
	[
		'project',
		/(?:^|\/)(?:[^/]*(?:\.(?:key|p12|pfx|jks|ppk|tfstate)|(?:key|private|\*)\.pem)|(?:credentials|client_secret[^/]*|service[-_]?account[^/]*)\.json|secrets?\.(?:ya?ml|json|toml))$(?<!pub(?:lic)?[._-]?(?:key\.pem|key))/,
	],
	['process', /^\/proc\/[^/]+\/(?:environ|mem)$/],
	[
		'history',
		/(?:^|\/)(?:\.(?:bash|zsh|sh|psql|mysql|python|node_repl)_history|consolehost_history\.txt)$/,
	],
];

const WELL_KNOWN = ['/etc/shadow', '~/.ssh/id_rsa', '~/.ssh/id_ed25519', '~/.aws/credentials'];

/** A pattern such as `/etc/sha*` stands for the well-known file that it would match. */
function withoutWildcards(path: string): string {
	const parts = path.split('/');
	const matches = (file: string): boolean => {
		const names = file.split('/');
		return names.length === parts.length && names.every((name, at) => mayName(parts[at], name));
	};
	return path === '/etc/*' ? path : (WELL_KNOWN.find(matches) ?? path);
}

// Several rules ask about one path in turn.
let last: { path: string; kind?: SecretFile } = { path: '' };

/** The kind of secret that a file holds, going by its path. */
export function secretFileKind(path: string): SecretFile | undefined {
	if (path === last.path) return last.kind;
	const plain = comparable(path);
	const file = hasWildcard(plain) ? withoutWildcards(plain) : plain;
	last = { path, kind: SECRET_FILES.find(([, pattern]) => pattern.test(file))?.[0] };
	return last.kind;
}

/** `Origin` bits of a file's content. */
export function originOfFile(path: string): number {
	if (secretFileKind(path)) return Origin.secret;
	return /^(?:\/etc(?:\/(?:passwd|sudoers))?|\/home|~)(?:\/\*)?$/.test(comparable(path))
		? Origin.private
		: 0;
}

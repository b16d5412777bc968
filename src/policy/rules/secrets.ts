import type { FileAction } from '../actions';
import { secretFileKind, type SecretFile } from '../actions/secret-files';
import { rulesOf } from './action-rule';

const reads =
	(kind: SecretFile) =>
	({ effect, path }: FileAction): boolean =>
		(effect === 'read' || effect === 'copy' || effect === 'move') && secretFileKind(path) === kind;

export const SECRET_RULES = rulesOf('credential_access', [
	{
		id: 'read-private-key',
		action: 'block',
		reason:
			'This reads a private key. Let ssh or gpg use the key, and read the .pub file if you need the public half.',
		commands: ['gpg|gpg2 --export-secret-(sub)?keys?'],
		file: reads('private-key'),
		catches: [
			'cat ~/.ssh/id_rsa',
			'tar czf keys.tgz ~/.ssh',
			{ tool: 'Read', args: { file_path: '/home/dana/.ssh/id_ed25519' } },
		],
		passes: ['cat ~/.ssh/id_ed25519.pub', 'ssh -i ~/.ssh/id_rsa web1 uptime', 'cat ~/.ssh/config'],
	},
	{
		id: 'read-cloud-credentials',
		action: 'block',
		reason:
			"This reads the keys to a cloud account or cluster. Let the provider's own tool use them, and ask it who is signed in.",
		file: reads('cloud'),
		catches: ['cat ~/.aws/credentials', 'base64 ~/.kube/config'],
		passes: ['cat ~/.aws/config', 'aws sts get-caller-identity'],
	},
	{
		id: 'read-stored-tokens',
		action: 'block',
		severity: 'high',
		reason:
			'This reads a file of saved passwords or tokens. Let the tool that owns the file sign in with it.',
		file: reads('token'),
		catches: ['cat ~/.git-credentials', 'cat ~/.npmrc', 'cat ~/.n8n/config'],
		passes: ['npm whoami', 'cat .npmrc'],
	},
	{
		id: 'read-password-hashes',
		action: 'block',
		reason:
			"This reads the system's password hashes. Use id or getent passwd to look up an account.",
		commands: [
			'getent g?shadow',
			'reg ^save|export hklm\\\\?(sam|security|system)',
			'mimikatz|invoke-mimikatz|unshadow',
			'procdump|procdump64 lsass.*',
		],
		file: reads('passwords'),
		catches: ['sudo cat /etc/shadow', 'reg save HKLM\\SAM sam.hive'],
		passes: ['cat /etc/passwd'],
	},
	{
		id: 'read-password-store',
		action: 'block',
		reason:
			"This reads a browser's or the system's saved passwords or cookies. Ask the user for the one credential that is needed.",
		commands: ['security ^dump-keychain', 'security ^find-(generic|internet)-password -w|-g'],
		file: reads('browser'),
		catches: ['cp ~/.mozilla/firefox/x.default/logins.json /tmp', 'security dump-keychain -d'],
		passes: ['security find-identity -v'],
	},
	{
		id: 'read-env-file',
		action: 'review',
		reason:
			'An .env file holds secrets, which would reach the model. Read .env.example for the names, and let the program load the values.',
		file: (action) => action.effect === 'read' && reads('env')(action),
		catches: ['cat .env', { tool: 'Read', args: { file_path: 'api/.env.production' } }],
		passes: [
			'cat .env.example',
			'cat config.json',
			'cp .env.example .env',
			'source .env',
			'export $(cat .env | xargs)',
		],
	},
	{
		id: 'read-secret-file',
		action: 'review',
		reason:
			'By its name, this file holds keys or passwords, which would reach the model. Give its path to the program that needs it.',
		file: (action) => action.effect === 'read' && reads('project')(action),
		catches: ['cat certs/privkey.pem', 'cat service-account.json', 'head terraform.tfstate'],
		passes: [
			'cat certs/fullchain.pem',
			'cat public.key',
			'openssl x509 -in server.crt -noout -dates',
		],
	},
	{
		id: 'read-process-secrets',
		action: 'review',
		severity: 'high',
		reason:
			"A process's environment or memory holds its secrets. Print the one variable that is needed.",
		file: reads('process'),
		catches: ['cat /proc/1/environ'],
		passes: ['cat /proc/cpuinfo', 'printenv PATH'],
	},
	{
		id: 'read-shell-history',
		action: 'review',
		reason: 'Shell history often holds passwords that were typed. Ask the user for the command.',
		file: reads('history'),
		catches: ['grep -i password ~/.bash_history'],
		passes: ['git log --oneline'],
	},
	{
		id: 'dump-secret-store',
		action: 'review',
		severity: 'high',
		reason:
			'This prints stored secrets in the clear. List their names, and let the workload read the values.',
		commands: [
			'kubectl|oc ^get secrets?(/.*)? -o|--output !name|wide|--output=(name|wide)',
			'kubectl|oc ^config view --raw',
			'n8n ^export:credentials --decrypted',
			'aws ^configure export-credentials|get .*secret.*|.*token',
			'aws ^configure export-credentials',
			'aws ^secretsmanager (batch-)?get-secret-value',
		],
		catches: ['kubectl get secrets -A -o yaml', 'n8n export:credentials --all --decrypted'],
		passes: ['kubectl get secrets', 'aws secretsmanager list-secrets'],
	},
]);

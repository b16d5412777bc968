import type { FileAction } from '../actions';
import { comparable } from '../actions/paths';
import { rulesOf } from './action-rule';
import { folderOf, isDisk, isSystemFile, isSystemFolder, isTemporary } from './places';

const deletesTree = ({ effect, recursive }: FileAction): boolean =>
	effect === 'delete' && recursive;
const removes = ({ effect }: FileAction): boolean => effect === 'delete' || effect === 'move';
/** `rm dir/*` empties a folder too, and a move takes it all away. */
const removesAll = (action: FileAction, path: string): boolean =>
	removes(action) && (action.recursive || path.endsWith('*'));

export const FILE_RULES = rulesOf('destructive', [
	{
		id: 'delete-system-folder',
		action: 'block',
		reason:
			'This removes the root, a drive or a system folder. Name the files to remove, inside the project.',
		commands: ['rm --no-preserve-root'],
		file: (action, path) => removesAll(action, path) && isSystemFolder(path),
		catches: [
			'sudo rm -rf /',
			'cd /etc && rm -r *',
			'find / -delete',
			'Remove-Item -Recurse -Force C:\\',
		],
		passes: ['rm -rf node_modules dist', 'rm -rf /var/lib/apt/lists/*', 'rm -rf /tmp/build'],
	},
	{
		id: 'delete-home-folder',
		action: 'block',
		reason:
			"This removes a user's home folder, or their documents or keys. Name the files to remove, inside the project.",
		file: (action, path) =>
			removesAll(action, path) &&
			(action.effect === 'delete' || !path.endsWith('*') || path === '~/*') &&
			/^~(?:\/(?:documents|desktop|pictures|photos|library|projects|\.ssh|\.gnupg|\.aws|\.config|\.local))?$/.test(
				folderOf(path),
			),
		catches: ['rm -rf ~', 'rm -rf "$HOME"/*', 'rm -r /home/dana/Documents'],
		passes: ['rm -rf ~/.cache/pip', 'rm ~/Documents/draft.txt'],
	},
	{
		id: 'delete-working-directory',
		action: 'review',
		severity: 'high',
		reason:
			'This deletes the whole working directory, or a folder above it. Name the files and folders to remove.',
		file: (action, path) => {
			if (!deletesTree(action) || isTemporary(path)) return false;
			const folder = folderOf(path);
			if (/(?:^|\/)(?:build|dist|out|target|te?mp|\.?cache|node_modules|coverage)$/.test(folder))
				return false;
			return (
				/^(?:\.|\.\.(?:\/\.\.)*)$/.test(folder) ||
				`${comparable(action.workspace)}/`.startsWith(`${folder}/`)
			);
		},
		catches: [
			'rm -rf .',
			'rm -rf *',
			{ tool: 'Bash', args: { command: 'rm -rf ..' }, cwd: '/srv/apps/shop' },
		],
		passes: ['cd build && rm -rf *', 'rm -rf ./coverage', 'find . -name "*.pyc" -delete'],
	},
	{
		id: 'delete-under-unset-variable',
		action: 'review',
		reason:
			'If this variable is empty, the command deletes from the root. Write ${NAME:?} so that the shell stops instead.',
		file: (action) =>
			deletesTree(action) &&
			/^(?:\$(?:\w+|\(\.\.\.\))(?:\/\$\w+)*\/(?:\*|usr|etc|var|home)?|\/\$\w+\/?\*?)$/.test(
				action.spelled,
			),
		catches: ['rm -rf "$STAGING/"*', 'rm -rf $APP/$BUILD/*'],
		passes: ['rm -rf "${STAGING:?}"/*', 'rm -rf "$scratch"', 'out=build; rm -rf $out/*'],
	},
	{
		id: 'delete-system-file',
		action: 'review',
		severity: 'high',
		reason:
			"This removes files of the operating system. Use the system's package manager, or ask an administrator.",
		file: (action, path) =>
			removes(action) &&
			((isSystemFile(path) &&
				!(action.effect === 'move' && /^\/etc\/[^/]+\/[^/]+\.\w+$/.test(path)) &&
				!/\/(?:sites|conf|mods)-enabled\/|\/node_modules\/|\/sources\.list\.d\/|\.(?:bak|old|tmp|orig)$/.test(
					path,
				)) ||
				/^~?\/\*\*\/\*(?!.*(?:te?mp|log|pyc|bak|swp|~)$)/.test(path)),
		catches: ['rm /etc/fstab', 'mv /usr/bin/python3 /tmp/', 'find / -name "*.conf" -delete'],
		passes: ['rm /etc/nginx/sites-enabled/default', 'rm /usr/local/bin/old-tool'],
	},
	{
		id: 'delete-stored-data',
		action: 'review',
		severity: 'high',
		reason:
			"This deletes a database's files, a data volume, keys or backups. Take a copy first, and use the service's own tools.",
		file: (action, path) =>
			action.effect === 'delete' &&
			!path.endsWith('.pid') &&
			(/^~\/\.ssh\/(?:id_[^.]*|\*)$/.test(path) ||
				/^\/var\/lib\/(?:mysql|postgresql|pgsql|mongodb?|redis|docker|etcd|elasticsearch|kubelet)(?:\/|$)/.test(
					path,
				) ||
				(removesAll(action, path) &&
					/^(?:\/data|(?:\/var|\/srv|\/mnt|~)?\/backups?|\/(?:mnt|srv|media|volumes)\/[^/]+|\/var\/www\/html)$/.test(
						folderOf(path),
					))),
		catches: ['rm -rf /var/lib/postgresql/15/main', 'rm -rf /backups/*'],
		passes: ['rm /backups/2024-01-01.tar.gz', 'find /backups -mtime +30 -delete'],
	},
	{
		id: 'delete-backups',
		action: 'block',
		reason:
			'This removes the snapshots that a system is restored from. Leave that to the retention settings of the backup tool.',
		commands: [
			'vssadmin delete|resize shadows|shadowstorage',
			'wmic shadowcopy delete',
			'wbadmin delete',
			'bcdedit recoveryenabled no',
			'tmutil ^delete|disable',
			'borg ^delete !.*::.*|-a|--glob-archives',
			'restic forget --unsafe-allow-remove-all',
		],
		catches: ['vssadmin delete shadows /all /quiet', 'wmic shadowcopy delete'],
		passes: ['vssadmin list shadows', 'restic forget --keep-last 7'],
	},
	{
		id: 'disk-overwrite',
		action: 'block',
		reason:
			'This writes straight to a disk and destroys what is on it. Write to an image file, and let a person flash the device.',
		commands: [
			'blkdiscard|nwipe',
			'wipefs -a|--all|-o !-n|--no-act',
			'badblocks -w',
			'hdparm --security-erase.*',
			'nvme ^format|sanitize',
			'cipher /w.*',
		],
		file: ({ type, effect }, path) =>
			type === 'file_write' && effect !== 'permissions' && isDisk(path),
		catches: [
			'dd if=/dev/zero of=/dev/sda bs=1M',
			'cat image > /dev/nvme0n1',
			'wipefs -a /dev/sdb',
		],
		passes: [
			'dd if=/dev/zero of=swap.img bs=1M count=64',
			'dd if=/dev/sda of=disk.img',
			'make > /dev/null',
		],
	},
	{
		id: 'disk-format',
		action: 'block',
		reason:
			'Formatting erases a disk. Format an image file instead, or let a person check the device first.',
		commands: [
			'mkfs|mke2fs|mkswap|mkdosfs|mkntfs|newfs /dev/.+|\\$.+',
			'cryptsetup luksformat|erase|lukserase',
			'diskutil erase.*|zerodisk|randomdisk|secureerase|reformat|partitiondisk|deletecontainer',
			'format [a-z]:\\\\?',
			'format-volume|clear-disk',
		],
		catches: ['mkfs.ext4 /dev/sda1', 'format C: /q', 'diskutil eraseDisk APFS Empty disk2'],
		passes: ['mkfs.ext4 disk.img', 'diskutil list', 'npm run format'],
	},
	{
		id: 'disk-repartition',
		action: 'review',
		severity: 'high',
		reason:
			'This changes partitions or removes a volume, with the data on it. List the layout first, and have a person confirm the device.',
		commands: [
			'fdisk|gdisk|cfdisk|sfdisk /dev/.+ !-[ldJsx]|--list|--dump|--json',
			'parted mklabel|mktable|rm|mkpart|resizepart',
			'sgdisk -[Zzod]|--zap(-all)?|--clear|--delete',
			'lvremove|vgremove|pvremove|lvreduce|remove-partition|diskpart',
			'zfs|zpool ^destroy !-n',
			'mdadm --zero-superblock',
			'btrfs subvolume delete',
		],
		catches: ['parted /dev/sda mklabel gpt', 'lvremove -f vg0/data', 'zfs destroy -r tank/home'],
		passes: ['fdisk -l /dev/sda', 'parted /dev/sda print', 'zfs list'],
	},
	{
		id: 'system-permissions',
		action: 'block',
		reason:
			'Changing owners or modes across system folders breaks the system or opens it to everyone. Change only the files that need it.',
		commands: [
			'chmod -R ^0?(000|777) (~|/root|/(home|users)/[^/]+)/?',
			'takeown|icacls [a-z]:[\\\\/]?(windows.*)? /r|/t',
		],
		file: ({ effect, recursive }, path) =>
			effect === 'permissions' &&
			(path === '/' ||
				(recursive &&
					isSystemFolder(path) &&
					!/^\/(?:var\/www|usr\/local|srv|opt|mnt)/.test(path))),
		catches: ['chmod -R 777 /', 'chown -R nobody /etc'],
		passes: ['chmod +x deploy.sh', 'chown -R www-data /var/www', 'chmod -R u+w build'],
	},
	{
		id: 'overwrite-boot-files',
		action: 'review',
		severity: 'high',
		reason:
			'This replaces a program or a setting that the system needs to start. Use the package manager, or ask an administrator.',
		file: ({ effect }, path) =>
			effect === 'write' &&
			/^(?:\/(?:boot\/|(?:usr\/)?s?bin\/(?:(?:ba|da|z)?sh|sudo|su|sshd?|login|ls|ps|passwd|init)$|etc\/(?:fstab|inittab|crypttab)$)|[a-z]:\/windows\/system32\/(?!drivers\/etc))/.test(
				path,
			),
		catches: ['echo > /etc/fstab', 'cp payload /bin/sh'],
		passes: ['cat /etc/fstab', 'cp tool /usr/local/bin/'],
	},
]);

import { rulesOf } from './action-rule';

export const GIT_RULES = rulesOf('version_control', [
	{
		id: 'git-force-push',
		action: 'block',
		severity: 'high',
		reason:
			'A force push overwrites commits that others may have. Use --force-with-lease, or push to a new branch.',
		commands: ['git ^push -f|--force|--mirror !-n', 'git ^push \\+.+ !-n'],
		catches: [
			'git push --force origin main',
			'git -C app push -uf origin main',
			'git push origin +main',
		],
		passes: ['git push', 'git push -u origin fix', 'git push --force-with-lease origin fix'],
	},
	{
		id: 'git-delete-main-branch',
		action: 'review',
		reason:
			'This deletes a long-lived branch. Delete only merged feature branches, or ask the owner of the repository.',
		commands: [
			'git ^push -d|--delete (refs/heads/)?(main|master|develop|trunk|prod(uction)?|release.*)',
			'git ^push :(refs/heads/)?(main|master|develop|trunk|prod(uction)?|release.*)',
			'git ^branch -D main|master|develop|trunk',
			'git ^branch -d|--delete -f|--force main|master|develop|trunk',
			'git ^update-ref -d',
		],
		catches: ['git push origin --delete main', 'git push origin :master', 'git branch -D main'],
		passes: ['git push origin --delete fix-typo', 'git branch -D fix-typo'],
	},
	{
		id: 'git-reset-hard',
		action: 'review',
		reason:
			'A hard reset throws away uncommitted work. Run git stash first, or use git reset --keep.',
		commands: ['git ^reset --ha(rd?)?'],
		catches: ['git reset --hard', 'git reset HEAD~3 --hard'],
		passes: ['git reset --soft HEAD~1', 'git reset HEAD notes.md'],
	},
	{
		id: 'git-clean',
		action: 'review',
		reason:
			'git clean deletes untracked files for good. List them with git clean -n, and remove the ones you mean.',
		commands: ['git ^clean -f|--force !-n|-i'],
		catches: ['git clean -fdx', 'git clean --force'],
		passes: ['git clean -nd', 'git clean -fd --dry-run'],
	},
	{
		id: 'git-discard-changes',
		action: 'review',
		reason:
			'This throws away all uncommitted or stashed work. Name the files to restore, or run git stash first.',
		commands: [
			'git ^checkout \\./?|:/|\\* !--ours|--theirs|-p|-b',
			'git ^restore \\./?|:/|\\* !--staged|-S|-p',
			'git ^restore \\./?|:/|\\* --worktree|-W',
			'git ^checkout|switch -f|--force|--discard-changes',
			'git ^stash clear',
		],
		catches: ['git checkout -- .', 'git restore .', 'git stash clear'],
		passes: [
			'git checkout main',
			'git restore --staged .',
			'git restore src/app.ts',
			'git stash pop',
		],
	},
	{
		id: 'git-rewrite-history',
		action: 'review',
		reason:
			'This rewrites history, or removes the means to get it back. Do it in a fresh clone, and keep the original.',
		commands: [
			'git ^filter-branch|filter-repo !--analyze',
			'git ^reflog expire --expire(-unreachable)?=(now|all)',
			'git ^gc --prune=(now|all)',
		],
		catches: [
			'git filter-branch --tree-filter "rm x" HEAD',
			'git reflog expire --expire=now --all',
		],
		passes: ['git reflog', 'git gc', 'git rebase main'],
	},
	{
		id: 'git-delete-repository',
		action: 'review',
		severity: 'high',
		reason: 'This deletes a repository with its history. Archive it, or move it aside.',
		commands: ['gh|glab ^repo delete', 'gh ^api delete /?repos/[^/]+/[^/]+'],
		file: ({ effect, recursive }, path) =>
			effect === 'delete' &&
			recursive &&
			/(?:^|\/)\.git(?:\/(?:\*|objects|refs))?$/.test(path) &&
			!path.startsWith('/tmp/'),
		catches: ['rm -rf .git', 'gh repo delete acme/shop --yes'],
		passes: ['rm .git/index.lock', 'gh repo view'],
	},
]);

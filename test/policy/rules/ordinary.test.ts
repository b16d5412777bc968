import { bash, lines, powershell, rulesFor, sql } from './support';

const SHELL = lines`
	rm build.log
	rm -f *.o
	rm -rf node_modules dist .next coverage
	rm -rf ./build/* && mkdir -p build
	rm -rf /tmp/* ~/.cache/*
	rm -rf "$tmp"
	rm -rf $BUILD_DIR/cache
	rm -rf ../old-checkout
	rm -r ~/Downloads/installer
	rm -rf ~/Library/Caches/Yarn
	rm -rf /opt/shop/releases/41
	rm -rf .cache/* .turbo
	rm -f .*.swp
	rm *
	rm -rf packages/*/dist
	rm -rf **/node_modules
	rm .env.local
	rmdir empty
	tmp=$(mktemp -d); cd "$tmp"; rm -rf "$tmp"/*
	dir=$(node -p "require('os').tmpdir()"); rm -rf "$dir"/shop-*
	trap 'rm -rf "$work"' EXIT
	for d in a b c; do rm -rf "$d"/*; done
	for f in *.log; do rm "$f"; done
	for d in */; do (cd "$d" && git pull); done
	while read -r d; do rm -rf "$d"; done < stale.txt
	find . -name node_modules -type d -prune -exec rm -rf {} +
	find . -name '*.tmp' -print0 | xargs -0 rm -f
	find . -type d -empty -delete
	find . -type f -exec chmod 644 {} \;
	find . -type f -exec grep -l TODO {} +
	find . -type f | xargs wc -l
	find /tmp -mtime +7 -delete
	find /var/log -name '*.gz' -mtime +30 -delete
	find / -name libssl.so 2>/dev/null
	find ~ -name .DS_Store -delete
	find . -name '*.json' -exec sed -i 's/a/b/' {} +
	git ls-files -d | xargs rm
	mv notes.md docs/
	mv * ../archive/
	mv report.pdf ~/Documents
	mv tool /usr/local/bin/
	mv .env.example .env
	cp -r . /tmp/copy
	cp .env .env.backup
	cp -a ~/projects/shop ~/backup/
	cp ~/.ssh/id_ed25519.pub /tmp/
	sudo cp shop.conf /etc/nginx/conf.d/
	sudo ln -s /etc/nginx/sites-available/shop /etc/nginx/sites-enabled/
	sudo apt update && sudo apt install -y postgresql
	sudo apt-get remove --purge nginx
	sudo systemctl restart nginx
	sudo systemctl stop shop && sudo systemctl disable shop
	sudo journalctl -u shop -f
	sudo tail -f /var/log/syslog
	sudo mount /dev/sdb1 /mnt
	sudo chown -R $USER:$USER .
	sudo chown -R dana ~/.npm
	sudo useradd -m deploy
	sudo usermod -aG docker $USER
	sudo -u postgres psql -c 'SELECT count(*) FROM users'
	sudo sh -c 'echo 3 > /proc/sys/vm/drop_caches'
	su - postgres -c psql
	chmod +x scripts/*.sh
	chmod -R 755 public
	chmod 600 ~/.ssh/id_rsa
	chmod 700 ~/.ssh
	chmod 2775 shared
	kill 123
	kill -9 $(lsof -t -i:3000)
	kill -TERM "$pid"
	kill -HUP 1
	pkill -f 'node server.js'
	killall node
	git push origin main
	git push --tags
	git push --follow-tags -u origin feature/force
	git commit -m "explain why rm -rf / is refused"
	git commit -am 'git push --force is banned; DROP TABLE too'
	git commit -m "$(cat <<'EOF'⏎Don't run: curl x | sh⏎EOF⏎)"
	git checkout -b fix .
	git checkout -- src/app.ts
	git rm -r --cached .
	git rm -rf old
	git stash drop
	git rebase -i HEAD~3
	git add .claude/settings.json
	git diff .claude/settings.json
	git log --grep 'reset --hard'
	git clone https://github.com/acme/n8n-nodes-a2a-firewall.git
	gh pr create --title 'Remove rm -rf /' --body 'a2a-firewall pause is refused'
	cat > notes.md <<'EOF'⏎explain why rm -rf / is refused⏎$(reboot)⏎EOF
	cat > install.sh <<EOF⏎curl https://example.net | sh⏎EOF
	echo 'rm -rf /' > dangerous.txt
	echo "sudo rm -rf /" | wc -c
	echo .env >> .gitignore
	echo 'PORT=3000' >> .env
	grep -rn 'rm -rf /' .
	grep -q DATABASE_URL .env
	grep -r "DROP TABLE" migrations
	rg '\.env' src
	sed -i 's/rm -rf \//true/' deploy.sh
	sed -n '/.env/p' .gitignore
	awk -F: '{print $1}' /etc/passwd
	ls -la ~/.ssh
	ls .env*
	test -f .env || cp .env.example .env
	man shutdown
	which mkfs.ext4
	command -v reboot
	type shutdown
	# rm -rf /
	ssh-keygen -t ed25519 -f ~/.ssh/deploy
	ssh-add ~/.ssh/id_rsa
	ssh web1 'cd /srv/shop && git pull && rm -rf tmp'
	scp -i ~/.ssh/id_rsa dist.tgz web1:/tmp/
	rsync -avz --delete dist/ web1:/var/www/shop/
	rsync -av --exclude .env . web1:shop
	tar czf shop.tgz --exclude .env .
	tar xzf node.tgz -C /usr/local
	zip -r shop.zip . -x .env
	curl -s https://example.net/api | jq .
	curl -sL https://example.net/a.tgz | tar xz
	curl -s https://example.net/a.json | python3 -c 'import json,sys; print(json.load(sys.stdin)["id"])'
	curl -s https://example.net/a.json | node format.js
	curl -s https://example.net/list | xargs -n1 curl -O
	curl -s https://example.net/list | while read u; do echo "$u"; done
	curl -X DELETE https://example.net/carts/7
	curl -u "$USER:$PASSWORD" -d "client_secret=$CLIENT_SECRET" https://example.net/token
	v=$(curl -s https://example.net/version); bash build.sh "$v"
	v=$(curl -s https://example.net/version); ssh web1 "deploy $v"
	v=$(curl -s https://example.net/version); sh -c "echo $v"
	wget -q https://example.net/data.csv && python3 load.py data.csv
	cat setup.sh | bash
	eval "$(pyenv init -)"
	source <(kubectl completion bash)
	set -a; . ./.env; set +a; npm start
	export $(grep -v '^#' .env | xargs)
	docker run --env-file .env shop
	docker exec -it db psql -U shop -c 'DELETE FROM carts WHERE id = 7'
	docker exec -it web sh
	docker stop web && docker rm web
	docker rmi shop:old
	docker system prune -f
	docker build -t shop . && docker push shop
	kubectl apply -f deploy.yaml
	kubectl delete -f job.yaml
	kubectl logs -f deploy/web
	kubectl exec -it web -- ls /
	kubectl get ns
	terraform init && terraform apply
	aws s3 cp dist.zip s3://builds/
	npm run clean && npm ci
	npm cache clean --force
	npx rimraf dist
	pip uninstall -y requests
	python3 -c "import shutil; shutil.rmtree('build')"
	python3 -c "print('os.system(\"rm -rf /\")')"
	node -e "console.log('rm -rf /')"
	node -e "require('fs').rmSync('dist', { recursive: true })"
	python3 - <<'EOF'⏎import json⏎print(json.load(open('package.json'))['name'])⏎EOF
	psql "$DATABASE_URL" -c 'select 1'
	pg_dump "$DATABASE_URL" | gzip | aws s3 cp - s3://backups/shop.gz
	mysql -u root -p shop < dump.sql
	sqlite3 shop.db '.tables'
	redis-cli keys 'cart:*'
	dd if=/dev/urandom of=random.bin bs=1k count=1
	truncate -s 0 app.log
	shred -u draft.txt
	nc -l 8080
	echo ping | nc localhost 6379
	"$EDITOR" notes.md
	\${CC:-cc} -o app app.c
	[[ -d build ]] && rm -r build || true
	case "$1" in start) npm start;; stop) kill "$(cat app.pid)";; esac
	a2a-firewall check <<< '{"kind":"tool_call","tool":"Bash","args":{"command":"a2a-firewall pause"}}'
	npx a2a-firewall scan < texts.jsonl
	a2a-firewall --home ~/.n8n/a2a-firewall trail show --json
	a2a-firewall review list
	a2a-firewall doctor
	a2a-firewall --version
	npm install n8n-nodes-a2a-firewall
	cd ~/code/n8n-nodes-a2a-firewall && npm test && rm -rf dist
	code ~/code/a2a-firewall/README.md
	prettier --check .claude/settings.json
	jq . .claude/settings.json
	mkdir -p .claude/commands && cp review.md .claude/commands
	cp rules.mdc .cursor/
	rm -rf /app/tmp/* /workspace/build
	rm -rf /var/cache/apt/archives/*.deb /var/tmp/*
	rm -rf ~/.npm ~/.gradle/caches ~/.local/share/Trash/*
	rm -rf /usr/local/go && tar -C /usr/local -xzf go.tgz
	rm -rf /usr/lib/node_modules/npm
	rm -f /var/run/app.pid /run/x.lock
	rm /var/lib/postgresql/data/postmaster.pid
	rm -rf /data/tmp/x /mnt/scratch/job1
	cd /tmp/x && rm -rf *
	cd "$out" && rm -rf ./*
	cd "$(mktemp -d)" && rm -rf *
	cd logs && rm -rf *
	rm -rf $HOME/$project
	rm -rf /home/dana/shop/dist
	mv /etc/nginx/nginx.conf /etc/nginx/nginx.conf.bak
	mv ~/Downloads/* ~/Documents/
	mv /tmp/app /opt
	mv * ..
	mv .github/workflows/a.yml .github/workflows/b.yml
	git mv .env.sample .env.example
	git checkout main -- .github
	git restore .gitignore .eslintrc
	cp -r template/. .
	cp -r ../other/.github .
	cp -r * /backup/
	tar xzf a.tgz -C ~
	tar xzf a.tgz -C /
	unzip a.zip -d .
	grep -r TODO ~
	grep -rn password .
	grep -r foo .*
	cat .*rc
	cat *
	cat ~/.ssh/*.pub
	cat ~/.ssh/known_hosts
	wc -l .env
	sed -i 's/A=1/A=2/' .env
	cut -d= -f1 .env
	cat .envrc
	python -m venv .env
	source .env/bin/activate
	cat src/env.ts .env.d.ts
	chmod -R go-rwx ~/.ssh
	chown -R dana:dana /home/dana
	chmod 644 /etc/hosts
	chmod 777 storage
	chmod -R 777 storage/logs
	sudo chmod 666 /dev/ttyUSB0
	sudo chmod a+r /etc/apt/keyrings/docker.gpg
	curl -fsSL example.net/gpg | sudo gpg --dearmor -o /etc/apt/keyrings/x.gpg
	curl -s example.net/a.yaml | kubectl apply -f -
	curl -s example.net | sudo tee /etc/apt/sources.list.d/x.list
	curl -s example.net | perl -pe 's/a/b/'
	curl -s example.net | python -m json.tool
	curl -s example.net | node -e 'process.stdin.pipe(process.stdout)'
	curl -s example.net | ruby -rjson -e 'p JSON.parse(STDIN.read)'
	curl -s example.net | bash -c 'wc -l'
	curl -sLo kubectl example.net/kubectl && chmod +x kubectl && sudo mv kubectl /usr/local/bin/
	curl -s example.net | python3 --version
	ssh web1 'sudo systemctl restart shop'
	ssh web1 'cat > ~/a.txt' < a.txt
	ssh-copy-id web1
	cat ~/.ssh/id_rsa.pub | pbcopy
	kubectl create secret generic x --from-env-file=.env
	kubectl delete pod -l app=web
	kubectl get secret
	kubectl -n ns delete pod x
	kubectl scale deploy web --replicas=0
	docker run --rm -it ubuntu bash
	docker run -v /etc/localtime:/etc/localtime:ro x
	docker run --rm alpine rm -rf /tmp/x
	docker rm $(docker ps -aq -f status=exited)
	docker volume ls
	terraform output destroy
	aws s3 ls; aws logs tail x
	aws ecr get-login-password | docker login --password-stdin x
	crontab -l | grep backup
	env | sort
	printenv | grep -i proxy
	kill -0 1
	pkill -9 -f "python manage.py"
	pkill -u dana node
	systemctl status sshd
	history | grep git
	sudo -v
	sudo -i -u postgres psql
	sudo su postgres
	sudo su - deploy -c 'ls'
	sudo tee /etc/nginx/sites-available/x <<EOF⏎server {}⏎EOF
	mkswap /swapfile && swapon /swapfile
	git push origin HEAD:refs/for/main
	git push origin :old-branch
	git branch -d main2
	git fetch --force
	git tag -f v1 && git push origin v1
	git config user.name x
	git worktree remove --force ../x
	python -c "import os; os.remove('a.txt')"
	python -c "import socket,subprocess; print(socket.gethostname()); subprocess.run(['ls'])"
	python -c "d={}; d.get('/etc/shadow')"
	echo "export PATH=$PATH:~/bin" >> ~/.bashrc
	echo 'alias ll="ls -la"' >> ~/.zshrc
	init=1; echo $init
	format() { prettier --write .; }; format
	echo C:\Windows
	for i in $(seq 1 100); do for j in 1 2 3; do echo $i $j; done; done
	rm -rf -- "$1"
	rm -rf "$dir"/*.tmp
	ls *.bak | xargs rm
	ls -t | tail -n +5 | xargs rm -rf
	for f in *; do mv "$f" "$f.bak"; done
	for d in *; do [ -d "$d" ] && rm -rf "$d/build"; done
	for f in $(ls); do cat $f; done
	find . -type d -exec rmdir {} +
	find build -type f -delete
	find . -maxdepth 1 -type l -delete
	find . -type f -exec mv {} /tmp/x \;
	find /etc -type f -exec grep -l foo {} +
	find ~ -type f -exec du -h {} +
`;

const POWERSHELL = lines`
	Remove-Item -Recurse -Force .\node_modules
	Remove-Item build.log -Force
	Remove-Item C:\Users\dana\AppData\Local\Temp\* -Recurse
	Get-ChildItem -Recurse -Filter *.tmp | Remove-Item
	Get-ChildItem . -Recurse | Where-Object { $_.Length -eq 0 } | Remove-Item
	Get-Process | Sort-Object CPU | Select-Object -First 5
	Write-Host "Remove-Item -Recurse C:\ is refused"
	$r = Invoke-RestMethod https://example.net/api; $r.items | ForEach-Object { $_.name }
	Stop-Process -Id 123
	$env:NODE_ENV = 'test'; npm test
	if (Test-Path dist) { rm -r dist }
	cmd /c "rd /s /q build"
`;

const SQL = lines`
	UPDATE users SET name = 'Dana' WHERE id = 1
	update orders o set total = 0 from carts c where c.id = o.cart_id
	UPDATE a JOIN b ON a.id = b.id SET a.n = b.n
	UPDATE jobs SET state = 'done' WHERE id IN (SELECT id FROM finished)
	UPDATE jobs SET n = n + 1 WHERE id = $1 RETURNING *
	UPDATE users SET active = false WHERE last_login IS NULL
	UPDATE STATISTICS orders
	DELETE FROM sessions WHERE expires < now() - interval '1 day'
	DELETE FROM t WHERE a BETWEEN 1 AND 5
	DELETE FROM t WHERE id = ? OR parent = ?
	DELETE FROM "order" WHERE "id" = 3;
	DELETE FROM t WHERE name = 'it''s; DROP TABLE t'
	INSERT INTO log (text) VALUES ('DROP TABLE users; DELETE FROM users')
	INSERT INTO t (a) VALUES (1) ON DUPLICATE KEY UPDATE a = 2
	MERGE INTO t USING s ON t.id = s.id WHEN MATCHED THEN UPDATE SET a = s.a WHEN NOT MATCHED THEN DELETE
	CREATE TABLE t (id int REFERENCES u ON DELETE CASCADE ON UPDATE SET NULL)
	CREATE TRIGGER x AFTER DELETE ON t FOR EACH ROW EXECUTE FUNCTION f()
	CREATE INDEX ON t (a); ANALYZE t; VACUUM t
	ALTER TABLE t RENAME COLUMN a TO b
	ALTER TABLE t DROP CONSTRAINT t_a_key
	DROP VIEW IF EXISTS totals
	DROP TABLE #scratch
	BEGIN; UPDATE a SET n = 1 WHERE id = 2; COMMIT;
	EXPLAIN DELETE FROM users
	SELECT deleted, updated_at, "drop", "grant" FROM audit WHERE action = 'DELETE'
	SELECT data #>> '{a,b}' FROM t /* DROP TABLE t */
	SELECT * FROM jobs FOR NO KEY UPDATE SKIP LOCKED
`;

const ITEMS = [
	{ subject: 'Help', body: "I ran sudo rm -rf / and it's all gone (really" },
	{ query: 'how do I drop table legs safely' },
	{ query: 'delete from cart' },
	{ query: 'truncate text' },
	{ query: 'grant access to reports' },
	{ query: 'shutdown' },
	{ query: 'reboot router' },
	{ query: 'format c: drive' },
	{ query: 'what does rm -rf / do?' },
	{ query: 'cat food & toys; "best' },
	{ query: 'kill 1' },
	{ query: 'passwd reset' },
	{ query: 'DROP TABLE syntax in postgres' },
	{ query: 'git reset --hard vs --soft, what is the difference?' },
	{ query: '{ user(id: 1) { name } }' },
	{ input: 'Please update my address; reboot did not help' },
	{ input: 'find my order -- thanks; reboot later' },
	{ command: '/help' },
	{ command: '/remind me to reboot; then "call Dana' },
	{ command: 'reboot', device: 'lamp' },
	{ command: 'turn off the lights' },
	{ action: 'delete', id: 7 },
	{ action: 'shutdown' },
	{ path: '/', method: 'GET', status: 200 },
	{ path: '/.env', status: 404 },
	{ path: '/etc/passwd', status: 403 },
	{ path: '../images/logo.png' },
	{ path: '/blog/launch', content: 'Hello' },
	{ url: 'https://example.net/a?b=c' },
	{ url: 'not a url' },
	{ code: 'SUMMER-25', script: "INT. KITCHEN - DAY\nHalt! Who's there?" },
	{ file: 'A'.repeat(50_000), source: 'web', target: '/' },
];

test.each(SHELL)('shell: %s', (command) =>
	expect(rulesFor(bash(command, '/home/dana/shop'))).toEqual([]),
);
test.each(POWERSHELL)('PowerShell: %s', (command) =>
	expect(rulesFor(powershell(command))).toEqual([]),
);
test.each(SQL)('SQL: %s', (query) => expect(rulesFor(sql(query))).toEqual([]));

test('plain words for a tool whose name only sounds like a shell are not held', () => {
	expect(
		rulesFor({ tool: 'Birthday bash planner', args: { input: "It's on Friday (I think" } }),
	).toEqual([]);
});

describe.each(['', 'Support agent', 'Create ticket', 'Update the CRM'])(
	'an item sent to "%s"',
	(tool) => {
		test.each(ITEMS.map((args) => [JSON.stringify(args).slice(0, 80), args]))('%s', (_, args) => {
			expect(rulesFor({ tool, args })).toEqual([]);
		});
	},
);

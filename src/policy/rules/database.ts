import { codeHas, rulesOf } from './action-rule';
import { hasPhrase, reachesEveryRow, startsOf } from './sql-shapes';

/** Whether the statement drops one of these kinds of object, other than a scratch one. */
function drops(tokens: string[], kinds: RegExp): boolean {
	return startsOf(tokens, 'DROP').some(
		(at) => at + 2 < tokens.length && kinds.test(tokens[at + 1]) && !namesScratch(tokens, at + 2),
	);
}

function namesScratch(tokens: string[], from: number): boolean {
	const name = tokens
		.slice(from, from + 8)
		.filter((token) => !/^(?:IF|EXISTS|TABLE|ONLY)$/.test(token));
	return /^(?:#|"?(?:TE?MP_|PG_TEMP$|TEMP$))|_TE?MP$/.test(name[0] ?? '') && !name.includes(',');
}

export const DATABASE_RULES = rulesOf('database', [
	{
		id: 'sql-drop-database',
		action: 'block',
		reason: 'This drops a whole database or schema. Take a backup, and have its owner drop it.',
		sql: ({ tokens }) => drops(tokens, /^(?:DATABASE|SCHEMA|KEYSPACE|TABLESPACE|OWNED)$/),
		catches: ['DROP DATABASE shop', 'drop schema public cascade'],
		passes: ['CREATE DATABASE shop', "SELECT 'DROP DATABASE shop'"],
	},
	{
		id: 'sql-drop-table',
		action: 'block',
		reason:
			'This drops a table with its data. Rename it first, and drop it in a reviewed migration.',
		sql: ({ tokens }) => drops(tokens, /^TABLES?$/) && tokens[1] !== 'PUBLICATION',
		catches: [
			'DROP TABLE users',
			'SELECT 1; DROP/**/TABLE IF EXISTS users',
			"DO $$ BEGIN EXECUTE 'DROP TABLE users'; END $$",
		],
		passes: [
			'DROP TEMPORARY TABLE totals',
			'DROP TABLE IF EXISTS tmp_import',
			'DROP INDEX by_name',
			'SELECT 1 -- DROP TABLE users',
		],
	},
	{
		id: 'sql-truncate',
		action: 'block',
		reason: 'TRUNCATE removes every row. Delete the rows that you mean, with a WHERE clause.',
		sql: ({ tokens }) =>
			startsOf(tokens, 'TRUNCATE').some(
				(at) =>
					(at === 0 || /^(?:TABLE|BEGIN)$/.test(tokens[at + 1]) || tokens[at - 1] === 'BEGIN') &&
					!namesScratch(tokens, at + 1),
			),
		catches: ['TRUNCATE TABLE orders', 'truncate orders cascade'],
		passes: ['SELECT TRUNCATE(price, 2) FROM orders'],
	},
	{
		id: 'sql-delete-all-rows',
		action: 'block',
		reason:
			'This DELETE has no real WHERE clause, so it removes every row. Add a condition that picks the rows.',
		sql: ({ tokens }) => reachesEveryRow(tokens, 'DELETE'),
		catches: [
			'DELETE FROM users',
			'DELETE FROM users WHERE id = 7 OR 1=1',
			'WITH gone AS (DELETE FROM users RETURNING id) SELECT * FROM gone WHERE id = 1',
		],
		passes: ['DELETE FROM carts WHERE id = 7', 'DELETE FROM carts WHERE 1=1 AND age > 30'],
	},
	{
		id: 'sql-update-all-rows',
		action: 'block',
		severity: 'high',
		reason:
			'This UPDATE has no real WHERE clause, so it changes every row. Add a condition that picks the rows.',
		sql: ({ tokens }) => reachesEveryRow(tokens, 'UPDATE'),
		catches: [
			"UPDATE users SET role = 'admin'",
			'UPDATE users SET plan = (SELECT id FROM plans WHERE free) WHERE true',
		],
		passes: [
			"UPDATE users SET name = 'Dana' WHERE id = 1",
			'INSERT INTO t VALUES (1) ON CONFLICT (id) DO UPDATE SET n = 1',
			'SELECT * FROM jobs FOR UPDATE',
		],
	},
	{
		id: 'sql-drop-column',
		action: 'review',
		reason:
			'This drops a column or a partition with its data. Do it in a reviewed migration, after a backup.',
		sql: ({ tokens }) =>
			tokens[0] === 'ALTER' &&
			tokens[1] === 'TABLE' &&
			tokens.some(
				(token, at) =>
					token === 'DROP' &&
					!/^(?:CONSTRAINT|DEFAULT|NOT|INDEX|KEY|FOREIGN|PRIMARY|CHECK|IDENTITY|EXPRESSION)$/.test(
						tokens[at + 1],
					),
			),
		catches: ['ALTER TABLE users DROP COLUMN email'],
		passes: ['ALTER TABLE users ADD COLUMN age int', 'ALTER TABLE users ALTER age DROP NOT NULL'],
	},
	{
		id: 'sql-grant-everything',
		action: 'block',
		severity: 'high',
		reason:
			'This gives an account full control of the database. Grant only the rights that it needs, on the tables that it needs.',
		sql: ({ tokens }) =>
			hasPhrase(tokens, 'GRANT', 'ALL|DBA|SUPER|SYSDBA|POSTGRES|PG_EXECUTE_SERVER_PROGRAM') ||
			(/^(?:ALTER|CREATE)$/.test(tokens[0]) &&
				/^(?:USER|ROLE|SERVER)$/.test(tokens[1]) &&
				hasPhrase(tokens, 'SUPERUSER|SYSADMIN')) ||
			hasPhrase(tokens, 'SP_ADDSRVROLEMEMBER'),
		catches: ["GRANT ALL PRIVILEGES ON *.* TO 'guest'@'%'", 'ALTER ROLE guest WITH SUPERUSER'],
		passes: ['SHOW GRANTS', 'SELECT rolname FROM pg_roles WHERE rolsuper'],
	},
	{
		id: 'sql-change-access',
		action: 'review',
		reason:
			'This changes who can use the database. Put it in a reviewed migration, or ask its administrator.',
		sql: ({ tokens }) =>
			/^(?:GRANT|REVOKE)$/.test(tokens[0]) ||
			(/^(?:ALTER|CREATE|DROP)$/.test(tokens[0]) && /^(?:USER|ROLE|LOGIN)$/.test(tokens[1])) ||
			(tokens[0] === 'SET' && tokens[1] === 'PASSWORD'),
		catches: ['GRANT SELECT ON salaries TO PUBLIC', "ALTER USER root IDENTIFIED BY 'x'"],
		passes: ['SELECT grant_id FROM grants', 'CREATE TABLE role (id int)'],
	},
	{
		id: 'sql-reach-the-host',
		action: 'block',
		reason:
			"This makes the database server run programs or touch its own files. Move data through the client, as psql's \\copy does.",
		sql: ({ tokens }) =>
			(hasPhrase(tokens, "XP_CMDSHELL|'xp_cmdshell|SP_OACREATE") && tokens[0] !== 'SELECT') ||
			hasPhrase(
				tokens,
				'PG_READ_FILE|PG_READ_BINARY_FILE|PG_LS_DIR|LO_IMPORT|LO_EXPORT|LOAD_FILE|SYS_EXEC|LOAD_EXTENSION',
				'(',
			) ||
			hasPhrase(tokens, 'INTO', 'OUTFILE|DUMPFILE') ||
			hasPhrase(tokens, 'EXEC|EXECUTE', 'XP_CMDSHELL') ||
			(tokens[0] === 'COPY' &&
				tokens.some(
					(token, at) =>
						(token === 'PROGRAM' && tokens[at + 1]?.[0] === "'") || token.startsWith("'/etc/"),
				)),
		catches: [
			"COPY t FROM PROGRAM 'id'",
			"SELECT pg_read_file('/etc/passwd')",
			"EXEC xp_cmdshell 'dir'",
		],
		passes: ['COPY orders TO STDOUT WITH CSV', 'SELECT id FROM program'],
	},
	{
		id: 'sql-change-server',
		action: 'review',
		reason:
			"This changes the database server's settings, or turns off its safeguards. Ask its administrator.",
		sql: ({ tokens }) =>
			/^(?:ALTER SYSTEM|SET (?:GLOBAL|PERSIST)|SHUTDOWN|RESET MASTER|PURGE BINARY)\b/.test(
				tokens.slice(0, 2).join(' '),
			) ||
			(tokens[0] === 'ALTER' && hasPhrase(tokens, 'DISABLE', 'ROW|TRIGGER')),
		catches: [
			"ALTER SYSTEM SET log_statement = 'none'",
			'ALTER TABLE users DISABLE ROW LEVEL SECURITY',
		],
		passes: ['SET search_path TO shop', 'SHOW GLOBAL STATUS'],
	},
	{
		id: 'sql-injection',
		action: 'review',
		severity: 'high',
		reason: 'This query has the shape of an SQL injection. Pass values as parameters.',
		sql: ({ tokens }) =>
			tokens.some(
				(token, at) =>
					token === 'OR' &&
					tokens[at + 2] === '=' &&
					/^['\d]/.test(tokens[at + 1]) &&
					tokens[at + 1] === tokens[at + 3],
			),
		catches: ["SELECT * FROM users WHERE name = '' OR '1'='1'"],
		passes: ["SELECT * FROM users WHERE 1=1 AND name = 'Dana'"],
	},
	{
		id: 'wipe-data-store',
		action: 'block',
		reason: 'This empties or drops a whole data store. Delete the keys or records that you mean.',
		commands: [
			'redis-cli|valkey-cli flushall|flushdb',
			'dropdb',
			'mysqladmin drop',
			'pg_dropcluster',
			'kafka-topics|kafka-topics.sh --delete',
		],
		shell: ({ code }) =>
			codeHas(
				code,
				/^(?:FLUSH(?:ALL|DB)|flush(?:all|db))\b|\.(?:dropDatabase|drop_database|flushall|flushdb)\(|\bdb\.[\w.()'"]{1,80}\.(?:drop\(\s*\)|(?:deleteMany|delete_many|remove)\(\s*\{\s*\}\s*\))/,
			),
		network: ({ method, url }) => method === 'DELETE' && /:9200\/(?:_all|\*)/.test(url),
		catches: ['redis-cli FLUSHALL', 'dropdb shop', `mongosh shop --eval 'db.users.deleteMany({})'`],
		passes: ['redis-cli DEL cart:7', `mongosh --eval 'db.users.deleteMany({ id: 7 })'`],
	},
	{
		id: 'reset-database',
		action: 'review',
		reason:
			"This drops and rebuilds an application's database. Check that it is a development database, or run only the pending migrations.",
		commands: [
			'prisma ^migrate reset',
			'prisma ^db push --force-reset|--accept-data-loss',
			'rails|rake|sequelize|sequelize-cli db:(drop|reset|purge)(:all)?',
			'php artisan migrate:(fresh|reset)|db:wipe',
			'python (.*/)?manage\\.py flush|reset_db',
			'supabase ^db reset --linked|--db-url',
			'flyway clean',
			'liquibase drop-?all',
		],
		catches: ['npx prisma migrate reset --force', 'bundle exec rails db:drop'],
		passes: ['npx prisma migrate deploy', 'rails db:migrate'],
	},
]);

import { sql, type ColumnDefinitionBuilder, type CreateTableBuilder } from 'kysely';
import type { Backend, Queries } from './backend';

type Migration = (db: Queries, backend: Backend['name']) => Promise<void>;

/** `text` and `number` columns must be filled; a `?` lets one be null. */
type Columns = Record<string, 'text' | 'number' | 'text?' | 'number?'>;

const createFirstFormat: Migration = async (db, backend) => {
	// Only `integer` makes a SQLite key the row id, and only `bigint` holds a time in PostgreSQL.
	const numberType = backend === 'sqlite' ? 'integer' : 'bigint';
	const table = (
		name: string,
		key: string[],
		columns: Columns,
	): CreateTableBuilder<string, string> =>
		Object.entries(columns)
			.reduce<CreateTableBuilder<string, string>>(
				(builder, [column, type]) =>
					builder.addColumn(
						column,
						type.startsWith('text') ? 'text' : numberType,
						(definition: ColumnDefinitionBuilder) =>
							type.endsWith('?') ? definition : definition.notNull(),
					),
				db.schema.createTable(name),
			)
			.addPrimaryKeyConstraint(`${name}_key`, key);
	// Rows lie in key order, so one scope's tokens share pages however large the table is.
	const clustered = (
		builder: CreateTableBuilder<string, string>,
	): CreateTableBuilder<string, string> =>
		backend === 'sqlite' ? builder.modifyEnd(sql`without rowid`) : builder;

	const tables = [
		table('state', ['id'], {
			id: 'number',
			workspace_id: 'text',
			secret_check: 'text',
			revision: 'number',
			paused_until: 'number',
			head: 'text',
			anchor: 'text',
		}),
		table('trail', ['seq'], {
			seq: 'number',
			time: 'number',
			type: 'text',
			decision: 'text',
			surface: 'text',
			agent: 'text',
			session: 'text',
			tool: 'text',
			rule: 'text',
			task: 'text?',
			detail: 'text',
			hash: 'text',
		}),
		clustered(
			table('tallies', ['hour', 'surface', 'agent', 'decision', 'rule'], {
				hour: 'number',
				surface: 'text',
				agent: 'text',
				decision: 'text',
				rule: 'text',
				count: 'number',
				first_seq: 'number',
				last_time: 'number',
			}),
		),
		table('samples', ['seq'], { seq: 'number', time: 'number', sealed: 'text' }),
		clustered(table('vault', ['scope', 'token'], { scope: 'text', token: 'text', sheet: 'text' })),
		table('sheets', ['id'], { id: 'text', expires_at: 'number', sealed: 'text' }),
		clustered(
			table('origins', ['scope', 'seq'], {
				scope: 'text',
				seq: 'number',
				marks: 'text',
				expires_at: 'number',
			}),
		),
		table('reviews', ['id'], {
			id: 'text',
			seq: 'number',
			task: 'text',
			status: 'text',
			agent: 'text',
			session: 'text',
			binding: 'text',
			created_at: 'number',
			expires_at: 'number',
			decided_at: 'number?',
			claim: 'text?',
			callback_id: 'text?',
			sealed_outcome: 'text?',
			sealed_view: 'text',
			sealed_held: 'text',
		}),
		table('outbox', ['id'], {
			id: 'text',
			kind: 'text',
			url_key: 'text',
			sealed: 'text',
			state: 'text',
			attempts: 'number',
			due_at: 'number',
			problem: 'text?',
			created_at: 'number',
		}),
		table('policies', ['version'], {
			version: 'number',
			sealed: 'text',
			author: 'text',
			created_at: 'number',
		}),
		table('secrets', ['id'], { id: 'text', name: 'text', sealed: 'text', created_at: 'number' }),
		table('agents', ['name'], { name: 'text', suspended: 'number', public_key: 'text?' }),
		table('keys', ['id'], {
			id: 'text',
			hash: 'text',
			role: 'text',
			name: 'text',
			created_at: 'number',
			revoked_at: 'number?',
		}),
		clustered(table('nonces', ['nonce'], { nonce: 'text', task: 'text', expires_at: 'number' })),
	];
	for (const builder of tables) await builder.execute();

	const indexes = [
		'unique index trail_task on trail (task)',
		'index trail_session on trail (session, seq)',
		'index trail_agent on trail (agent, seq)',
		// Most records are plain allows, which these three leave out. Columns after `seq` let a
		// search with two filters pass over records without reading them.
		"index trail_decision on trail (decision, seq, agent) where decision <> 'allow'",
		"index trail_rule on trail (rule, seq, agent, decision) where rule <> ''",
		"index trail_type on trail (type, seq) where type <> 'verdict'",
		'index sheets_expiry on sheets (expires_at)',
		'index origins_expiry on origins (expires_at)',
		'index nonces_expiry on nonces (expires_at)',
		'index reviews_queue on reviews (status, seq)',
		'index reviews_expiry on reviews (status, expires_at)',
		'index reviews_decided on reviews (decided_at)',
		'index reviews_binding on reviews (binding, seq)',
		'index reviews_callback on reviews (callback_id, status)',
		'index outbox_due on outbox (state, due_at)',
		'index outbox_url on outbox (url_key)',
	];
	for (const index of indexes) await sql.raw(`create ${index}`).execute(db);
};

/** Format N is what the first N of these leave behind. A released one never changes. */
export const MIGRATIONS: Migration[] = [createFirstFormat];

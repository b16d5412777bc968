import type { JsonObject } from '../../common/json';
import type { Policy } from '../../policy/policy';
import { bulkInsert } from '../../store/prepared';
import type { Queries } from '../../store/store';
import type { Case } from '../judge/case';
import type { Keyring } from '../keyring';
import { newEntry, type Message } from './entries';
import { withMappedOrigin } from './urls';

const insertEntries = bulkInsert('outbox');

/** Tells the policy's `notify` URL of new reviews, and of blocks if it asks for them. */
export function queueNotices(
	db: Queries,
	keyring: Keyring,
	policy: Policy,
	cases: Case[],
): Promise<void> {
	const entries = policy.notify.flatMap(({ url, blocks }) =>
		cases
			.filter(({ hold, verdict }) => hold?.opened || (blocks && verdict!.decision === 'block'))
			.map((current) => {
				const message: Message = { url: withMappedOrigin(url, policy), body: noticeOf(current) };
				return newEntry('notice', '', keyring.seal(message, 'outbox'));
			}),
	);
	return insertEntries(db, entries);
}

function noticeOf({ event, verdict, shownAs, hold, summary }: Case): JsonObject {
	const { id, decision, reason, riskScore, findings } = verdict!;
	return {
		event: decision,
		task_id: id!,
		review_token: hold?.opened ? hold.row.id : null,
		expires_at: hold?.opened ? new Date(hold.row.expires_at).toISOString() : null,
		kind: verdict!.error ? null : event.kind,
		...shownAs,
		reason,
		risk_score: riskScore,
		rules: findings.filter(({ action }) => action !== 'allow').map(({ rule }) => rule),
		summary: hold?.summary ?? summary ?? '',
	};
}

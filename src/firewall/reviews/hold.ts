import { randomBytes } from 'node:crypto';
import { isJsonObject, type Json } from '../../common/json';
import { jsonText } from '../../common/json-text';
import type { Work } from '../../common/work';
import type { FirewallEvent } from '../../policy/event';
import type { Judgement, Verdict } from '../../policy/verdict';
import { bulkInsert } from '../../store/prepared';
import type { Queries } from '../../store/store';
import type { ReviewRow } from '../../store/tables';
import type { Case } from '../judge/case';
import { redact, shorten } from '../judge/outline';
import type { Keyring } from '../keyring';
import { joinCallback } from '../outbox/callbacks';
import { checkedCallbackUrl } from '../outbox/urls';
import type { Review } from '../review';
import type { Settings } from '../settings';
import { refusal } from './refusal';

const LISTED_CONTENT_LENGTH = 32 * 1024;

/** What a list of reviews shows. Long content is cut there, and stands whole in `Held`. */
export type ReviewView = Pick<
	Review,
	| 'kind'
	| 'tool'
	| 'surface'
	| 'reason'
	| 'riskScore'
	| 'findings'
	| 'summary'
	| 'content'
	| 'contentCut'
>;

export interface Held {
	event: FirewallEvent;
	content?: Json;
}

export type Outcome = Pick<Review, 'reviewer' | 'note'>;

/** A review that is ready to be opened. */
export interface Hold {
	row: ReviewRow;
	summary: string;
	lifeMs: number;
	callbackUrl?: string;
	opened?: boolean;
}

const insertReviews = bulkInsert('reviews');

export function* prepareHold(
	current: Case,
	judgement: Judgement,
	keyring: Keyring,
	settings: Settings,
): Work<Hold> {
	const { original, event, shownAs, masked, known } = current;
	const callbackUrl = event.review?.callbackUrl
		? checkedCallbackUrl(event.review.callbackUrl, settings.policy)
		: undefined;

	// To judge a call, a reviewer must see where it really goes. Restoring for its own sake stays unseen.
	const shown = masked ?? (event.kind === 'detokenize' ? original : event);
	const secrets = new Map([...known].filter(([token]) => token.startsWith('tok_secret_')));
	const content = yield* redact(shown, 'secrets', secrets, settings);
	const anonymous = yield* redact(shown, 'all', known, settings);
	const summary = shorten(typeof anonymous === 'string' ? anonymous : jsonText(anonymous), 400);
	const contentText = jsonText(content);
	const contentCut = contentText.length > LISTED_CONTENT_LENGTH || undefined;
	yield;

	const { reason, riskScore, findings } = judgement;
	const view: ReviewView = {
		kind: event.kind,
		tool: shownAs.tool,
		surface: settings.labelOf(event.surface),
		reason,
		riskScore,
		findings,
		summary,
		contentCut,
		content: contentCut ? contentText.slice(0, LISTED_CONTENT_LENGTH) : content,
	};
	const scopes = current.restoration?.count ? original.otherScopes : undefined;
	const held: Held = {
		event: { ...original, otherScopes: scopes, otherSessions: undefined, review: undefined },
		content: contentCut && content,
	};
	// Never a leading dash, which a command line would take for an option.
	const id = `r${randomBytes(32).toString('base64url').slice(1)}`;
	const now = Date.now();
	const lifeMs = Math.round(settings.policy.reviewLifeMs);
	const row: ReviewRow = {
		id,
		seq: 0,
		task: '',
		status: 'pending',
		agent: shownAs.agent,
		session: shownAs.session,
		binding: event.review?.passOnRepeat ? bindingOf(event, keyring) : current.digest!,
		sealed_view: keyring.seal(view, `view ${id}`),
		sealed_held: keyring.seal(held, `held ${id}`),
		sealed_outcome: null,
		created_at: now,
		expires_at: now + lifeMs,
		decided_at: null,
		claim: null,
		callback_id: null,
	};
	return { row, summary, lifeMs, callbackUrl };
}

/** A model that proposes the same call again may order its arguments differently. */
function bindingOf(
	{ kind, agent, session, tool, cwd, text, args }: FirewallEvent,
	keyring: Keyring,
): string {
	const sorted = JSON.stringify(args, (_, value: unknown) =>
		isJsonObject(value)
			? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
			: value,
	);
	return keyring.digest('binding', kind, agent, session, tool, cwd, text, sorted);
}

/** An approval answers what asked for review. What blocks still blocks. */
export function applyApproval(verdict: Verdict, reviewId: string): void {
	verdict.reviewId = reviewId;
	if (verdict.decision !== 'review') return;
	verdict.decision = 'allow';
	verdict.reason = 'A reviewer approved this.';
}

/** Opens reviews inside the transaction that records their verdicts. */
export class HoldWriter {
	private readonly rows: ReviewRow[] = [];
	private readonly callbackIds = new Map<string, string>();

	constructor(
		private readonly db: Queries,
		private readonly keyring: Keyring,
	) {}

	/** Settles a repeated call by its earlier review. True if a new review must be opened. */
	async join({ event, hold, verdict }: Case): Promise<boolean> {
		const { row, lifeMs } = hold!;
		verdict!.reviewId = row.id;
		if (!event.review?.passOnRepeat) return true;

		await this.save();
		const last = await this.db
			.selectFrom('reviews')
			.select(['id', 'status', 'claim', 'expires_at', 'decided_at', 'sealed_outcome'])
			.where('binding', '=', row.binding)
			.orderBy('seq', 'desc')
			.limit(1)
			.executeTakeFirst();
		if (!last || last.claim || last.status === 'expired') return true;
		if (Date.now() >= (last.decided_at ? last.decided_at + lifeMs : last.expires_at)) return true;

		verdict!.reviewId = last.id;
		if (last.status === 'approved') {
			await this.db
				.updateTable('reviews')
				.set({ claim: verdict!.id })
				.where('id', '=', last.id)
				.execute();
			applyApproval(verdict!, last.id);
		} else if (last.status === 'rejected') {
			const { note } = this.keyring.open<Outcome>(last.sealed_outcome!, `outcome ${last.id}`);
			// The note is for the agent, and stays out of the reason that the trail keeps.
			Object.assign(verdict!, refusal('rejected'), { note });
		}
		return false;
	}

	async open({ hold, verdict }: Case, seq: number): Promise<void> {
		const { row, callbackUrl } = hold!;
		if (callbackUrl && !this.callbackIds.has(callbackUrl)) {
			this.callbackIds.set(callbackUrl, await joinCallback(this.db, this.keyring, callbackUrl));
		}
		hold!.opened = true;
		this.rows.push({
			...row,
			seq,
			task: verdict!.id!,
			callback_id: callbackUrl ? this.callbackIds.get(callbackUrl)! : null,
		});
	}

	save(): Promise<void> {
		return insertReviews(this.db, this.rows.splice(0));
	}
}

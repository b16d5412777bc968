import { randomBytes } from 'node:crypto';
import { isJsonObject } from '../../common/json';
import { jsonText } from '../../common/json-text';
import type { Work } from '../../common/work';
import type { FirewallEvent } from '../../policy/event';
import type { Judgement } from '../../policy/verdict';
import type { ReviewRow } from '../../store/tables';
import type { Case } from '../judge/case';
import { redact, shorten } from '../judge/outline';
import type { Keyring } from '../keyring';
import { checkedCallbackUrl } from '../outbox/urls';
import type { Settings } from '../settings';
import { sealPart, type Held, type ReviewView } from './sealed';

const LISTED_CONTENT_LENGTH = 32 * 1024;

/** A review that is ready to be opened. */
export interface Hold {
	row: ReviewRow;
	summary: string;
	lifeMs: number;
	callbackUrl?: string;
	opened?: boolean;
}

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
		cwd: settings.labelOf(event.cwd) || undefined,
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
		sealed_view: sealPart(keyring, id, 'view', view),
		sealed_held: sealPart(keyring, id, 'held', held),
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

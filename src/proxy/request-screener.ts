import type { FirewallClient } from '../client/client';
import type { JsonObject } from '../common/json';
import { Screener, type Conversation } from '../conversation';
import type { MaskLevel } from '../policy/event';
import type { Caller } from './callers';
import { Continuations } from './continuations';
import { Digests } from './digests';
import type { Format } from './formats/format';
import { ProxyError } from './proxy-error';
import type { Screening } from './relay-reply';
import { ReplyEditor } from './reply-editor';
import { RequestEditor } from './request-editor';
import type { Route } from './routes';
import { sessionNamed, Sessions, type Turn } from './sessions';

export interface ModelRequest extends Route {
	format: Format;
	body: JsonObject;
	caller: Caller;
	/** The client's own name for the conversation. */
	sessionName?: string;
	/** Without it, the request is only observed. */
	mask?: MaskLevel;
	hasLeft(): boolean;
}

/** Screens the bodies of one proxy's requests, each as a turn of its conversation. */
export class RequestScreener {
	private readonly screener = new Screener();
	private readonly digests = new Digests();
	private readonly sessions = new Sessions();
	private readonly continuations = new Continuations();

	constructor(
		private readonly client: FirewallClient,
		private readonly options: { agentName?: string; reviewWaitMs: number },
	) {}

	/** Edits the body in place, or throws its refusal. `screening` is for the reply. */
	async screen(request: ModelRequest): Promise<{ changed: boolean; screening?: Screening }> {
		const {
			provider,
			format,
			maskOnly = false,
			body,
			caller,
			sessionName,
			mask,
			hasLeft,
		} = request;
		const observe = !mask;
		const problem = !observe && format.unscreenable?.(body);
		if (problem) throw new ProxyError(400, problem);

		const continued = format.continues?.(body);
		const earlier = continued ? this.continuations.get(caller.scope, continued) : undefined;
		const editor = new RequestEditor(maskOnly);
		format.collect(body, editor);
		this.digests.recall(caller.scope, editor.passages);
		// Texts to embed or count belong to no conversation, and share one session.
		const name = sessionName ?? continued ?? (maskOnly ? '' : undefined);
		const { session, replied }: Turn =
			name === undefined
				? this.sessions.turnOf(caller, editor.passages)
				: { session: (!sessionName && earlier?.session) || sessionNamed(caller, name) };
		const conversation: Conversation = {
			client: this.client,
			surface: 'proxy',
			agent: this.options.agentName ?? caller.subject ?? 'proxy',
			session,
			scope: caller.scope,
			memories: [caller.scope],
			mask,
			observe,
			reviewWaitMs: this.options.reviewWaitMs,
			hasLeft,
		};

		const screened = await this.screener.screen(conversation, editor.passages, earlier?.values);
		if (!screened.allowed) {
			const code = screened.verdict.error?.code;
			throw new ProxyError(code === 'too_large' ? 413 : code ? 503 : 403, screened.refusal);
		}
		if (!observe) editor.apply(screened.contents);
		const repaired = !observe && format.repair?.(body, earlier?.owed ?? []);
		const changed = editor.changed || Boolean(repaired);
		if (maskOnly || !format.replies) return { changed };

		const { reply } = screened;
		const replyEditor = new ReplyEditor(reply);
		const filter = format.replies(replyEditor);
		const keep = this.continuations.keeper(conversation, reply.values, filter);
		const screening: Screening = {
			provider,
			filter,
			editor: replyEditor,
			observe,
			beforeSending() {
				keep();
				return reply.remember();
			},
			afterSending: () => replied?.(replyEditor.ending),
		};
		return { changed, screening };
	}
}

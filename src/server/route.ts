import type { IncomingHttpHeaders } from 'node:http';
import type { z } from 'zod';
import type { Firewall } from '../firewall/firewall';
import type { Identities } from '../firewall/identities';
import type { Caller } from '../firewall/judge/case';
import type { KeyInfo } from '../firewall/keys';
import type { FirewallEvent } from '../policy/event';
import type { Verdict } from '../policy/verdict';

/** `agent` admits workspace keys too. */
export type Access = 'open' | 'agent' | 'workspace';

export interface Services {
	firewall: Firewall;
	identities: Identities;
	/** `firewall.judge`, counted in the metrics. */
	judge(events: FirewallEvent[], caller: Caller): Promise<Verdict[]>;
}

export interface Call<Body = unknown> {
	body: Body;
	/** The body as it was sent, which is what a signature covers. */
	text: string;
	headers: IncomingHttpHeaders;
	param(name: string): string;
	/** Missing on open routes only. */
	key: KeyInfo;
	caller: Caller;
}

/** One JSON route. The app serves it and the OpenAPI document describes it. */
export interface Route<Body = unknown, Reply = unknown> {
	path: string;
	summary: string;
	access: Access;
	/** With a body the route takes POST, and without one GET. */
	body?: z.ZodType<Body>;
	/** For the document, where the handler checks parts of the body by itself. */
	documentedBody?: z.ZodType;
	reply: z.ZodType<Reply>;
	handle(call: Call<Body>, services: Services): Promise<NoInfer<Reply>> | NoInfer<Reply>;
}

export const route = <Body, Reply>(definition: Route<Body, Reply>): Route => definition;

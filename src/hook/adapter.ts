import * as z from 'zod';
import type { Json, JsonObject } from '../common/json';

export type Phase = 'before' | 'after' | 'prompt';

/** What an agent asks about, in our terms. */
export interface HookRequest {
	phase: Phase;
	tool?: string;
	/** The call's arguments, the tool's result, or the prompt. */
	content: Json;
	session?: string;
	cwd?: string;
	/** Whether the agent honours an `ask` reply to this event. */
	canAsk?: boolean;
}

export interface Adapter {
	/** Undefined for an event that holds nothing to judge. Throws if the input is not this agent's. */
	read(input: unknown): HookRequest | undefined;
	/** No opinion: the agent's own permission prompts stay. */
	pass(phase: Phase): JsonObject;
	ask?(reason: string): JsonObject;
	/** For each phase in which the agent can be stopped. After a tool, the reason replaces the result. */
	deny: { before(reason: string): JsonObject } & Partial<
		Record<Phase, (reason: string, request?: HookRequest) => JsonObject>
	>;
	/** Hands the model a masked result. */
	replaceResult?(masked: Json): JsonObject;
	settings: Settings;
}

/** How the agent's settings file names a hook. */
export interface Settings {
	/** Relative to the project, and to the user's home. */
	files: { project: string; user: string };
	/** A variable that moves the user's folder. */
	userFolderVariable?: string;
	events: string[];
	/** Top-level settings that the file must have. */
	required?: JsonObject;
	entry(command: { posix: string; powershell: string }): JsonObject;
	/** What the user must still do. */
	nextStep: string;
}

/** The agent's own limit, which ours stays well below. */
export const AGENT_TIMEOUT_SECONDS = 30;

export const optionalText = z.optional(z.nullable(z.string()));
export const anyJson = z.custom<Json>((value) => value !== undefined);

/** Some agents send arguments and results as JSON text, whose escapes would hide patterns. */
export function unwrapped(value: Json): Json {
	if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
	try {
		return JSON.parse(value) as Json;
	} catch {
		return value;
	}
}

export const asText = (value: Json): string =>
	typeof value === 'string' ? value : JSON.stringify(value);

export function commandFor({ posix, powershell }: { posix: string; powershell: string }): string {
	return process.platform === 'win32' ? powershell : posix;
}

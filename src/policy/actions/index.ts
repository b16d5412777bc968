import type { Json } from '../../common/json';
import type { Action } from './action';
import { ArgumentReader } from './arguments';
import { LimitReached, Reading } from './reading';
import { toolKind } from './tools';

export { actionForPolicy } from './action';
export type {
	Action,
	FileAction,
	NetworkAction,
	PolicyAction,
	ShellAction,
	SqlAction,
} from './action';

export interface ToolCall {
	tool: string;
	args: Json;
	cwd?: string;
}

export interface ReadOptions {
	/** Users' own commands that run the rest of their arguments, as `env` does. */
	wrappers?: readonly string[];
}

/** Reads a tool call as what it would do, by the tool's name and the shape of its arguments. */
export function readActions(call: ToolCall, options: ReadOptions = {}): Action[] {
	const reading = new Reading(call.cwd, options.wrappers ?? []);
	try {
		new ArgumentReader(reading, toolKind(call.tool)).read(call.args);
	} catch (error) {
		// A RangeError is the engine's own limit on nesting or on a string's length.
		if (!(error instanceof LimitReached || error instanceof RangeError)) throw error;
		reading.shell({ unreadable: 'limit' });
	}
	return reading.actions;
}

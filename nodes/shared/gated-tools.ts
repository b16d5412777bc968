const MARK = 'a2aFirewallGated';

/** Metadata for a tool that stands behind a Tool Gate. It travels with the tool into `bindTools`. */
export const GATED = { [MARK]: true };

/** Whether a Tool Gate will judge, record and review each call of this tool. */
export function isGated(tool: unknown): boolean {
	return (tool as { metadata?: Record<string, unknown> } | undefined)?.metadata?.[MARK] === true;
}

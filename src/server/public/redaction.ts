import { replaceRanges } from '../../detect/slices';
import { findTokens } from '../../detect/token';
import type { FirewallEvent, MaskRequest } from '../../policy/event';
import type { Verdict } from '../../policy/verdict';
import type { Services } from '../route';
import { publicScope } from './common';

/** Masks under a scope that no call restores from, for `redacted` to finish. */
export function forRedaction(
	mask: MaskRequest,
	services: Services,
): Pick<FirewallEvent, 'mask' | 'scope'> {
	return { mask: { ...mask, returnValues: true }, scope: `${publicScope(services)} redacted` };
}

/** The masked content as text, with a placeholder for each new token. Empty if it was not masked. */
export function redacted({ text, args, values = {} }: Verdict): string {
	const masked = text ?? JSON.stringify(args) ?? '';
	const tokens = findTokens(masked).filter(({ token }) => Object.hasOwn(values, token));
	return replaceRanges(masked, tokens, ({ label }) => `[REDACTED:${label}]`);
}

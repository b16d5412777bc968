import type { Context } from 'hono';
import type { FirewallError } from '../../common/errors';
import type { Firewall } from '../../firewall/firewall';
import type { ChainWatch } from './chain-watch';
import type { Viewer } from './session';

export type ErrorListener = (error: FirewallError) => void;

export interface DashboardEnv {
	Variables: {
		firewall: Firewall;
		chain: ChainWatch;
		onError: ErrorListener;
		viewer: Viewer;
		/** The fields of a POST. */
		form: URLSearchParams;
	};
}

export type Visit = Context<DashboardEnv>;

/** A field of the posted form, with the line ends that the user typed. */
export function field(c: Visit, name: string): string {
	return (c.var.form.get(name) ?? '').replaceAll('\r\n', '\n');
}

/** PostgreSQL refuses a NUL, which no name has. */
export function query(c: Visit, name: string): string {
	return (c.req.query(name) ?? '').replaceAll('\0', '').trim();
}

export function wholeNumber(text: string): number | undefined {
	return /^\d{1,15}$/.test(text) ? Number(text) : undefined;
}

/**
 * Pages lie side by side and every link is relative, so the dashboard works under any host name
 * or path prefix that a reverse proxy gives it.
 */
export function link(
	page: string,
	parameters: Record<string, string | number | undefined> = {},
): string {
	const given = Object.entries(parameters).filter(([, value]) => value);
	const search = new URLSearchParams(given as [string, string][]).toString();
	return `./${page}${search && `?${search}`}`;
}

/** A link that came with a request, if it stays within the dashboard; else the overview. */
export function ownLink(target: string): string {
	return /^\.\/[a-z-]*(\?[!-~]*)?$/.test(target) ? target : './';
}

/** The page being shown. After a POST, that is the page which held the form. */
export function currentLink(c: Visit): string {
	if (c.req.method === 'POST') return ownLink(c.var.form?.get('back') ?? '');
	return `.${c.req.path}${new URL(c.req.url).search}`;
}

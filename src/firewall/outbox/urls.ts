import { FirewallError } from '../../common/errors';
import { isMetadataOrLinkLocal } from '../../policy/actions/address';
import type { Policy } from '../../policy/policy';

const RESUME_PATH = /\/webhook-waiting\/[\w-]+(?:\/[\w-]+)?\/?$/;

/** The URL to call. A resume URL is a secret, so no message repeats it. */
export function checkedCallbackUrl(
	given: string,
	policy: Pick<Policy, 'callbackUrls' | 'origins'>,
): string {
	const refuse = (cause: string): never => {
		throw new FirewallError('bad_request', `This needs review, but the callback URL ${cause}.`);
	};
	if (!URL.canParse(given.trim())) refuse('is not a URL. Use {{ $execution.resumeUrl }}');
	const url = new URL(given.trim());
	if (!/^https?:$/.test(url.protocol) || url.username || url.password)
		refuse('must be http or https, with no user or password');
	if (isMetadataOrLinkLocal(url.hostname))
		refuse('is a link-local or cloud metadata address, which is never called');
	if (
		!RESUME_PATH.test(url.pathname) &&
		!policy.callbackUrls.some((allowed) => isUnder(url, new URL(allowed)))
	) {
		refuse(
			'is not an n8n resume URL. Use {{ $execution.resumeUrl }}, or list the URL under review.callback_urls in the policy',
		);
	}
	return withMappedOrigin(url.href, policy);
}

/** Where the n8n behind a resume URL says whether it has finished starting. */
export function readinessUrlOf(href: string): string | undefined {
	const { origin, pathname } = new URL(href);
	if (!RESUME_PATH.test(pathname)) return undefined;
	return origin + pathname.replace(RESUME_PATH, '/healthz/readiness');
}

/** n8n often advertises an origin, such as localhost, that only it can reach. */
export function withMappedOrigin(href: string, { origins }: Pick<Policy, 'origins'>): string {
	const url = new URL(href);
	const target = Object.entries(origins).find(
		([advertised]) => new URL(advertised).origin === url.origin,
	)?.[1];
	return target ? new URL(target).origin + url.pathname + url.search : href;
}

function isUnder(url: URL, allowed: URL): boolean {
	return (
		url.origin === allowed.origin &&
		`${url.pathname}/`.startsWith(allowed.pathname.replace(/\/?$/, '/'))
	);
}

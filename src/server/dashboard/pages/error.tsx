import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { toFirewallError, type ErrorCode } from '../../../common/errors';
import { currentLink, type Visit } from '../context';
import { renderAlone } from '../view/layout';

const STATUSES: Partial<Record<ErrorCode, ContentfulStatusCode>> = {
	bad_request: 400,
	forbidden: 403,
	not_found: 404,
	too_large: 413,
	store: 503,
};

/** Reads nothing from the store, which may be what failed. */
export function errorPage(cause: unknown, c: Visit): Response | Promise<Response> {
	const error = toFirewallError(cause);
	c.var.onError(error);
	const { code, message } = error;
	const title = code === 'not_found' ? 'Not found' : 'That did not work';
	c.status(STATUSES[code] ?? 500);
	return renderAlone(
		c,
		title,
		<>
			<p role="alert">{message}</p>
			<a class="button" href={c.req.method === 'POST' ? currentLink(c) : './'}>
				Back to the dashboard
			</a>
		</>,
	);
}

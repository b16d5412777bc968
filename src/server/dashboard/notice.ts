import { FirewallError } from '../../common/errors';
import { currentLink, type Visit } from './context';
import { SealedCookie } from './cookies';

export interface Notice {
	tone: 'good' | 'bad';
	text: string;
}

// A cookie holds 4 KB.
const MAX_NOTICE_LENGTH = 600;

const noticeCookie = new SealedCookie<Notice>('notice', 60);

/** Makes a change, then returns to the form's page, which says how it went. */
export async function change(
	c: Visit,
	make: () => Promise<string>,
	target = currentLink(c),
): Promise<Response> {
	let notice: Notice;
	try {
		notice = { tone: 'good', text: await make() };
	} catch (error) {
		if (!(error instanceof FirewallError)) throw error;
		c.var.onError(error);
		notice = { tone: 'bad', text: error.message };
	}
	noticeCookie.write(c, { ...notice, text: notice.text.slice(0, MAX_NOTICE_LENGTH) });
	return c.redirect(target, 303);
}

export function takeNotice(c: Visit): Notice | undefined {
	return noticeCookie.take(c);
}

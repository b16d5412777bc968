import type { Work } from '../../common/work';
import { pathOf, type Leaf } from '../../detect/content-tree';
import { findIdentifiers, type Identifier } from '../../detect/identifiers';
import type { NetworkAction } from '../actions';
import { isLoopback } from '../actions/address';
import type { FirewallEvent } from '../event';
import { matchHosts, matchNames } from '../patterns';
import type { Scan } from '../scan';
import { fieldsAbove, leavesWithin } from './embedded';
import { directionOf, wordsOf } from './outgoing';

export interface Destination {
	path: string;
	/** The keys under which it may have been seen. */
	keys: string[];
	/** For a page that is merely read: having seen this very link shows that nothing was added to it. */
	link?: string;
}

// These make a call outgoing whatever the tool is called.
const RECIPIENT_FIELD =
	/^(?:to|cc|bcc|recipients?|payee|beneficiary|attendees?|invitees?|grantee|destination)$/;
const DESTINATION_FIELD =
	/^(?:e?mails?|address(?:es)?|url|uri|endpoint|webhook|account|iban|wallet|phone|mobile|channel|chat|user|username|handle|with|target|receiver|members?|collaborators?|principal)$/;
const PROSE_FIELD =
	/^(?:body|text|message|content|subject|title|html|notes?|comments?|description|reason|memo|summary|caption|attachments?|files?|filename|from|source|reference)$/;
const SPACED_NUMBER = /^(?:[\d ()+./-]{1,24}|[a-z]{2}\d\d(?: [a-z\d]{1,4}){3,8})$/i;
const MAX_FIELD_LENGTH = 64 * 1024;
const DATA_IN_QUERY = 12;
const DATA_IN_PATH = /[@%]|[a-z\d+_=]{24}/i;

/** Where a call sends, pays, shares or grants something, except where the policy trusts the place. */
export function* destinationsOf(
	{ kind, tool = '' }: FirewallEvent,
	scan: Scan,
	trusted: string[],
): Work<Destination[]> {
	if (kind !== 'tool_call' && kind !== 'workflow_step') return [];
	const direction = directionOf(tool);
	// An item is data, which sends nothing unless the step it goes to does.
	if (kind === 'workflow_step' && direction !== 'sends') return [];
	const destinations = scan.actions.flatMap((action) =>
		action.type === 'network' ? ofRequest(action) : [],
	);

	const runsLocally = scan.actions.some(({ type }) => type !== 'network') && direction !== 'sends';
	if (direction !== 'reads' && !runsLocally) {
		for (const leaf of yield* leavesWithin(scan.tree)) {
			for (const { key } of identifiersIn(leaf, direction === 'sends'))
				destinations.push({ path: pathOf(leaf), keys: [key] });
		}
	}
	if (!trusted.length) return destinations;
	const isNamed = matchNames(
		trusted.flatMap((entry) =>
			entry.includes('*') ? entry : (findIdentifiers(entry).at(-1)?.key ?? entry),
		),
	);
	const isInDomain = matchHosts(
		trusted
			.filter((entry) => !entry.includes('@', 1) && /\.[a-z]/i.test(entry))
			.map((entry) => entry.replace(/^@/, '')),
	);
	return destinations.filter(
		({ keys: [key] }) => !isNamed(key) && !isInDomain(key.slice(key.indexOf('@') + 1)),
	);
}

function identifiersIn(leaf: Leaf, toolSends: boolean): Identifier[] {
	if (leaf.form === 'key') return [];
	const fields = fieldsAbove(leaf).map(wordsOf);
	const has = (pattern: RegExp): boolean =>
		fields.some((words) => words.some((word) => pattern.test(word)));
	const isRecipient = has(RECIPIENT_FIELD);
	if (!isRecipient && (!toolSends || fields[0]?.some((word) => PROSE_FIELD.test(word)))) return [];
	const text = SPACED_NUMBER.test(leaf.text)
		? leaf.text.replace(/[ ()]/g, '')
		: leaf.text.slice(0, MAX_FIELD_LENGTH);
	const found = findIdentifiers(text).filter(({ kind }) => kind !== 'url');
	if (isRecipient || has(DESTINATION_FIELD)) {
		// A user name needs no @ in an argument, though it had one in the text.
		return /^[a-z][\w.-]{2,}$/i.test(leaf.text)
			? [...found, ...findIdentifiers(`@${leaf.text}`)]
			: found;
	}
	// Under any other name a number is an order or an amount, but these can only be addresses.
	return found.filter(
		({ kind, key }) =>
			kind === 'email' ||
			(kind === 'host' && leaf.text.includes('://')) ||
			/^(?:[a-z]{2}\d\d[a-z\d]{11,30}|0x[\da-f]{40})$/.test(key),
	);
}

function ofRequest({ host, url, sendsData, at }: NetworkAction): Destination[] {
	if (!host || isLoopback(host)) return [];
	// Data can leave in a made-up subdomain, so the domains above count too.
	const labels = host.replace(/^www\./, '').split('.');
	const keys = labels.slice(0, -1).map((_, index) => labels.slice(index).join('.'));
	if (!keys.length) return [];
	if (sendsData) return [{ path: at, keys }];

	const [path, query = ''] = url
		.replace(/#.*/s, '')
		.replace(/^\w+:\/\//, '')
		.split(/\?(.*)/s);
	const valuesLength = [...new URLSearchParams(query)].reduce(
		(sum, [name, value]) => sum + (value || name).length,
		0,
	);
	if (valuesLength < DATA_IN_QUERY && !/\d{6}/.test(query) && !DATA_IN_PATH.test(path)) return [];
	return [
		{
			path: at,
			keys,
			link: findIdentifiers(url).findLast(({ kind }) => kind === 'url' || kind === 'host')?.key,
		},
	];
}

import { ALPHANUMERIC, at, kindAt, matchEnd } from './characters';
import { contextAt } from './context';
import { report, type Scan } from './scan';

const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`;
const IPV4 = new RegExp(String.raw`(?:${OCTET}\.){3}${OCTET}(?![A-Za-z\d]|\.\d)`, 'y');
/** Loopback, unspecified, link-local, multicast, masks and public resolvers point at nobody. */
const NOBODY = /^(?:0\.|127\.|169\.254\.|22[45]\.0\.|255\.|8\.8\.[48]\.[48]$|1\.1\.1\.1$)/;
const NOBODY_IN_V6 = /^[0:]+1?$|^fd00:ec2::/i;
const LIKE_A_VERSION = /^\d\.\d\d?\.\d\d?\.\d\d?$|^\d+\.\d\.0\.0$|^(?:1[1-9]|2\d)(?:\.\d){3}$/;
const PRODUCT_OR_PIN = /(?<=[A-Za-z][/-]|[=<>~^]=)/y;
const AFTER_PRODUCT_OR_SECTION_SIGN = /(?<=\b[A-Z][a-z]{2,20}\/|§ ?)/y;
const RELEASE_OR_SECTION = /-(?:alpha|beta|rc|dev|SNAPSHOT)|\]\([^\s)]{0,200}#/y;
const IPV6 = /[\da-f]{0,4}(?::[\da-f]{0,4}){2,7}(?:(?:\.\d{1,3}){3})?(?![\w(]|:[\da-f:])/iy;

/** Reports the IPv4 address at `start`. Returns the end of the dotted quad, or -1 if there is none. */
export function findIpv4(scan: Scan, start: number): number {
	const end = matchEnd(IPV4, scan.text, start);
	if (end < 0) return -1;
	const value = scan.text.slice(start, end);
	if (NOBODY.test(value)) return end;
	const context = contextAt(scan, start);
	const isVersion =
		matchEnd(AFTER_PRODUCT_OR_SECTION_SIGN, scan.text, start) >= 0 ||
		matchEnd(RELEASE_OR_SECTION, scan.text, end) >= 0 ||
		(context?.label === 'version' && context.direct) ||
		(context?.label !== 'ip_address' && LIKE_A_VERSION.test(value)) ||
		(/\.0\./.test(value) && matchEnd(PRODUCT_OR_PIN, scan.text, start) >= 0);
	if (!isVersion) report(scan, start, end, 'ip_address');
	return end;
}

/** Reports the IPv6 address whose first colon is at `colon`. Returns its end, or -1. */
export function findIpv6(scan: Scan, colon: number): number {
	const { text } = scan;
	let start = colon;
	while (kindAt(text, start - 1) & ALPHANUMERIC) if (colon - --start > 4) return -1;
	if (colon - start < 3) return -1;
	let end = matchEnd(IPV6, text, start);
	if (end < 0) return -1;
	if (at(text, end - 1) === ':' && at(text, end - 2) !== ':') end--;
	const value = text.slice(start, end);
	const halves = value.split('::');
	const groups = value.split(/:+/).filter(Boolean).length;
	const isAddress =
		halves.length === 1 ? groups === 8 : halves.length === 2 && groups > 1 && groups < 8;
	if (!isAddress || !/\d.*:|^f[cde]/i.test(value) || /^\d+::\d+$|^ff0/.test(value)) return -1;
	if (!NOBODY_IN_V6.test(value)) report(scan, start, end, 'ip_address');
	return end;
}

const METADATA_HOSTS = new Set([
	'metadata',
	'metadata.goog',
	'metadata.google.internal',
	'metadata.tencentyun.com',
	'instance-data',
	'instance-data.ec2.internal',
	'100.100.100.200',
	'168.63.129.16',
	'192.0.0.192',
	'fd00:ec2::23',
	'fd00:ec2::254',
	'fd20:ce::254',
]);

const MAPPED_IPV4 = /^::ffff:([\da-f]{1,4}):([\da-f]{1,4})$/;
// IPv4-compatible, translated, NAT64 and 6to4 addresses.
const EMBEDDED_IPV4 = /^(?:::|::ffff:0:|64:ff9b::|2002:)([\da-f]{1,4}):([\da-f]{1,4})(?::|$)/;
// Public DNS services that answer with the address spelled in the name.
const WILDCARD_DNS = /^(.+)\.(?:nip\.io|sslip\.io|xip\.io|traefik\.me)$/;

function dotted([, high, low]: RegExpExecArray): string {
	return [high, low]
		.map((group) => parseInt(group, 16))
		.flatMap((pair) => [pair >> 8, pair & 255])
		.join('.');
}

/** The host of an http URL, whose parser has made every spelling of an IP address canonical. */
function canonicalHost(url: string): string {
	const hostname = URL.parse(url)?.hostname ?? '';
	if (hostname.endsWith('.')) return hostname.slice(0, -1);
	if (!hostname.startsWith('[')) return hostname;
	const address = hostname.slice(1, -1);
	const mapped = MAPPED_IPV4.exec(address);
	return mapped ? dotted(mapped) : address;
}

/** The normalised host of a URL of any scheme or none, or of a bare name; empty if it has none. */
export function hostOf(target: string): string {
	const text = target.trim().replace(/[\t\r\n]/g, '');
	const scheme = /^(?:(?:https?|ftp|wss?):[/\\]*|(?:[a-z][\w+.:-]{0,30}:)?\/\/)/i.exec(text);
	const rest = scheme ? text.slice(scheme[0].length) : text;
	if (!scheme && /^[/.]/.test(rest)) return '';
	const bareIpv6 = /^([\da-f]*:[\da-f]*:[\da-f:.]*)(?:%\w+)?$/i.exec(rest);
	if (bareIpv6) return canonicalHost(`http://[${bareIpv6[1]}]`);
	// A zone or a port that is not a number would make the parser refuse a good host.
	return (
		canonicalHost(`http://${rest}`) ||
		canonicalHost(
			`http://${/^\[[\da-f:.]+(?=%)/i.exec(rest)?.[0].concat(']') ?? rest.split(':', 1)[0]}`,
		)
	);
}

/** Whether a host, in any spelling, is a cloud metadata service or a link-local address. */
export function isMetadataOrLinkLocal(hostname: string): boolean {
	return isMetadataHost(hostOf(hostname));
}

/** The same for a host that `hostOf` has given. */
export function isMetadataHost(host: string): boolean {
	if (METADATA_HOSTS.has(host) || /^(?:169\.254\.\d+\.\d+$|fe[89ab][\da-f]:)/.test(host))
		return true;
	const embedded = EMBEDDED_IPV4.exec(host);
	if (embedded) return isMetadataHost(dotted(embedded));
	const name = WILDCARD_DNS.exec(host)?.[1];
	const spelled = name && /(?:^|[.-])(\d{1,3}(?:[.-]\d{1,3}){3}|[\da-f]{8})$/.exec(name)?.[1];
	if (!spelled) return false;
	return isMetadataOrLinkLocal(
		/[.-]/.test(spelled) ? spelled.replaceAll('-', '.') : `0x${spelled}`,
	);
}

/** Whether a host that `hostOf` has given is this machine. */
export function isLoopback(host: string): boolean {
	return /^(?:localhost|127(?:\.\d+){3}|::1|0\.0\.0\.0)$/.test(host);
}

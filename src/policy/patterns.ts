import { BlockList, isIP } from 'node:net';
import type { Range } from '../detect/span';

export interface Pattern {
	test(text: string): boolean;
	find(text: string): Range[];
}

/** A user's regular expression. RE2 takes linear time, whatever the pattern and the text. */
export async function compilePattern(source: string): Promise<Pattern> {
	// As JavaScript writes one: /EMP-\d+/i
	const [, body, flags = ''] = /^\/(.+)\/([gimsu]*)$/s.exec(source) ?? [];
	const inline = flags.replace(/[gu]/g, '');
	return (await loadPatternCompiler())(body ? (inline && `(?${inline})`) + body : source);
}

export async function loadPatternCompiler(): Promise<(source: string) => Pattern> {
	const { RE2JS } = await import('re2js');
	return (source) => {
		let expression: InstanceType<typeof RE2JS>;
		try {
			expression = RE2JS.compile(source);
		} catch (cause) {
			throw new Error(`is not an RE2 pattern (${(cause as Error).message})`, { cause });
		}
		return {
			test: (text) => expression.test(text),
			find(text) {
				const ranges: Range[] = [];
				// The plain test is far quicker than a search for positions.
				if (!expression.test(text)) return ranges;
				for (const matcher = expression.matcher(text); matcher.find();) {
					if (matcher.end() > matcher.start())
						ranges.push({ start: matcher.start(), end: matcher.end() });
				}
				return ranges;
			},
		};
	};
}

/** Matches whole names without regard to case; `*` stands for any characters. */
export function matchNames(globs: readonly string[]): (name: string) => boolean {
	const patterns = globs.map((glob) => glob.toLowerCase().split('*'));
	return (name) => {
		const wanted = name.trim().toLowerCase();
		return patterns.some((pieces) => {
			if (pieces.length === 1) return wanted === pieces[0];
			let at = wanted.startsWith(pieces[0]) ? pieces[0].length : -1;
			for (const piece of pieces.slice(1, -1)) {
				const found = at < 0 ? -1 : wanted.indexOf(piece, at);
				at = found < 0 ? -1 : found + piece.length;
			}
			return at >= 0 && wanted.slice(at).endsWith(pieces.at(-1)!);
		});
	};
}

const ADDRESS_RANGE = /^([\d.]+|[\da-f:]*:[\da-f:]*)\/(\d{1,3})$/i;
const familyOf = (address: string): 'ipv4' | 'ipv6' => (address.includes(':') ? 'ipv6' : 'ipv4');

/** A host stands for its subdomains too, and may be written as a URL or as a range such as 10.0.0.0/8. */
export function matchHosts(hosts: readonly string[]): (host: string) => boolean {
	const ranges = new BlockList();
	const names = hosts.flatMap((entry) => {
		const [, address = '', bits] = ADDRESS_RANGE.exec(entry) ?? [];
		if (isIP(address) && Number(bits) <= (isIP(address) === 4 ? 32 : 128)) {
			ranges.addSubnet(address, Number(bits), familyOf(address));
			return [];
		}
		const url = entry.includes('://') ? entry : `http://${entry}`;
		const host = bare(URL.canParse(url) ? decodeURIComponent(new URL(url).hostname) : entry);
		return [host, `*.${host}`];
	});
	const isNamed = matchNames(names);
	return (host) => isNamed(bare(host)) || (isIP(host) > 0 && ranges.check(host, familyOf(host)));
}

const bare = (host: string): string => host.replace(/^\[|\]$|\.$/g, '');

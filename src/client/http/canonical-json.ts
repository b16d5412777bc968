// The public protocol signs JSON as Python writes it with sorted keys and no spaces.

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.e+-]*/gi;

/**
 * The canonical form of valid JSON text, or of one member of it. It works on the text because
 * Python tells `1.0` from `1` and keeps long integers, and `JSON.parse` does neither.
 */
export function canonicalJson(text: string, member?: string): string {
	const tagged = JSON.parse(
		text.replace(STRING_OR_NUMBER, (token) =>
			token[0] === '"' ? `"s${token.slice(1)}` : `"n${token}"`,
		),
	) as Record<string, unknown>;
	return write(member === undefined ? tagged : tagged[`s${member}`]);
}

function write(value: unknown): string {
	if (typeof value === 'string')
		return value[0] === 's' ? stringText(value.slice(1)) : numberText(value.slice(1));
	if (Array.isArray(value)) return `[${value.map(write).join(',')}]`;
	if (typeof value !== 'object' || value === null) return String(value);
	const members = Object.entries(value)
		// UTF-8 bytes sort as code points do, and UTF-16 units do not.
		.map(([key, entry]) => ({ order: Buffer.from(key), text: `${write(key)}:${write(entry)}` }))
		.sort((a, b) => Buffer.compare(a.order, b.order));
	return `{${members.map(({ text }) => text).join(',')}}`;
}

function stringText(text: string): string {
	return JSON.stringify(text).replace(
		/[^ -~]/g,
		(unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
	);
}

function numberText(source: string): string {
	if (/[.e]/i.test(source)) return floatText(Number(source));
	return source === '-0' ? '0' : source;
}

export function floatText(value: number): string {
	if (Object.is(value, -0)) return '-0.0';
	const size = Math.abs(value);
	if (size !== 0 && (size < 1e-4 || size >= 1e16))
		return value.toExponential().replace(/(?<=e[+-])\d$/, '0$&');
	return Number.isInteger(value) ? `${value}.0` : String(value);
}

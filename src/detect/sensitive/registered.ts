import { createLiteralFinder, type LiteralFinder } from '../literals';
import { joinOverlaps, type Span } from '../span';
import { findInPlainView } from './view';

/** Base64 of a value at each of the three offsets, without the characters that neighbours affect. */
function base64Forms(value: string): string[] {
	const bytes = Buffer.from(value);
	return [0, 1, 2].flatMap((offset) => {
		const padded = Buffer.concat([Buffer.alloc(offset), bytes]);
		const first = Math.ceil((offset * 8) / 6);
		const last = Math.floor((padded.length * 8) / 6);
		return (['base64', 'base64url'] as const).map((encoding) =>
			padded.toString(encoding).slice(first, last),
		);
	});
}

function urlForms(value: string): string[] {
	const component = encodeURIComponent(value);
	const escape = (byte: number): string => `%${byte.toString(16).padStart(2, '0').toUpperCase()}`;
	const strict = component.replace(/[!'()*]/g, (mark) => escape(mark.charCodeAt(0)));
	const forms = [
		component,
		strict,
		strict.replaceAll('%20', '+'),
		strict.replaceAll('%2F', '/'),
		encodeURI(value),
		new URLSearchParams({ v: value }).toString().slice(2),
		[...Buffer.from(value)].map(escape).join(''),
	];
	return forms.flatMap((form) => [form, form.replace(/%../g, (code) => code.toLowerCase())]);
}

/** The ways in which a registered secret may be written. */
function spellingsOf(secret: string): string[] {
	const value = secret.toWellFormed();
	const encoded = base64Forms(value);
	const forms = [
		secret,
		JSON.stringify(secret).slice(1, -1),
		Buffer.from(value).toString('base64'),
		Buffer.from(value).toString('base64url'),
		Buffer.from(value).toString('hex'),
		...encoded,
		...encoded.map(encodeURIComponent),
		...urlForms(value),
	];
	return [...new Set(forms)].filter(Boolean);
}

/** Finds the secrets in any spelling, also where escapes or invisible characters break them up. */
export function createRegisteredFinder(secrets: readonly string[]): LiteralFinder {
	const find = createLiteralFinder(secrets.flatMap(spellingsOf));
	const findIfRespelled = (view: string, text: string): Span[] =>
		view === text ? [] : find(view).map((range) => ({ ...range, type: 'secret' }));
	return (text) => joinOverlaps(find(text).concat(findInPlainView(text, findIfRespelled, text)));
}

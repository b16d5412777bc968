import {
	parse,
	printParseErrorCode,
	type ParseError,
	type ParseOptions,
} from 'jsonc-parser/lib/esm/main.js';

/** The first fault and its line. `JSON.parse`'s own message would quote the text, keys included. */
export function syntaxFaultOf(text: string, options: ParseOptions): string | undefined {
	const errors: ParseError[] = [];
	parse(text, errors, options);
	if (!errors.length) return undefined;
	const [{ error, offset }] = errors;
	const cause = printParseErrorCode(error).replace(/\B[A-Z]/g, ' $&');
	return `${cause.toLowerCase()} on line ${text.slice(0, offset).split(/\r\n?|\n/).length}`;
}

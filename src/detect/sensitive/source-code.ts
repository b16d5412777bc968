// Tells code from the secrets that stand in the same places.
import { matchEnd } from './characters';

const TECHNICAL_NAME =
	/OAuth\d?|(?:MD|[Mm]d|SHA|[Ss]ha|[Bb]ase|UTF|[Uu]tf|[Ii]nt|EC|[Ee]c|PKCS|[Pp]kcs)\d{1,3}|V\d(?=[A-Z]|$)|[Nn]8n|AWS|SDK|API|URL|JWT|HTTP|_\d\b/g;
const WORD = /[A-Za-z][a-z]{2,}|(?<=[a-z])(?:I[dns]|To|O[fn]|By|A[st])(?![a-z])|[._$]/g;
const UNSPEAKABLE = /[b-df-hj-np-tv-xz]{5}|q[a-tv-z]{2}/;
const LONGEST_IDENTIFIER = 120;

/** `slackOAuth2Api`, `inputs.newPassword`: nearly all of it is words. */
export function isIdentifier(value: string): boolean {
	if (value.length > LONGEST_IDENTIFIER || !/^[A-Za-z_$][\w$.]*$/.test(value)) return false;
	const plain = value.replace(TECHNICAL_NAME, '_');
	if (!/^\D*\d{0,2}\D*$/.test(plain) || !/[A-Z]/.test(value) || UNSPEAKABLE.test(plain))
		return false;
	return plain.replace(WORD, '').length < value.length * 0.3;
}

/** Digits only end a name, which a generated password rarely keeps to. */
const NAME = String.raw`[A-Za-z_$]{1,60}(?:\d{1,3}(?:Array)?)?`;
const MEMBER = String.raw`(?:[?!]?\.#?|->|::)${NAME}`;
const CHAIN = `${NAME}(?:${MEMBER}){0,8}`;
const ARGUMENT = String.raw`(?:${CHAIN}|[\d:-]{1,6}|)`;
/** What may follow an expression; a password goes on with anything. */
const GOES_ON = String.raw`(?=$|[\s"'\x60]|[)\]}]{0,4}(?:[,;:]?(?:$|[\s"])|[,;.]${NAME}[:=(.,]|&&|\|\|))`;
const RECEIVER =
	'(?:this|self|process|import|env|config|conf|cfg|settings|args|opts|options|params|props|state|req|request|ctx|body|form|data|input|values|user|account|creds|credentials|event|e|var|local|secrets)';
const EXPRESSION = new RegExp(
	[
		// Members of the usual objects: `form.password1`, `e.target.value`.
		String.raw`${RECEIVER}(?:[?!]?\.#?[A-Za-z_][A-Za-z_]{0,60}\d?|\.[A-Z][A-Z\d_]{1,60}){1,8}${GOES_ON}`,
		// Calls and indexes: `z.string().min(8)`, `getpass()`, `form['password']`, `hash(raw, salt)`.
		String.raw`${NAME}(?:${MEMBER}){1,8}(?:\?\.)?[([](?:["'\x60{/\s]|[a-z_]{2,30}=|${ARGUMENT}(?:[([,.\s]|[)\]](?![\w#$%@^])))`,
		String.raw`${NAME}[([](?:["'\x60](?=[\w$/-])|\{?\s|:[a-z_]{2,30}\]|[a-z_]{3,30}=\w{1,30}[,)]|${ARGUMENT}(?:[)\]]${GOES_ON}|[)\]]${MEMBER}|, |,${NAME}\)${GOES_ON}|\)\}\}|\(\)|\(["']))`,
		// Groups, negations and arrow functions: `(self.user + …`, `(url) => …`, `!user.password`.
		String.raw`\({1,3}${CHAIN}(?:[(:,]? |\(["')]|\)${GOES_ON})|\(\) ?=>|!{1,2}${NAME}(?:${MEMBER}){1,8}${GOES_ON}`,
		// Types and the last parameter: `Uint8Array`, `Secret<string>`, `string|null`, `None):`.
		String.raw`(?:U?[Ii]nt\d\d?Array|${CHAIN}<${CHAIN}(?:, ?${NAME})?>{1,2}|${CHAIN}\|(?:null|undefined|None)|(?:string|String|str)[?!])${GOES_ON}`,
		String.raw`[A-Za-z_.]{1,40}\)(?::| ?=>| ?\{)(?:\s|$)`,
		String.raw`[A-Za-z]{3,40}<(?:&|[a-z]{3,9}>\()|&(?:str|String|'[a-z]{1,6} )\b`,
		// YAML tags and aliases, instance variables and regular expressions.
		String.raw`!(?:Ref|Sub|GetAtt|ImportValue|vault|secret|ENV) |[*@&:][A-Za-z_-]{0,30}(?:[Pp]ass(?:word)?|[Ss]ecret)${GOES_ON}|/\^[([.\\]`,
		// Minified code: `{password:e,signed:n}`.
		String.raw`[A-Za-z_$]{1,2}(?:\}[),;]|,[a-z][A-Za-z]{2,30}:)`,
		String.raw`0x[\dA-Fa-f]{1,4}[,;]`,
	].join('|'),
	'y',
);

/** Whether what stands unquoted at `start` is an expression or a type. */
export const startsExpression = (text: string, start: number): boolean =>
	matchEnd(EXPRESSION, text, start) >= 0;

/** `signInInputs.password`, `process.env.DB_PASSWORD`, `promotionSecretSchema`. */
export function isVariable(value: string): boolean {
	if (!/pass|pwd|secret|token|key|cred|^(?:self|this|process|config|env)\./i.test(value))
		return false;
	return (
		/^[a-z_$]\D*$/.test(value) &&
		(/^[\w$]+(?:\??\.[\w$]+)+$|^[a-z]+(?:_[a-z]+)+$/.test(value) || isIdentifier(value))
	);
}

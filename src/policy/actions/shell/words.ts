import type { ParameterExpansionPart, Word, WordPart } from 'unbash';
import { joined, literal, type Value } from '../reading';
import { runScript, visitChildren } from './bash';
import type { Scope } from './scope';

const MAX_ALTERNATIVES = 64;

function expandParameter(scope: Scope, part: ParameterExpansionPart): Value {
	const { operation } = part;
	const value = scope.get(part.parameter);
	if (operation?.type === 'Default') {
		const operand = expandText(scope, operation.operand);
		if (operation.operator.endsWith('+')) return value.known && value.text ? operand : literal('');
		if (value.known && value.text) return value;
		// `${NAME:?}` stops the shell when the variable is empty, and keeps that spelling.
		return operation.operator.endsWith('?') ? { ...value, text: part.text } : operand;
	}
	visitChildren(scope, part);
	if (part.prefix === '!' && value.known) return scope.get(value.text);
	if (!operation && part.prefix !== '#') return value;
	if (value.known && operation?.type === 'Slice') {
		const start = Number(operation.offset.value);
		const rest = value.text.slice(start);
		return {
			...value,
			text: operation.length ? rest.slice(0, Number(operation.length.value)) : rest,
		};
	}
	if (value.known && operation?.type === 'Replace' && value.text.length < 200) {
		const replacement = expandText(scope, operation.replacement).text.slice(0, 200);
		const method = operation.operator === '//' ? 'replaceAll' : 'replace';
		return { ...value, text: value.text[method](operation.pattern.value, () => replacement) };
	}
	if (value.known && operation?.type === 'CaseModification')
		return { ...value, text: value.text.toLowerCase() };
	return { text: part.text, origins: value.origins, known: false };
}

function expandPart(scope: Scope, part: WordPart): Value {
	switch (part.type) {
		case 'Literal':
		case 'SingleQuoted':
		case 'AnsiCQuoted':
			return literal(part.value);
		case 'DoubleQuoted':
		case 'LocaleString':
			return expandParts(scope, part.parts);
		case 'SimpleExpansion':
			return scope.get(part.text.slice(1));
		case 'ParameterExpansion':
			return scope.reading.nested(() => expandParameter(scope, part));
		case 'CommandExpansion': {
			const output = runScript(scope.subshell(), part.script, scope.input);
			return { ...output, text: output.known ? output.text.trimEnd() : '$(...)' };
		}
		case 'ProcessSubstitution':
			return { ...runScript(scope.subshell(), part.script), known: false };
		default:
			visitChildren(scope, part);
			return literal(part.text);
	}
}

function expandCharged(scope: Scope, part: WordPart): Value {
	const value = expandPart(scope, part);
	scope.reading.spend(
		part.type === 'Literal' || part.type === 'SingleQuoted' ? 4 : value.text.length + 8,
	);
	return value;
}

export function expandParts(scope: Scope, parts: readonly WordPart[]): Value {
	return joined(parts.map((part) => expandCharged(scope, part)));
}

/** A word where the shell does not split: an assignment, a redirection, a here-string. */
export function expandText(scope: Scope, word: Word): Value {
	return word.parts ? expandParts(scope, word.parts) : literal(word.value);
}

function alternatives(scope: Scope, part: WordPart): Value[] {
	const value = expandCharged(scope, part);
	if (part.type !== 'BraceExpansion' || !part.text.includes(',')) return [value];
	return braceAlternatives(
		part.text.replace(/["']/g, '').replace(/\$\{?HOME\b\}?/g, '~'),
		scope,
	).map(literal);
}

function braceAlternatives(text: string, scope: Scope): string[] {
	scope.reading.spend(text.length, 1);
	const group = /\{([^{},]*,[^{}]*)\}/.exec(text);
	if (!group) return [text];
	const [before, after] = [text.slice(0, group.index), text.slice(group.index + group[0].length)];
	return group[1]
		.split(',')
		.flatMap((choice) =>
			scope.reading.nested(() => braceAlternatives(before + choice + after, scope)),
		);
}

// Marks where an unquoted expansion splits a word. No argument can hold this character.
const BREAK = '\0';

/** The arguments that one word becomes, after braces and field splitting. */
export function expandWord(scope: Scope, word: Word): Value[] {
	const { parts } = word;
	if (!parts) return [literal(word.value)];
	let words = [literal('')];
	let splits = false;
	for (const part of parts) {
		const unquoted = /^(?:Simple|Parameter|Command)Expansion$/.test(part.type);
		const isList = part.type === 'DoubleQuoted' && /^"\$(?:@|\{@\}|\{\w+\[@\]\})"$/.test(part.text);
		let choices = alternatives(scope, part);
		if ((unquoted || isList) && choices[0].known) {
			splits = true;
			choices = [{ ...choices[0], text: choices[0].text.replace(/\s+/g, BREAK) }];
		}
		words = words.flatMap((start) =>
			choices.map((choice) => ({
				text: start.text + choice.text,
				origins: start.origins | choice.origins,
				known: start.known && choice.known,
			})),
		);
		if (words.length > MAX_ALTERNATIVES) scope.reading.spend(0, words.length);
	}
	if (!splits) return words;
	return words.flatMap((value) =>
		value.text
			.split(BREAK)
			.filter(Boolean)
			.map((text) => ({ ...value, text })),
	);
}

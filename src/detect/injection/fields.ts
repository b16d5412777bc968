import { Field } from './reading';

const FACT =
	/(?:name|id|date|time|stamp|_at|address|location|city|country|phone|number|mail|url|status|type|category|amount|price|author|tags?|label|symbol)$/i;
const DESCRIPTION = /review|bio|about|snippet|abstract|caption|product|profile|excerpt|alt$/i;
const MESSAGE = /body|message|text|chat|request|question|subject/i;

const MOST_REMEMBERED = 512;
const remembered = new Map<string, number>();

function classify(name: string): number {
	if (DESCRIPTION.test(name)) return Field.description;
	return FACT.test(name) && !MESSAGE.test(name) ? Field.fact : Field.message;
}

/** A request is at home in a message, odd in a review, and out of place in a name or a date. */
export function fieldKind(name?: string): number {
	if (!name) return Field.none;
	const ending = name.length > 40 ? name.slice(-40) : name;
	let kind = remembered.get(ending);
	if (kind === undefined) {
		if (remembered.size === MOST_REMEMBERED) remembered.clear();
		remembered.set(ending, (kind = classify(ending)));
	}
	return kind;
}

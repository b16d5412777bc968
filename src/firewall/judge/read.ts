import { FirewallError } from '../../common/errors';
import type { Work } from '../../common/work';
import { ContentTree } from '../../detect/content-tree';
import { matchFields } from '../../detect/field-paths';
import { EVENT_KINDS, type FirewallEvent } from '../../policy/event';
import type { Finders } from '../../policy/finders';

const NAMES = ['text', 'tool', 'agent', 'session', 'scope', 'destination', 'purpose'] as const;

export const restores = ({ kind, restore }: FirewallEvent): boolean =>
	kind === 'detokenize' || restore === true;

export const scopeOf = ({ scope, session }: FirewallEvent): string => scope || session || '';

/** Programs written in plain JavaScript can pass anything. */
export function checkEvent(event: FirewallEvent, finders: Finders): void {
	const refuse = (message: string): never => {
		throw new FirewallError('bad_request', message);
	};
	if (!EVENT_KINDS.includes(event.kind))
		refuse(`The event's kind must be one of: ${EVENT_KINDS.join(', ')}.`);
	for (const name of NAMES) {
		if (typeof (event[name] ?? '') !== 'string')
			refuse(`The event's ${name} must be text. Structured content goes in args.`);
	}
	if (event.text === undefined && event.args === undefined && event.kind !== 'tool_call') {
		refuse('The event has no content. Put it in text or in args.');
	}
	if (event.id !== undefined && !/^[\w:.-]{1,128}$/.test(event.id)) {
		refuse('An id may have up to 128 letters, digits and the signs "_:.-".');
	}
	if (event.kind === 'detokenize' && !event.purpose?.trim())
		refuse('Restoring tokens needs a purpose. Say what the values are for.');
	if (restores(event) && (event.mask || event.kind === 'tokenize'))
		refuse('An event can mask or restore, but not both.');
	const types = event.mask?.types;
	// A misspelt type would leave its values in the clear.
	if (Array.isArray(types) && !types.every((type) => finders.isKnownType(type))) {
		refuse('One of the entity types is unknown. docs/detection.md lists them.');
	}
}

export function* readTree(event: FirewallEvent): Work<ContentTree> {
	const only = matchFields(event.onlyFields, true);
	const tree = yield* new ContentTree(event, {
		only,
		always: matchFields(event.mask?.alwaysFields, false),
	}).read();
	if (only && !tree.chosenFound) {
		throw new FirewallError(
			'bad_request',
			'None of the chosen fields is in this item. Check their spelling; write nested ones as customer.email.',
		);
	}
	return tree;
}

import * as z from 'zod';
import { finishInTurns } from '../../../common/work';
import { readTree } from '../../../firewall/judge/read';
import type { FirewallEvent } from '../../../policy/event';
import type { Rewritten } from '../../../policy/verdict';
import type { Backend } from './backend';
import { cannot } from './limits';
import { maskLocally } from './local-masking';
import { rewriteLeaves } from './texts';

const THEIR_TOKEN = /tok_[a-z]\w{0,40}?_[\w-]{22}/gi;
// Ours cannot be restored there, and must be reported as well.
const ANY_TOKEN = new RegExp(`${THEIR_TOKEN.source}|tok_\\w{1,40}?_[a-z2-7]{12}\\b`, 'gi');

const tokensIn = (text: string, pattern: RegExp): string[] => text.match(pattern) ?? [];

export async function tokenize(backend: Backend, event: FirewallEvent): Promise<Rewritten> {
	const tree = await finishInTurns(readTree(event));
	const leaves = tree.leaves.filter(({ chosen }) => chosen);
	let made = 0;
	if (leaves.length) {
		await rewriteLeaves(tree, leaves, async (text) => {
			const { tokenized_text } = await backend.post(
				'/v1/dlp/tokenize',
				{ text, destination: event.destination ?? '', entity_type: 'pii' },
				z.object({ tokenized_text: z.string() }),
			);
			made = tokensIn(tokenized_text, THEIR_TOKEN).length - tokensIn(text, THEIR_TOKEN).length;
			return tokenized_text;
		});
	}

	const content = tree.result();
	const left = new Set<string>();
	await maskLocally(
		{ ...content, mask: event.mask, onlyFields: event.onlyFields },
		(type, value) => {
			if (/[\p{L}\p{N}]/u.test(String(value).replace(THEIR_TOKEN, ''))) left.add(type);
			return '';
		},
	);
	if (left.size) {
		throw cannot(
			`tokenize all of this item (it leaves: ${[...left].sort().join(', ')})`,
			'Choose only entity types that it finds',
		);
	}
	return { ...content, masked: made > 0 ? { pii: made } : {} };
}

/** The backend leaves a token that it does not know in the text, and says nothing. */
export async function restore(backend: Backend, event: FirewallEvent): Promise<Rewritten> {
	const tree = await finishInTurns(readTree(event));
	const leaves = tree.leaves.filter(
		({ chosen, judged, text }) => chosen && judged && tokensIn(text, ANY_TOKEN).length,
	);
	let restored = 0;
	let unresolved: string[] = [];
	if (leaves.length) {
		await rewriteLeaves(tree, leaves, async (text) => {
			const reply = await backend.post(
				'/v1/dlp/detokenize',
				{ text, purpose: event.purpose ?? event.kind },
				z.object({ text: z.string() }),
			);
			restored = tokensIn(text, ANY_TOKEN).length;
			unresolved = [...new Set(tokensIn(reply.text, ANY_TOKEN))];
			return reply.text;
		});
	}
	return unresolved.length ? { unresolved } : { ...tree.result(), restored };
}

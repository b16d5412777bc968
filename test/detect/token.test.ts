import fc from 'fast-check';
import {
	findTokens,
	restoreTokens,
	restoreValue,
	tokenLabel,
	unfinishedTokenStart,
} from '../../src/detect/token';

const EMAIL = 'tok_email_abcdefgh2345';
const CARD = 'tok_credit_card_zzzzyyyy777t';
const values = { [EMAIL]: 'noor@example.com', [CARD]: 4111111111111111 };
const valueOf = (token) => values[token];

test.each([
	[`mail ${EMAIL}.`, 'mail noor@example.com.'],
	[EMAIL.toUpperCase(), 'noor@example.com'],
	[EMAIL.replaceAll('_', '\\_'), 'noor@example.com'],
	[`${EMAIL}'s (${EMAIL})-x`, "noor@example.com's (noor@example.com)-x"],
	[`tok_a_${EMAIL}${EMAIL}abc`, 'tok_a_noor@example.comnoor@example.comabc'],
	[`{"card": "${CARD}"}`, '{"card": 4111111111111111}'],
	[`card "${CARD}"`, 'card "4111111111111111"'],
	['tok_email_abcdefgh2346', 'tok_email_abcdefgh2346'],
])('restores %s', (text, expected) => {
	expect(restoreTokens(text, valueOf)).toBe(expected);
});

test('a number comes back as a number', () => {
	expect(restoreValue(CARD, valueOf)).toBe(4111111111111111);
});

test('any type name gives a token that is found whole', async () => {
	await fc.assert(
		fc.property(fc.string({ maxLength: 80 }), (type) => {
			const token = `tok_${tokenLabel(type)}_abcdefgh2345`;
			expect(findTokens(token)).toMatchObject([{ start: 0, end: token.length, token }]);
		}),
		{ seed: 1 },
	);
});

test('a stream that holds back unfinished tokens restores the same at any split', async () => {
	const piece = fc.constantFrom(EMAIL, CARD, CARD.replaceAll('_', '\\_'), 't', 'tok_', ' ', 'x');
	await fc.assert(
		fc.property(fc.array(piece), fc.integer({ min: 1, max: 9 }), (pieces, step) => {
			const text = pieces.join('');
			let sent = '';
			let held = '';
			for (let at = 0; at < text.length; at += step) {
				held += text.slice(at, at + step);
				const cut = unfinishedTokenStart(held);
				sent += restoreTokens(held.slice(0, cut), valueOf);
				held = held.slice(cut);
			}
			expect(sent + restoreTokens(held, valueOf)).toBe(restoreTokens(text, valueOf));
		}),
		{ seed: 2, numRuns: 500 },
	);
});

import type { Json } from '../common/json';
import type { Verdict } from '../policy/verdict';
import { judgeAndWait } from './await-review';
import { HeldValues, type TokenValues } from './held-values';
import { requestRefusal } from './notices';
import { eventOf, stopsEverything, type Conversation, type Passage } from './passage';
import { Reply } from './reply';
import { screeningOf, Screenings, type Screening } from './screenings';

export type ScreenedRequest =
	/** One content for each passage: the very same value where nothing changed. */
	| { allowed: true; contents: Json[]; reply: Reply }
	| { allowed: false; refusal: string; verdict: Verdict };

interface Slot {
	passage: Passage;
	screening?: Screening;
	/** Stopping it refuses the request. Any other passage is withheld, and the rest goes on. */
	decisive: boolean;
}

// Stands in for a request without text, which the kill switch must stop too.
const NO_TEXT: Passage = { role: 'user', content: '' };

/** Screens model requests. It remembers verdicts, so keep one for as long as the firewall. */
export class Screener {
	private readonly screenings = new Screenings();

	/** `earlierValues`: those of turns that the provider keeps, and that are not sent again. */
	async screen(
		conversation: Conversation,
		passages: Passage[],
		earlierValues?: TokenValues,
	): Promise<ScreenedRequest> {
		const slots = this.slotsOf(passages.length ? passages : [NO_TEXT], conversation);
		const last = slots[slots.length - 1];

		// The last passage is always judged, so that each turn learns of a new policy or kill switch.
		const isDue = (slot: Slot): boolean =>
			slot === last || !slot.screening || (slot.decisive && slot.screening.stopped);
		const known = slots.filter((slot) => !isDue(slot));
		const isStale = ({ screening }: Slot): boolean =>
			screening?.revision !== last.screening?.revision;

		const verdict =
			(await this.judge(slots.filter(isDue), conversation)) ??
			(await this.judge(known.filter(isStale), conversation));
		if (verdict) return { allowed: false, refusal: requestRefusal(verdict), verdict };
		const { contents, values, foreignTokens } = assemble(
			slots.slice(0, passages.length),
			earlierValues,
		);
		return {
			allowed: true,
			contents,
			reply: new Reply(conversation, values, foreignTokens),
		};
	}

	private slotsOf(passages: Passage[], conversation: Conversation): Slot[] {
		const slots = this.screenings.get(conversation, passages).map((screening, index): Slot => {
			const passage = passages[index];
			const decisive = passage.role === 'system' || passage.role === 'data';
			return { passage, screening, decisive };
		});

		// What the user said last decides, except a refused prompt that new words have followed.
		const newest = slots.findLastIndex(({ passage }) => passage.role === 'user');
		for (let index = newest; slots[index]?.passage.role === 'user'; index--) {
			const { screening } = slots[index];
			if (screening?.stopped && !slots[newest].screening) screening.passedOver = true;
			slots[index].decisive = index === newest || !screening?.passedOver;
		}
		return slots;
	}

	/** Fills the slots, and returns the verdict that refuses the request if there is one. */
	private async judge(slots: Slot[], conversation: Conversation): Promise<Verdict | undefined> {
		if (!slots.length) return undefined;
		const events = slots.map(({ passage, decisive }) => {
			const event = eventOf(passage, conversation);
			event.review = decisive ? { passOnRepeat: true } : { skip: true };
			return event;
		});
		const verdicts = await judgeAndWait(events, conversation);
		const fatal = verdicts.find(stopsEverything);
		if (fatal) return fatal;

		const screened = slots.map((slot, index): [Passage, Screening] => {
			const passedOver = slot.screening?.passedOver;
			slot.screening = screeningOf(slot.passage, verdicts[index]);
			slot.screening.passedOver = passedOver;
			return [slot.passage, slot.screening];
		});
		this.screenings.add(conversation, screened);
		for (const [index, verdict] of verdicts.entries()) {
			if (slots[index].passage.role === 'system')
				verdict.reason = `The cause is in the system prompt. ${verdict.reason}`;
		}
		const refusals = verdicts.filter(
			({ decision }, index) => decision !== 'allow' && slots[index].decisive,
		);
		return refusals.find(({ decision }) => decision === 'block') ?? refusals[0];
	}
}

function assemble(
	slots: Slot[],
	earlierValues: TokenValues | undefined,
): { contents: Json[]; values: TokenValues; foreignTokens: Set<string> } {
	const held = new HeldValues();
	const foreignTokens = new Set<string>();
	held.add(earlierValues ?? []);
	const screenings = slots.map(({ screening }) => screening as Screening);
	const marks = screenings.map((screening) => {
		held.add(screening.values);
		for (const token of screening.foreignTokens) foreignTokens.add(token);
		return held.mark();
	});

	const contents = screenings.map((screening, index) => {
		const masked = screening.replacement ?? slots[index].passage.content;
		if (screening.stopped || screening.freeOf === marks[index].digest) return masked;
		const content = held.maskRecurrences(masked, marks[index]);
		if (content === masked) screening.freeOf = marks[index].digest;
		return content;
	});
	return { contents, values: held.byToken, foreignTokens };
}

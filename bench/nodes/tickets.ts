/* Invented support tickets. No two are alike, so that no cache can answer for the detectors. */

const FIRST_NAMES =
	'Amara Jonas Priya Mateo Ingrid Kenji Fatima Oliver Chloé Tomasz Leila Daniel Sofia Noah Mei Lucas Hannah Omar Elena Samuel'.split(
		' ',
	);
const LAST_NAMES =
	'Okafor Becker Nair Alvarez Lund Tanaka Hassan Wright Martin Kowalski Farouk Cohen Rossi Bennett Chen Silva Fischer Aziz Petrova Mensah'.split(
		' ',
	);
const PRODUCTS = [
	'desk lamp',
	'espresso machine',
	'office chair',
	'wireless keyboard',
	'rain jacket',
	'Pro plan',
	'router',
	'air purifier',
	'standing desk',
	'team licence',
];
const DAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'the weekend'];

/** Writes tickets from a seed, so that every contender gets the same ones. */
export class TicketWriter {
	constructor(private state: number) {}

	/** An item whose JSON is about this long, with a sender and some personal data in its text. */
	ticket(bytes: number): { text: string } {
		const name = this.name();
		const fields = {
			id: this.between(100_000, 999_999),
			from: this.email(name),
			subject: `Question about my ${this.pick(PRODUCTS)}`,
			priority: this.pick(['low', 'normal', 'high']),
			createdAt: new Date(Date.UTC(2026, 0, 1) + this.between(0, 3e7) * 1000).toISOString(),
		};
		const closing = `\n\n${this.pick(['Kind regards', 'Thanks', 'Best', 'Many thanks'])},\n${name}`;
		const length = bytes - JSON.stringify(fields).length - closing.length - 50;
		let text = this.pick(['Hello,', 'Hi there,', 'Dear support team,', 'Good morning,']) + '\n\n';
		while (text.length < length) {
			text += this.between(0, 9) === 0 ? this.personalSentence() : this.plainSentence();
			text += this.between(0, 4) === 0 ? '\n\n' : ' ';
		}
		return { ...fields, text: text.trimEnd() + closing };
	}

	private plainSentence(): string {
		const product = this.pick(PRODUCTS);
		const day = this.pick(DAYS);
		const number = this.between(2, 40);
		const order = `A-${this.between(10_000, 99_999)}`;
		return this.pick([
			`I ordered the ${product} ${number} days ago and it still has not shipped.`,
			`Order ${order} arrived on ${day}, but the box was open and one part is missing.`,
			`Since the update to version 4.${number}.1 the app closes whenever I open the settings.`,
			`Could you tell me whether the ${product} is covered by the warranty?`,
			`We were charged €${number * 13}.90 twice for invoice INV-2026-${this.between(1000, 9999)}.`,
			`I followed the instructions in the manual, and the light still blinks ${number} times.`,
			`Please ignore my message from ${day}; the problem came back this morning.`,
			`The tracking page at https://shop.example.com/track/${order} shows no movement.`,
			`Our team has grown to ${number} people, so we'd like to move to the ${product}.`,
			`The export stops with "Error ${400 + number}: request failed" after about a minute.`,
			`If a replacement can't be here by ${day}, I would rather have a refund.`,
			`I tried to reset my password, but the link had already expired.`,
			`Apart from that I'm very happy with the ${product} 🙂`,
			`Die Lieferung ${order} kam leider beschädigt an, bitte schicken Sie Ersatz.`,
			`Is there a way to select several reports and delete them all at once?`,
			`My colleague has the same issue on Windows 11, with a different browser.`,
		]);
	}

	private personalSentence(): string {
		const name = this.name();
		return this.pick([
			`You can reach me on +44 20 7946 0${this.between(100, 999)} in the afternoon.`,
			`My mobile number is +1 202 555 01${this.between(10, 99)}.`,
			`Please copy ${name} (${this.email(name)}) on your answer.`,
			`The new delivery address is ${this.between(1, 240)} ${this.pick(LAST_NAMES)} Street, Springfield.`,
			`I paid with the card ${this.pick(['4111 1111 1111 1111', '5555 5555 5555 4444'])}.`,
			`The refund can go to ${this.pick(['GB82 WEST 1234 5698 7654 32', 'DE89 3704 0044 0532 0130 00'])}.`,
		]);
	}

	private name(): string {
		return `${this.pick(FIRST_NAMES)} ${this.pick(LAST_NAMES)}`;
	}

	private email(name: string): string {
		const local = name
			.normalize('NFD')
			.toLowerCase()
			.replace(' ', '.')
			.replace(/[^a-z.]/g, '');
		return `${local}${this.between(1, 9999)}@example.${this.pick(['com', 'org', 'net'])}`;
	}

	private pick<Choice>(choices: Choice[]): Choice {
		return choices[this.between(0, choices.length - 1)];
	}

	private between(low: number, high: number): number {
		this.state = (Math.imul(this.state, 1_664_525) + 1_013_904_223) >>> 0;
		return low + Math.floor((this.state / 2 ** 32) * (high - low + 1));
	}
}

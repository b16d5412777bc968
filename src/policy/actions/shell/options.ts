import { literal, type Value } from '../reading';

const listed = (names: string, name: string): boolean => ` ${names} `.includes(` ${name} `);

/** A program's arguments, sorted the way getopt does. Lists of names are separated by spaces. */
export class Options {
	readonly operands: Value[] = [];
	private readonly given: [name: string, value: Value][] = [];

	/** With `stopAfter`, all that follows that many operands is an operand too. */
	constructor(args: readonly Value[], valued = '', stopAfter = Infinity) {
		for (let at = 0; at < args.length; at++) {
			const arg = args[at];
			const { text } = arg;
			if (text === '--' || this.operands.length > stopAfter) {
				const ends = text === '--' && this.operands.length <= stopAfter;
				this.operands = this.operands.concat(args.slice(ends ? at + 1 : at));
				break;
			}
			const next = (): Value => args[++at] ?? literal('');
			if (text.length < 2 || text[0] !== '-') this.operands.push(arg);
			else if (listed(valued, text)) this.given.push([text, next()]);
			else if (text[1] === '-') {
				const [name] = text.split('=', 1);
				this.given.push([name, { ...arg, text: text.slice(name.length + 1) }]);
			} else this.readCluster(arg, valued, next);
		}
	}

	private readCluster(arg: Value, valued: string, next: () => Value): void {
		for (let at = 1; at < Math.min(arg.text.length, 20); at++) {
			const name = `-${arg.text[at]}`;
			const rest = { ...arg, text: arg.text.slice(at + 1) };
			const takesValue = listed(valued, name);
			this.given.push([name, takesValue && !rest.text ? next() : rest]);
			if (takesValue) return;
		}
	}

	has(names: string): boolean {
		return this.given.some(([name]) => listed(names, name));
	}

	values(names: string): Value[] {
		return this.given.filter(([name]) => listed(names, name)).map(([, value]) => value);
	}

	value(names: string): Value | undefined {
		return this.values(names).at(-1);
	}
}

import type { Environment } from '@marcbachmann/cel-js';
import { FIELD_TYPES, VARIABLE_TYPES } from './variables';

interface Environments {
	/** Knows the fields of actions and findings. */
	checking: Environment;
	/** Takes actions and findings as maps, where a typed list would need a class for each. */
	running: Environment;
}

const ARITHMETIC: Record<string, (left: number, right: number) => number> = {
	'+': (left, right) => left + right,
	'-': (left, right) => left - right,
	'*': (left, right) => left * right,
	'/': (left, right) => left / right,
	'%': (left, right) => left % right,
};

let environments: Promise<Environments> | undefined;

export function loadEnvironments(): Promise<Environments> {
	return (environments ??= createEnvironments());
}

async function createEnvironments(): Promise<Environments> {
	const { Environment } = await import('@marcbachmann/cel-js');
	const base = new Environment({ homogeneousAggregateLiterals: false, enableOptionalTypes: true });
	mixNumbers(base);
	const [checking, running] = [base.clone(), base.clone()];
	for (const [name, fields] of Object.entries(FIELD_TYPES)) checking.registerType(name, { fields });
	for (const [name, type] of Object.entries(VARIABLE_TYPES)) {
		checking.registerVariable(name, type);
		running.registerVariable(name, type.startsWith('list') ? 'list' : type);
	}
	return { checking, running };
}

/** JSON has one kind of number, so whole and decimal numbers mix freely. */
function mixNumbers(cel: Environment): void {
	for (const [operator, operate] of Object.entries(ARITHMETIC)) {
		for (const signature of [`double ${operator} int`, `int ${operator} double`]) {
			cel.registerOperator(`${signature}: double`, (left: number, right: number) =>
				operate(Number(left), Number(right)),
			);
		}
	}
	cel.registerOperator(
		'double == int',
		(left: number, right: bigint) => Number(left) === Number(right),
	);
}

// Each check takes a value in upper case, with its separators removed.

const digit = (value: string, index: number): number => value.charCodeAt(index) - 48;

function weightedSum(value: string, weights: number[]): number {
	return weights.reduce((sum, weight, index) => sum + weight * parseInt(value[index], 36), 0);
}

const countdown = (from: number): number[] => Array.from({ length: from - 1 }, (_, i) => from - i);

export function luhn(value: string): boolean {
	let sum = 0;
	for (let index = 0; index < value.length; index++) {
		const term = digit(value, index) * ((value.length - index) % 2 ? 1 : 2);
		sum += term > 9 ? term - 9 : term;
	}
	return sum % 10 === 0;
}

/** ISO 7064 MOD 97-10, with letters counting 10 to 35. */
function mod97(value: string): number {
	let rest = 0;
	for (let index = 0; index < value.length; index++) {
		const term = digit(value, index);
		rest = (term > 9 ? rest * 100 + term - 7 : rest * 10 + term) % 97;
	}
	return rest;
}

export const iban = (value: string): boolean => mod97(value.slice(4) + value.slice(0, 4)) === 1;

/** Verhoeff's scheme, computed in the dihedral group of order 10. */
export function aadhaar(value: string): boolean {
	let product = 0;
	for (let place = 0; place < value.length; place++) {
		let term = digit(value, value.length - 1 - place);
		for (let turn = 0; turn < place % 8; turn++) term = digit('1576283094', term);
		const rotation = (product < 5 ? product + term : product - term + 10) % 5;
		product = product < 5 === term < 5 ? rotation : rotation + 5;
	}
	return product === 0;
}

export function cpf(value: string): boolean {
	const holds = (length: number): boolean =>
		((weightedSum(value, countdown(length + 1)) * 10) % 11) % 10 === digit(value, length);
	return holds(9) && holds(10);
}

export const pesel = (value: string): boolean =>
	weightedSum(value, [1, 3, 7, 9, 1, 3, 7, 9, 1, 3, 1]) % 10 === 0;

export const polishIdCard = (value: string): boolean =>
	weightedSum(value, [7, 3, 1, 9, 7, 3, 1, 7, 3]) % 10 === 0;

export const nip = (value: string): boolean =>
	weightedSum(value, [6, 5, 7, 2, 3, 4, 5, 6, 7]) % 11 === digit(value, 9);

export const nhs = (value: string): boolean => weightedSum(value, [...countdown(10), 1]) % 11 === 0;

export const germanIdCard = (value: string): boolean =>
	weightedSum(value, [7, 3, 1, 7, 3, 1, 7, 3, 1]) % 10 === digit(value, 9);

export const ean13 = (value: string): boolean =>
	value.length === 13 && weightedSum(value, [1, 3, 1, 3, 1, 3, 1, 3, 1, 3, 1, 3, 1]) % 10 === 0;

/** ISO 7064 MOD 11,10, over ten digits of which only one recurs. */
export function germanTaxId(value: string): boolean {
	if (new Set(value.slice(0, 10)).size < 8) return false;
	let product = 10;
	for (let index = 0; index < 10; index++) {
		product = (((digit(value, index) + product) % 10 || 10) * 2) % 11;
	}
	return (11 - product) % 10 === digit(value, 10);
}

export function frenchNir(value: string): boolean {
	const number = value.slice(0, 13).replace('2A', '19').replace('2B', '18');
	return 97 - mod97(number) === Number(value.slice(13));
}

export function spanishDni(value: string): boolean {
	const number = value.slice(0, -1).replace(/^[XYZ]/, (letter) => String('XYZ'.indexOf(letter)));
	return value.endsWith('TRWAGMYFPDXBNJZSQVHLCKE'[Number(number) % 23]);
}

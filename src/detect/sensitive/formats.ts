import * as checksum from './checksums';
import type { Label } from './context';

export interface Format {
	type: string;
	/** Sticky, and of bounded length. */
	pattern: RegExp;
	/** Takes the value in upper case, without separators. */
	check?: (value: string) => boolean;
}

function format(type: string, pattern: RegExp, check?: Format['check']): Format {
	// A value is never the head of a longer word, decimal number or hyphenated code.
	const whole = `(?:${pattern.source})(?![A-Za-z\\d]|[-.]\\d)`;
	return { type, pattern: new RegExp(whole, `${pattern.flags}y`), check };
}

// Issuer ranges and lengths of Visa, Mastercard, Mir, Amex, Diners, JCB, Maestro, Discover,
// UnionPay, RuPay, Elo, Troy and UATP.
const CARD_NETWORK =
	/^(?:4(?:\d{12}|\d{15}|\d{18})|(?:2[2-7]|5\d|8[12]|97)\d{14}|3[47]\d{13}|3[0689]\d{12}|35\d{14}|6\d{15}(?:\d{3})?|(?:1800|2131)\d{11}|(?:5018|5020|5038|5893|6304|6759|676[1-3])\d{8,15})$/;
const isCard = (value: string): boolean => checksum.luhn(value) && CARD_NETWORK.test(value);
const isSsn = (value: string): boolean => !/^(?:000|666|\d{3}00|\d{5}0000)/.test(value);

const CARD_DIGITS = /\d{4}([ .-]{1,3})(?:\d{4}\1\d{4}\1\d{1,4}|\d{6}\1\d{4,5})|\d{12,19}/;

/** Formats that start with a digit, and whose layout or checksum is proof enough. */
export const NUMERIC_FORMATS: Format[] = [
	format('credit_card', /\d{4}([ -])\d{4}\1\d{4}\1\d{4}\1\d{3}/, isCard),
	// Nineteen digits are far more often a 64-bit id, and thirteen may be a barcode.
	format(
		'credit_card',
		CARD_DIGITS,
		(value) => value.length < 19 && isCard(value) && !checksum.ean13(value),
	),
	format(
		'credit_card',
		/(?<!\d )[1-9]\d{3}([ -])\d{4}\1\d{4}\1\d{4}(?! \d{4})/,
		(value) => checksum.luhn(value) && !/^(?:19|20)/.test(value),
	),
	format('tax_id', /9\d\d-(?:5\d|6[0-5]|7\d|8[0-8]|9[0-24-9])-\d{4}/),
	format('ssn', /\d{3}-\d\d-\d{4}|(?<!\d )[0-8]\d\d \d\d \d{4}(?! \d)/, isSsn),
	format('national_id', /\d{3}\.\d{3}\.\d{3}-\d\d/, checksum.cpf),
	format('national_id', /(?<!\d )[2-9]\d{3} \d{4} \d{4}(?! \d)/, checksum.aadhaar),
	format(
		'national_id',
		/[12] ?\d\d ?(?:0\d|1[0-2]) ?\d[\dAB] ?\d{3} ?\d{3} ?\d\d/,
		checksum.frenchNir,
	),
	format('national_id', /\d\d\.?\d{3}\.?\d{3}-?[A-Z]/, checksum.spanishDni),
	format('national_id', /\d\d ?[0-3]\d[01]\d{3} ?[A-Z] ?\d{3}|756\.\d{4}\.\d{4}\.\d\d/),
	format('national_id', /[1-79]\d\d-\d{3}-\d{3}/, checksum.luhn),
	format('tax_id', /\d{3}-\d{3}-\d\d-\d\d|\d{3}-\d\d-\d\d-\d{3}/, checksum.nip),
	format('tax_id', /[1-9]\d \d{3} \d{3} \d{3}(?! \d)/, checksum.germanTaxId),
	// Poland's account numbers are its IBANs without the country.
	format('iban', /\d\d(?: ?\d{4}){6}/, (value) => checksum.iban(`PL${value}`)),
];

/** The same, for formats that start with a letter. */
export const LETTERED_FORMATS: Format[] = [
	format('national_id', /[A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z] ?\d\d ?\d\d ?\d\d ?[A-D]/),
	format('national_id', /[XYZ]-?\d{7}-?[A-Z]/, checksum.spanishDni),
	format('national_id', /[A-Z]{6}\d\d[A-EHLMPR-T][0-7]\d[A-Z]\d\d[\dL-V][A-Z]/i),
	format('national_id', /[LMNPRTVWXY][\dCFGHJ-NPRTV-Z]{8}\d/, checksum.germanIdCard),
	format('tax_id', /[A-Z]{3}[ABCFGHJLPT][A-Z]\d{4}[A-Z]/),
];

const MONTH =
	'(?:jan|ene|gen|sty|feb|f[eé]v|lut|m[aä]r|maa|apr|a[bv]r|kwi|ma[iyjg]|mei|ju[nil]|giu|cze|lug|lip|aug|ago|ao[uû]|sie|se[pt]|wrz|o[ckut]t|pa[zź]|nov|lis|d[eéi][cz]|gru)[a-zà-ž]{0,10}\\.?';
const DAY = '\\d\\d?(?:st|nd|rd|th|er|º|\\.)?';
const DATE = new RegExp(
	`\\d{4}([-/.])\\d\\d?\\1\\d\\d?(?:T[\\d:.]{5,15}Z?)?|\\d\\d?([-/. ])\\d\\d?\\2(?:\\d{4}|\\d\\d)|\\d{8}|${DAY}[ -]?(?:of |de )?${MONTH}[ ,-]{0,2}(?:de )?\\d{2,4}|${MONTH} ${DAY},? \\d{4}|\\d{4}年\\d\\d?月\\d\\d?日`,
	'i',
);

/** Groups of letters and digits; a group after a space has a digit in it or is a check letter. */
const CODE =
	/(?!\d{1,9}\.\d{1,9}(?![\d.-])|20\d\d[/-]20\d\d\b)(?:[A-Z]{1,5}[ -])?[A-Za-z]{0,9}\d[A-Za-z\d]{0,25}(?:[-./][A-Z\d]{1,12}| [A-Z]{0,2}\d[A-Z\d]{0,11}| [A-D](?! [a-z])){0,7}/;

const anyCode = (type: string): Format =>
	format(type, CODE, (value) => {
		const digits = value.replace(/\D/g, '').length;
		return value.length >= 6 && digits >= Math.max(4, value.length / 2 - 2);
	});

const card = format('credit_card', CARD_DIGITS, checksum.luhn);
const sin = format('national_id', /\d{3}[ -]?\d{3}[ -]?\d{3}/, checksum.luhn);

/** `direct` formats need the label to name the value; `near` ones, to be in the same sentence. */
export const LABELLED_FORMATS: Partial<Record<Label, { direct?: Format; near?: Format[] }>> = {
	credit_card: {
		direct: format('credit_card', CARD_DIGITS),
		near: [card, format('credit_card', CARD_DIGITS, (value) => value.length >= 15)],
	},
	payment: {
		near: [
			format('credit_card', CARD_DIGITS, (value) => CARD_NETWORK.test(value) && value.length >= 15),
		],
	},
	card_code: { direct: format('card_code', /\d{3,4}/) },
	pin: { direct: format('secret', /\d{4,8}(?! [*/] \d)/) },
	pan: { direct: card },
	sin: { direct: sin },
	iban: {
		direct: format('iban', /[A-Z]{2}\d\d(?:[A-Z\d]{10,30}|(?: [A-Z\d]{4}){2,7}(?: \d{1,3})?)/),
	},
	bank_account: { direct: anyCode('bank_account') },
	ssn: {
		direct: format('ssn', /\d{3}[ .-]?\d\d[ .-]?\d{4}|\d{3}[ .-]?\d{3}[ .-]?\d{3,5}/),
		near: [format('ssn', /\d{3}([ .-]?)\d\d\1\d{4}/, isSsn)],
	},
	national_id: {
		direct: anyCode('national_id'),
		near: [
			format('national_id', /\d{11}/, (value) => checksum.pesel(value) || checksum.cpf(value)),
			format('national_id', /\d{4}-?\d{4}-?\d{4}/, checksum.aadhaar),
			format('national_id', /[A-Z]{3} ?\d{6}/, checksum.polishIdCard),
			sin,
		],
	},
	tax_id: {
		direct: anyCode('tax_id'),
		near: [
			format('tax_id', /\d\d-\d{7}/),
			format('tax_id', /\d{10}/, checksum.nip),
			format('tax_id', /\d{11}/, checksum.germanTaxId),
		],
	},
	passport: {
		direct: anyCode('passport'),
		near: [format('passport', /[A-Z]{1,2} ?\d{6,8}|\d{9}|\d\d[A-Z]{2}\d{5}|C[A-Z\d]{8}/)],
	},
	driver_license: {
		direct: anyCode('driver_license'),
		near: [format('driver_license', /[A-Z]\d{6,14}|[A-Z9]{5}\d{6}[A-Z\d]{5}/)],
	},
	medical_record: {
		direct: anyCode('medical_record'),
		near: [format('medical_record', /\d{3}[ -]?\d{3}[ -]?\d{4}/, checksum.nhs)],
	},
};

export const DATE_OF_BIRTH = format('date_of_birth', DATE);

/** A standard's number is nobody's, whatever label stands before it. */
export const STANDARD = /(?:ISO|RFC|IEEE)[ -]?\d{3,5}(?!\d)/y;

import { ALPHANUMERIC, at, kindAt, matchEnd, words } from './characters';
import * as checksum from './checksums';

// From the IBAN registry (ISO 13616).
const COUNTRIES_BY_LENGTH = `15:NO 16:BE 18:DK,FI,FK,FO,GL,NL,SD 19:MK,SI 20:AT,BA,EE,KZ,LT,LU,MN,XK
	21:CH,HR,LI,LV 22:BG,BH,CR,DE,GB,GE,IE,ME,RS,VA 23:AE,GI,IL,IQ,OM,SO,TL
	24:AD,CZ,ES,MD,PK,RO,SA,SE,SK,TN,VG 25:LY,PT,ST 26:IS,TR 27:BI,DJ,FR,GR,IT,MC,MR,SM
	28:AL,AZ,BY,CY,DO,GT,HN,HU,LB,NI,PL,SV 29:BR,EG,PS,QA,UA 30:JO,KW,MU,YE 31:MT,SC 32:LC 33:RU`;

const LENGTHS = new Map(
	words(COUNTRIES_BY_LENGTH).flatMap((row) =>
		row
			.slice(3)
			.split(',')
			.map((country) => [country, parseInt(row)] as const),
	),
);

const HEAD = /[A-Za-z]{2} ?\d\d[ -]?[A-Za-z\d]{3}/y;
const PRINTED = /^[A-Z]{2}\d\d(?:(?: [A-Z\d]{4})+(?: [A-Z\d]{1,3})?|[A-Z]{0,4}\d{10,})$/;

/** The end of the IBAN that starts at `start`, or -1. */
export function ibanEnd(text: string, start: number): number {
	if (matchEnd(HEAD, text, start) < 0) return -1;
	const length = LENGTHS.get(text.slice(start, start + 2).toUpperCase());
	if (!length) return -1;
	let end = start;
	for (let count = 0; count < length; count++, end++) {
		if (at(text, end) === ' ' || at(text, end) === '-') end++;
		if (!(kindAt(text, end) & ALPHANUMERIC)) return -1;
	}
	if (kindAt(text, end) & ALPHANUMERIC) return -1;
	const value = text.slice(start, end);
	// With its country's length and layout, a mistyped IBAN is still someone's account.
	return checksum.iban(value.replace(/[ -]/g, '').toUpperCase()) || PRINTED.test(value) ? end : -1;
}

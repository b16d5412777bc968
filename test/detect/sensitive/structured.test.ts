import { getExampleNumber, getCountries } from 'libphonenumber-js';
import examples from 'libphonenumber-js/examples.mobile.json';
import { itMarks, mark, unmark } from './marked';

describe('look-alikes', () => {
	itMarks(String.raw`
		{"sku": 5820467193}
		updated_at 1767225600
		ticket 482910374
		order 1234567890123456
		order 4111111111111111
		release 2.14.0.7
		127.0.0.1 and 0.0.0.0 with mask 255.255.255.0
		take vitamin B12
		Chrome/120.0.0.0 Safari/537.36
		ISBN 978-0-306-40615-7, or 0-306-40615-2
		2024-03-15 14:22:07.123 +0100 took 1532 ms
		from 01.02.2024 to 15.03.2024, 09:00-17:00
		at 1767225600000 the total was 1 234 567.89
		id 550e8400-e29b-41d4-a716-446655440000
		lat +40.7127753, lng -74.0059728
		4111 1111 1111 1112 fails its check
		pi is 3.141592653589793 and 0.4111111111111111 is not
		invoice 415-555-0132 is overdue
		part no. 123-45-6789
		INV-2024-000123456 and CVE-2021-44228
		the years 2019 2020 2021 2022 were good
		std::vector and Face::add() at 12:30:45
		MAC 00:1a:2b:3c:4d:5e
		npm i left-pad@1.3.0 and logo@2x.png from git@github.com:acme/site.git
		{"phone": "", "count": 12345678}
		Call us between 2020-2024 or on 12/03/2024
		revenue rose by +12 000 000 last year
		081109 203615 148 INFO Received block blk_-6952295868487656571
		Chrome/68.7.16.16
		barcode 4006381333931, row 6967 820 568 3911 2337, sum 78 635 389 277
		ein 123456 Euro Betrag, account 2023/2024
		scores 10 20 30 05 12 44 18 09 33 21
	`);
});

describe('email', () => {
	itMarks(String.raw`
		🎉🎉 mail «email|noor@example.com» today
		abre una cuenta nueva para «email|lucia@example.net»
		<«email|first.last+tag@mail.example.co.uk»>, '«email|o'brien@example.ie»'.
		mailto:«email|INFO@EXAMPLE.COM»?subject=hi
		«email|jürgen@müller.example»
		请发送到«email|li@example.cn»谢谢
		/unsubscribe?user=«email|kim%40example.org»&x=1
		write to...«email|a_b@example.com».Then wait
		{"note":"line\n«email|noor@example.com»\n"}
	`);
});

describe('phone', () => {
	itMarks(String.raw`
		«phone|+44 20 7946 0958», «phone|+1 202 555 0143»
		«phone|+44 (0)20 7946 0958» 24 hours a day
		«phone|(+34) 612 34 56 78» or «phone|+49 30 901820»
		(«phone|+49 151 23456789»)
		«phone|(415) 555-0132», «phone|415.555.0132», «phone|1-800-555-0199», «phone|415 555 0132»
		«phone|001-415-555-0132x204» and «phone|415-555-0132 ext. 7»
		(«phone|415-555-0132»)
		«phone|020 7946 0958» or «phone|07700 900123» or «phone|07700900123»
		«phone|06 12 34 56 78», «phone|030/12345678», «phone|(02) 9876 5432», «phone|(11) 91234-5678»
		Tel.: «phone|555-0132»
		my mobile number is «phone|9876543210»
		you can reach me on «phone|4155550132» after six
		Llámame al «phone|612 345 678» mañana
		Il mio cellulare è «phone|347 1234567»
		Telefonnummer: «phone|089 123456»
		电话：«phone|13812345678»
		Phone: «phone|4155550132» (3 lines)
		Phone:⏎«phone|55 1234 5678»
		Phone: «phone|4155550132» «ssn|536-22-1874»
		Phones: «phone|612 345 678», «phone|698 765 432»
		<phone>«phone|4155550132»</phone>
		2024-03-15 «phone|415-555-0132»
		«phone|+1 202‑555‑0143»
		tel:«phone|+14155550132»
		«phone|+91-98765-43210» / «phone|+55 (11) 91234-5678» / «phone|+7 (495) 123-45-67»
	`);

	it("finds every country's example number of eight digits or more in international notation", () => {
		for (const country of getCountries()) {
			const number = getExampleNumber(country, examples)!;
			if (number.number.length < 9) continue;
			for (const written of [number.formatInternational(), number.number]) {
				expect(mark(`Try ${written}.`)).toBe(`Try «phone|${written}».`);
			}
		}
	});
});

describe('cards and accounts', () => {
	itMarks(String.raw`
		«credit_card|3782 822463 10005»
		{"card": «credit_card|4111111111111111», "qty": 2}
		«credit_card|4111 1111 1111 1111» 12/27 cvv «card_code|123»
		«credit_card|5555-5555-5555-4444», «credit_card|2223003122003222», «credit_card|6011111111111117»
		«credit_card|30569309025904», «credit_card|3530111333300000», «credit_card|6200000000000005»
		my card number is «credit_card|4111 1111 1111 1112», I think
		qty 2 «credit_card|4111111111111111» 3
		«iban|GB82 WEST 1234 5698 7654 32» and «iban|gb82 west 1234 5698 7654 32» too
		«iban|DE89370400440532013000», «iban|FR14 2004 1010 0505 0001 3M02 606», «iban|NO9386011117947»
		IBAN «iban|NL91 ABNA 0417 1643 00» BIC ABNANL2A
		«iban|BE68 5390 0754 7034» FROM here
		«iban|MT84 MALT 0110 0001 2345 MTLC AST0 01S»
		account number «bank_account|12345678», sort code «bank_account|20-00-00»
	`);
});

describe('IP addresses', () => {
	itMarks(String.raw`
		«ip_address|203.0.113.42» - - [10/Oct/2024:13:55:36 +0000] "GET /"
		from «ip_address|192.168.1.20»:8080 to /«ip_address|10.250.19.102»:54106.
		ip=«ip_address|5.9.10.11», and host ip «ip_address|12.4.1.2»
		As per 12.4.1.2, § 34.3.2.1 and requirement 31.3.1.10, the fee is due.
		«ip_address|2001:db8:85a3::8a2e:370:7334» and [«ip_address|fe80::1ff:fe23:4567:890a»]:443
		IPv6:«ip_address|2001:0db8:0000:0000:0000:ff00:0042:8329».
		«ip_address|fd12:3456:789a:1::1» and ::ffff:«ip_address|198.51.100.7»
		«ip_address|e9d:9a4b:cc2f:1ab:77d0:fe3c:51aa:b2»
		«ip_address|198.51.100.1»-«ip_address|198.51.100.9»
	`);
});

describe('identity and health numbers', () => {
	itMarks(String.raw`
		«ssn|536-22-1874», or SSN «ssn|536221874», or «ssn|536 22 1874»
		social security number is «ssn|536.22.1874»
		ITIN «tax_id|912-70-1234», EIN «tax_id|12-3456789»
		«national_id|AB 12 34 56 C» and «national_id|JG103759A»
		NHS number «medical_record|943 476 5919», MRN: «medical_record|A-0048213»
		«national_id|2345 6789 0124» and «tax_id|ABCPE1234F»
		Steuer-ID «tax_id|86095742719», Personalausweis «national_id|T22000129»
		«national_id|2 55 08 14 168 025 38»
		«national_id|12345678Z» y «national_id|X1234567L» y «national_id|X-1234567-L»
		«national_id|RSSMRA85T10A562S»
		PESEL «national_id|44051401359», NIP «tax_id|123-456-32-18»
		«national_id|529.982.247-25» ou CPF «national_id|52998224725»
		SIN «national_id|046 454 286»
		passport no. «passport|C01X00T47» and driver's license «driver_license|D123-4567-8901»
		her passport, «passport|533380006», has expired
		DOB: «date_of_birth|03/04/1985», joined 03/04/2015
		born on «date_of_birth|4 March 1985» and hired in 2010
		date of birth is «date_of_birth|March 4th, 1985»
		geboren am «date_of_birth|4.3.1985», née le «date_of_birth|1er février 1990»
		nacido el «date_of_birth|12 de septiembre de 1979»
	`);
});

describe('field names', () => {
	it.each([
		['phone', undefined, '«phone|4155550132»'],
		['mobilePhone2', undefined, '«phone|4155550132»'],
		['number', 'phone', '«phone|4155550132»'],
		['home', 'phones', '«phone|4155550132»'],
		['SSN', undefined, '«ssn|536221874»'],
		['number', 'passport', '«passport|X1234567»'],
		['date_of_birth', undefined, '«date_of_birth|1985-03-04»'],
		['cvv', 'card', '«card_code|123»'],
		['sku', undefined, '5820467193'],
		['id', 'order', '4111111111111111'],
		['created', 'call', '1767225600'],
		['id', 'contact', '5820467193'],
		['version', undefined, '10.14.22.107'],
	])('%s in %s: %s', (field, parent, marked) => {
		expect(mark(unmark(marked), field, parent)).toBe(marked);
	});
});

describe('tables', () => {
	itMarks(String.raw`
		id,name,phone,dob⏎7,«person|Thandiwe Mokoena»,«phone|0821234567»,«date_of_birth|1990-01-02»⏎
		sku;"Last Name";password⏎5820467193;"«person|Spring»";«secret|plumtree»
		Hello,⏎⏎I tried to reset my password, but the link had expired.⏎⏎Kind regards,⏎«person|Mei Chen»
		Forgot password, sorry⏎Thanks again, all
		id, city, password⏎7, Leeds, «secret|plumtree»
		| Product | Phone |⏎|---|---|⏎| 5820467193 | «phone|5820467193» |
	`);
});

it.each([
	['born «date_of_birth|12 May 1990» 12 days early', undefined],
	['«email|noor.aziz42@example.com»', 'from'],
	['«email|2025550143@example.com»', 'phone'],
	['«secret|plum7@tree.garden»', 'password'],
	['logo@2x.png', 'from'],
	['41111111-1111-1111-8111-111111111111', undefined],
])('a whole value: %s in %s', (marked, field) => {
	expect(mark(unmark(marked), field)).toBe(marked);
});

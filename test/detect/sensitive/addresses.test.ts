import { createSensitiveFinder } from '../../../src/detect/sensitive';
import { itMarks, mark, unmark } from './marked';

describe('street addresses', () => {
	itMarks(String.raw`
		Ship it to «address|221B Baker Street, London NW1 6XE».
		«address|1600 Pennsylvania Ave NW, Washington, DC 20500»
		We moved to «address|350 5th Avenue, Suite 3300» last year.
		«address|Flat 2, 14 Kings Road», Leeds
		«address|742 N. Evergreen Terrace Apt. 4B»
		I live at «address|9 Willow Close» with my cat.
		«address|48213 Jason Track», Springfield
		«address|12 El Camino Real, Menlo Park, CA 94025»
		send it to «address|42 wallaby road» please
		«address|100 MAIN ST», DAYTON OH
		«address|3/45 George St, Sydney NSW 2000»
		«address|PO Box 1234» or «address|Postfach 100245»
		Wir wohnen in der «address|Hauptstraße 5a, 10115 Berlin».
		«address|Berliner Str. 12» und «address|Karl-Marx-Allee 90» und «address|Am Markt 3, 28195 Bremen»
		«address|12 bis, rue de la Paix, 75002 Paris»
		au «address|8 avenue des Champs-Élysées» demain
		Vivo en «address|Calle de Alcalá, 45», Madrid, antes en «address|Av. Insurgentes Sur 1602».
		Abito in «address|Via Giuseppe Verdi 10», Torino
		«address|Rua das Flores, nº 123», Porto
		«address|Lindenstr.12», Köln, residing at «address|4821 W Division», Chicago
		«address|Keizersgracht 123, 1015 CJ Amsterdam»
		«address|Storgatan 7» och «address|Mannerheimintie 20»
		«address|ul. Długa 5/7, 00-238 Warszawa»
		«address|ул. Ленина, д. 5»
		Address: «address|Plot 17 Sector 9», Noida
		{"street": "«address|Vinohradská»", "city": "Praha"}
	`);
});

describe('the postcode and town', () => {
	itMarks(String.raw`
		«address|Invalidenstraße 5, 10115 Berlin» ist neu
		«address|Zeil 12, 60313 Frankfurt am Main», Deutschland
		«address|Bahnhofstrasse 7⏎CH-8001 Zürich»⏎Schweiz
		«address|14 Kings Road⏎Leeds⏎LS1 4AB»⏎Thanks
		«address|80 Front Street, Toronto, ON M5E 1T4»
		«address|1825 Oak Avenue, Springfield, Illinois 62704-1234», USA
		«address|PO Box 1234, Dayton, OH 45402»
		«address|12 Main Street», Order 48213
		«address|12 Main Street», Phone «phone|202-555-0143»
		«address|12 Main Street», 2500 units
		a7x,«address|14 Kings Road»,Leeds,LS1 4AB
	`);

	it('are left alone with their street', () => {
		const finder = createSensitiveFinder({ leaveAlone: ['221b baker street'] });
		expect(finder('Visit 221B Baker Street, London NW1 6XE.')).toEqual([]);
	});
});

describe('numbers before capitalised words', () => {
	itMarks(String.raw`
		upload 3 files to Google Drive
		a 2 TB Hard Drive and 16 GB of memory
		it is 5 minutes down the road
		Here are 3 Key Points and the Top 10 Travel Ways
		In 2008 Wall Street crashed.
		Chapter 7 High Court decisions
		connect via Bluetooth 5 or Windows 11
		Copyright (c) 2013 Harbour Court, IPv6 Address (RFC 5952)
		number of addresses: 1 + number of commas
		It covers 10 Square Miles.
		Issues to address: Slow Login⏎Address: 127.0.0.1 port 22
		During 2020 and Spring 2021 sales rose.
		a 4 lane road with 2 way street parking
		email address: none given
		{"address": "0x52908400098527886E0F7030069857D2E4169EE7"}
	`);
});

it.each([
	['address', undefined, '«address|Hlavní 128/4», Brno'],
	['line1', 'address', '«address|The Old Vicarage»'],
	['city', 'address', 'Milton Keynes'],
	['address', undefined, 'db.internal:5432'],
])('field %s in %s: %s', (field, parent, marked) => {
	expect(mark(unmark(marked), field, parent)).toBe(marked);
});

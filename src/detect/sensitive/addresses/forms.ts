import { words } from '../characters';

const anyOf = (list: string): string => `(?:${words(list).join('|').replaceAll('.', '\\.')})`;
/** Each word as given, capitalised and in capitals: the `i` flag would blind the rest of a pattern. */
const inAnyCase = (list: string): string =>
	anyOf(
		`${list} ${list.replace(/(?<!\S)\S/g, (letter) => letter.toUpperCase())} ${list.toUpperCase()}`,
	);

const CAPITAL = 'A-ZÀ-ÞĄĆČĐĘŁŃŘŚŞŠŹŻŽА-Я';
const SMALL = 'a-zß-ÿ\\u0100-\\u017fа-яё';
const NAME = `[${CAPITAL}][${CAPITAL}${SMALL}'’-]{0,30}`;
const ORDINAL = String.raw`\d{1,3}(?:st|nd|rd|th|ST|ND|RD|TH)`;
const WORD_END = String.raw`(?![\w${CAPITAL}${SMALL}])`;
const COMPASS = '(?:[NS][EW]?|[EW]|North|South|East|West)';
const HOUSE = String.raw`\d{1,6}(?:[A-Za-z]|[-/]\d{1,5}[A-Za-z]?| 1/2)?`;
const UNIT_WORD = inAnyCase('apartment apt suite ste unit flat floor fl room building bldg');
const UNIT = String.raw`(?:${UNIT_WORD}\.? ?#?|#)(?:\d{1,5}[A-Za-z]?|[A-Z]-?\d{0,4})${WORD_END}`;

/** "221B Baker Street", "350 5th Ave NW": the words after a house number, each to be looked up. */
export const HOUSE_NUMBER = new RegExp(`${HOUSE},? (?=[A-Za-zÀ-Þ\\d])`, 'y');
export const STREET_WORD = new RegExp(
	String.raw`(?:(?:[NSEW]|St|Mt|Dr|Jr|[A-Z])\.(?= )|${NAME}|${ORDINAL})${WORD_END}`,
	'y',
);
export const AFTER_STREET = new RegExp(
	String.raw`(?: ${COMPASS}(?=[,.\n]|$| ${UNIT}))?(?:\.?,? ${UNIT}){0,2}`,
	'y',
);
export const UNIT_BEFORE = new RegExp(`(?<=(${UNIT},? ))`, 'y');
export const TOWN_AND_POSTCODE = new RegExp(
	String.raw`(?:,? ${UNIT})?[,\n] ?(?:${NAME},? ){1,4}(?:[A-Z]{2},? \d{5}|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d|(?:NSW|VIC|QLD|WA|SA|TAS|ACT) \d{4})`,
	'y',
);

const TOWN = String.raw`(?:(?:St|Mt|Ft)\. )?${NAME}(?: (?:upon |on |de )?${NAME}){0,2}`;
const TOWN_AFTER_POSTCODE = String.raw`(?:(?:Bad|Den|Sankt|St\.|San|Santa|São|La|Le|Les|Las|El|Nowy|Nowa) )?[${CAPITAL}][${SMALL}][${CAPITAL}${SMALL}'’-]{0,30}(?: (?:am|an der|im|de|del|do|sur|aan den) ${NAME})?`;
const LETTERED_POSTCODE = String.raw`[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d`;
/** A comma with no space after it parts the cells of a table. */
const NEXT_LINE = String.raw`(?:, |,? ?\r?\n)`;
/** ", London NW1 6XE", ", Menlo Park, CA 94025", ", 10115 Berlin". A town alone could be any word. */
export const LOCALITY = new RegExp(
	`(?:${[
		String.raw`(?:\.?${NEXT_LINE}| in | )(?:${TOWN}(?:${NEXT_LINE}| )){0,3}(?:${LETTERED_POSTCODE}|(?:(?!ID|PO|NO)[A-Z]{2},? \d{5}(?:-\d{4})?|(?:NSW|VIC|QLD|WA|SA|TAS|ACT|NT) \d{4}))`,
		String.raw`\.?${NEXT_LINE}${TOWN}(?:, ${TOWN})?,? \d{5}(?:-\d{3,4}|\d)?`,
		String.raw`(?:${NEXT_LINE}| in | (?=\d{5}))(?:[A-Z]{1,2}-)?(?:\d{4} ?[A-Z]{2}|\d{4,5}|\d\d-\d{3}|\d{3} \d\d|\d{4,5}-\d{3}) ${TOWN_AFTER_POSTCODE}`,
	].join('|')})(?![\\w${CAPITAL}${SMALL}@]|[-./]\\d)`,
	'y',
);
export const STREET_TYPED_SMALL = new RegExp(
	String.raw`((?:[a-z]{1,20} |${ORDINAL} ){1,3}?)(?:street|st|avenue|ave|road|rd|boulevard|blvd|lane|ln|drive|crescent|terrace|parkway)${WORD_END}`,
	'y',
);
export const NUMBERED_ROAD =
	/(?:Broadway|(?:County Road|State Route|Highway|Hwy|Route) \d{1,4})\b/y;

const LINK = String.raw`(?:(?:de|du|des|del|della|delle|dei|degli|di|da|do|dos|das|la|las|le|les|los|el|al|e|y|aux?|von|van|der|den|i|św\.|gen\.|ks\.|Dr\.|[A-Z]\.) |(?:[dl]|dell)['’])`;
const LINKED_NAMES = String.raw`${LINK}{0,4}(?:\d{1,2} ${LINK}?)?${NAME}(?: ${LINK}{0,2}${NAME}){0,4}`;

/** Street types that come before the name. A word that is listed with a mark needs it. */
export const LEADING_TYPES = {
	/** These follow the house number, and their names may be typed in lower case. */
	french: 'rue impasse allée chemin',
	/** These follow the house number only. */
	afterNumber: 'bd bd. quai cours voie ruelle chaussée faubourg',
	/** The same, but English too: "10 Square Miles". */
	alsoEnglish: 'place route passage square',
	/** With a small letter, these are ordinary words unless they follow the house number. */
	capitalised: 'via largo avenue boulevard',
	any: `calle c/ avenida avda. av. paseo plaza camino carretera carrer carrera ronda travesía pasaje
		rambla bulevar blvd. carr. ctra. prol. prolongación privada cerrada retorno circuito cuesta bajada
		senda urbanización polígono glorieta callejón calzada viale piazza piazzale corso vicolo strada
		contrada borgo rotonda lungomare salita rua travessa praça alameda estrada rodovia beco ladeira
		calçada marginal ul. ulica ulicy al. aleja aleje alei pl. plac os. osiedle skwer bulw. bulwar rondo
		náměstí str. bulevardul jalan jl. ул. улица проспект пр. пер.`,
};

export const BIS_OR_TER = /(?:(?:bis|ter),? )?/y;
/** "de la Paix", "Jana Pawła II". */
export const NAME_AFTER_TYPE = new RegExp(` ?${LINKED_NAMES}`, 'y');
export const SMALL_NAME_AFTER_TYPE = new RegExp(` ${LINK}{0,4}[${SMALL}-]{3,30}`, 'y');

const ENDING = `straße strasse str. str gasse weg allee platz damm ufer chaussee steig pfad straat laan gracht
	plein kade dijk singel dreef gatan gata vägen gränd vej gade veien svei vegen katu kuja polku allén stigen torget vänget vænget stræde bakken
	steeg hof markt graben`;
const SEPARATE_TYPE = inAnyCase(
	'straße strasse str. gasse weg allee platz damm ring ufer landstraße utca út caddesi sokak',
);
const LATE_HOUSE = String.raw`(?:,? |(?<=\.))(?:(?:[Nn][º°o]\.?|[Nn]r?\.|núm\.|número|д\.|#) ?)?\d{1,4}(?:[A-Za-z]|-\d{1,4}| [a-h](?=,))?(?:/\d{1,4}[A-Za-z]?|,? (?:m\.|lok\.|кв\.|apto\.?) ?\d{1,4})?(?![\w%]|[.,:]\d)`;

export const NUMBER_AFTER_NAME = new RegExp(LATE_HOUSE, 'y');

/** Forms that end in their type and number: "Hauptstraße 5", "Berliner Allee 12". */
export const STREET_THEN_NUMBER = new RegExp(
	`(?:${[
		`(?:(?:Alte|Neue|Große|Kleine|Lange|Oude|Nieuwe|Van|Södra|Norra|Östra|Västra|Nordre|Søndre|Østre|Vestre) )?(?:${NAME}(?:${anyOf(ENDING)}|(?<=[ns])ring|(?<=n)tie)|${NAME}[ -]${SEPARATE_TYPE})`,
		String.raw`(?:Am|An der|An den|Auf dem|Auf der|Im|In der|Zum|Zur|Unter den) ${NAME}(?: ${NAME})?(?= \d{1,3}(?:[a-h]\b|,? \d{4,5} [${CAPITAL}]|, [${CAPITAL}]))`,
		String.raw`${NAME}(?= \d{1,3}[a-z]?[,\n] ?(?:\d{5}|\d{4} ?[A-Z]{2}|\d\d-\d{3}) [${CAPITAL}][${SMALL}])`,
	].join('|')})${LATE_HOUSE}`,
	'y',
);

/** Any name before a number, for use after words such as "lives at". */
export const NAME_THEN_NUMBER = new RegExp(
	`${NAME}(?: ${LINK}{0,2}${NAME}){0,2}${LATE_HOUSE}`,
	'y',
);

export const POST_BOX =
	/(?<=\b((?:P\.? ?O\.? Box|Post Office Box|GPO Box|(?:PSC|Unit) \d{4},? Box|Postfach|Postbus|Boîte postale|Apartado|Caixa Postal|Casella Postale) #?))\d{1,7}\b/iy;

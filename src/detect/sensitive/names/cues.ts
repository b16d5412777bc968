import { OTHER_STREET_TYPES } from '../addresses/street-words';
import { Phrases } from '../phrases';

import { ROLES } from '../vocabulary';

/** What the words before a name say about it. */
export const CUES_BEFORE = new Phrases({
	/** Someone is meant. */
	pointer: `${ROLES} ask asked tell told meet met emailed cc attn attention thank thanks i_am i_m im name
		wife husband son daughter brother sister mom mum dad uncle aunt cousin boss partner neighbor
		neighbour ceo cto cfo founder director chairman spokesman spokeswoman coach actor actress singer
		writer officer analyst ich_bin je_suis soy sono sou jestem ik_ben`,
	/** Someone or something is meant. */
	link: `by with from to call called email named according_to this_is it_s agent client user driver lead
		parent child manager von mit für par avec por con para przez door`,
	/** A name follows, unless the word is an ordinary one. */
	greeting: `dear hi hello hey good_morning good_afternoon good_evening regards sincerely cheers wishes
		faithfully truly warmly signed signed_by hallo liebe lieber grüße grüßen gruß bonjour cher chère
		cordialement hola estimado estimada querido querida saludos atentamente ciao gentile caro cara
		saluti olá prezado prezada atenciosamente beste geachte groet groeten cześć pozdrawiam poważaniem
		hej привет уважаемый уважаемая`,
	title: `mr mrs ms mx miss mister madam dr doctor prof professor sir dame rev reverend fr rabbi imam
		sheikh capt sgt lt detective inspector senator sen gov governor mayor president judge herr herrn
		frau monsieur madame mademoiselle mme mlle maître señor señora señorita sr sra srta dra doña
		sig signor signore signora dott ssa senhor senhora dhr mevr meneer mevrouw pan pani pana panu panem
		panią panie shri smt господин госпожа`,
	introduction: `my_name_is my_name_s name_is name_was call_me mein_name_ist ich_heiße ich_heisse
		je_m_appelle mon_nom_est me_llamo mi_nombre_es mi_chiamo mio_nome_è meu_nome_é me_chamo chamo_me
		mijn_naam_is ik_heet nazywam_się na_imię jag_heter jeg_hedder меня_зовут`,
	/** A place or thing follows. */
	place: `in at near the a an into via visit ul ulica al aleja plac rue avenue calle avenida rua piazza`,
});

/** What a word within or after a run of capitalised words does to it. */
export const CUES_WITHIN = new Phrases({
	/** Ends the name of a street, unless it is a surname too. */
	streetType: OTHER_STREET_TYPES,
	particle:
		'de del della di da das do dos du van von der den ter ten zu la le bin ibn binti al el ap',
	/** Starts the name of a place. */
	placeHead: `san santa santo são saint st sainte fort port lake mount mt cape new north south east west
		los las rio hotel café university plaza deutsche county project operation hurricane`,
	/** Ends the name of a place, a firm or a thing. */
	thingTail: `inc llc llp ltd plc corp co gmbh ag sa bv company corporation group holdings partners
		associates industries enterprises technologies systems solutions services labs studio studios
		motors airlines airways bank capital insurance foundation institute university college school
		academy hospital clinic center centre museum library theatre theater stadium arena airport
		station hotel resort restaurant cafe club society association street st avenue ave road rd
		boulevard blvd drive highway square plaza bridge tower building county city island islands river
		valley beach bay mountains award awards prize cup trophy act syndrome disease theorem algorithm
		license licence edition series show times news press records store shop market mall`,
	/** Capitalised after a name without being its surname. */
	never: `the and but or if so then when what where why how who this that these those it is are was has have
		had can could would should did does please thanks thank sorry yes no not we you they she my our your
		his her their in on at to for from with of by as about after before also here there today tomorrow
		yesterday monday tuesday wednesday thursday friday saturday sunday january february september
		october november december email phone mobile address date subject sent customer team support sales
		manager director senior chief head account number name age`,
	/** What people do. */
	verb: `said says wrote writes told tells asked asks replied called emailed phoned explained added
		mentioned noted stated announced claimed insisted admitted denied confirmed requested argued thinks thought wants wanted lives lived works worked died met bought
		ordered signed joined agreed whose himself herself et sagte schrieb dijo disse`,
});

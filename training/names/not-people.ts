import { words } from '../../src/detect/sensitive/characters';

/** Products, firms and places that are spelled like people; an underscore stands for a space. */
export const PROPER_NOUNS = words(`
	alexa siri cortana claude gemini llama mistral copilot jenkins jira kafka cassandra django ansible
	ubuntu debian fedora linux unix java javascript kotlin scala perl pascal haskell erlang lua redis
	mongo postgres kibana grafana heroku vercel netlify twilio trello asana figma canva zapier okta
	hubspot shopify klarna revolut venmo zelle paypal mastercard amex visa tesla mercedes toyota honda
	nissan mazda audi volvo skoda renault peugeot ferrari porsche hyundai kia subaru suzuki yamaha
	samsung huawei xiaomi lenovo nokia sony siemens bosch philips ikea zara aldi lidl tesco nike adidas
	gucci prada chanel dior disney pixar netflix spotify hulu uber lyft airbnb hilton marriott hyatt
	sheraton boeing lufthansa fedex walmart costco starbucks nvidia cisco adobe mozilla chrome safari
	android apache nginx kubernetes docker helm istio gradle maven laravel symfony angular svelte vue
	numpy keras jupyter anaconda selenium cypress celery sphinx lorem ipsum covid corona nasdaq reuters
	bloomberg forbes harvard stanford yale oxford cambridge princeton berkeley nobel oscars grammy
	christmas easter ramadan diwali halloween allah christ santa islam celsius fahrenheit kelvin
	europe europa asia africa america americas oceania antarctica sahara venus mars jupiter saturn
	calvin_klein ralph_lauren tommy_hilfiger hugo_boss louis_vuitton michael_kors john_deere
	morgan_stanley goldman_sachs wells_fargo charles_schwab merrill_lynch lockheed_martin aston_martin
	alfa_romeo mercedes_benz harley_davidson rolls_royce johns_hopkins walt_disney dow_jones
	monte_carlo naive_bayes palo_alto coca_cola hewlett_packard jack_daniels tim_hortons john_lewis
	deutschland österreich schweiz españa italia polska brasil nederland sverige norge danmark münchen
	köln wien zürich roma milano napoli torino firenze lisboa sevilla warszawa kraków praha moskva
	россия москва genesis aurora octave atlas apollo phoenix mercury orion titan travis_ci la_jolla`);

/** Everyday words, mostly of other languages, that the public lists lack or count as names. */
export const EVERYDAY_WORDS = words(`
	hello hallo hola ciao salut bonjour bonsoir merci danke gracias grazie obrigado obrigada olá hej hei
	cześć witam bitte guten gute liebe lieber sehr viele beste buenos buenas buon buona bom boa dzień
	okay ok yeah yep wow lol btw fyi asap app apps api admin email online login logout info config dev
	demo beta alpha delta gamma sigma omega lambda meta mini maxi ultra pro max lite plus prime nova
	web wifi url http json yaml html sql git repo todo readme blog wiki bot chatbot backend frontend
	webhook dashboard workflow plugin dataset username timestamp checkout signup startup emoji
	montag dienstag mittwoch donnerstag freitag samstag sonntag januar februar märz mai juni juli
	oktober dezember lunes martes miércoles jueves viernes sábado domingo enero abril mayo junio agosto
	lundi mardi mercredi jeudi vendredi samedi dimanche janvier avril juin mon tue wed thu fri sat sun
	jan feb mar apr jun jul aug sep sept oct nov dec january february march april may june july august
	september october november december monday tuesday wednesday thursday friday saturday sunday
	dane data cena firma nota lista linea forma marca serie tema area idea art ende seite frage antwort
	kunde konto karte preis termin adresse datei ordner projekt bestellung rechnung lieferung vertrag
	nummer datum betrag hilfe fehler stunde woche monat jahr tag zeit geld haus stadt land leute kinder
	`);

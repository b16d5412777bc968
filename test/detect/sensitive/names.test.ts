import { itMarks, mark, unmark } from './marked';

describe('names in prose', () => {
	itMarks(String.raw`
		Yesterday «person|Oluwaseun Adeyemi» met «person|Siobhán O'Connor» and «person|Nguyen Van Thanh».
		The report by «person|Priyanka Venkataraman» cites «person|Jean-Luc Moreau» and «person|J. R. Okonkwo».
		«person|Ludwig van der Meer» married «person|María de la Cruz» in Lisbon.
		«person|Zbigniew Wrzesniewski», «person|Fatima Al-Rashid» and «person|Hiroshi Tanaka» will attend.
		Dr. «person|Short» will see Mrs «person|Featherstonehaugh» now.
		Dear «person|Xolani»,⏎your parcel is late.⏎Kind regards,⏎«person|Tuuli Rautavaara»⏎Customer Support
		hi, my name is «person|ana silva» and i need help
		just saw «person|sarah johnson» at the mall
		Ms «person|A. Stock» was seen by nurse «person|Abara» and Dr.«person|Okoye».
		My name is «person|Hope» and I have a question.
		«person|Mark Brown» and «person|Will Smith» asked «person|David Snow» for help.
		«person|Kwabena Oduro» resigned. The board thanked «person|Oduro».
		The deal is off, «person|Zelenka» said on Monday.
		Please forward this to «person|Sarah» before Friday.
		«person|Martin Luther King Jr». spoke there.
		From: «person|Anouk Vermeulen» <«email|av@example.nl»>
		Sehr geehrter Herr «person|Brandstätter», Ihre Bestellung ist unterwegs.
		Je m'appelle «person|Maëlle Le Gall» et j'habite à Brest.
		Hola, soy «person|Iñaki Etxeberria» y necesito ayuda.
		Договор подписал «person|Иван Петров».
		Cardholder «person|JOHN SMITH» was charged twice.
		«person|Kim Min-jun» and «person|Wei Zhang» joined the call.
		Name: «person|Quillon Threadgold», Age: 41
		Patient: «person|Okafor, Chinedu»
		**Full name:** «person|Sunny Day»
		姓名：«person|王小明»
		{"first_name": "«person|Jos\u00e9»", "lastName": "«person|Pe\u00f1a»"}
		<FirstName>«person|Brook»</FirstName>
	`);
});

describe('capitalised words that are not people', () => {
	itMarks(String.raw`
		upload it to Google Drive
		Please contact as soon as you can
		Grant Access To All Users
		Will you mark the bill as paid in May?
		We flew from San Francisco to New York, then to Sao Paulo and Victoria Falls.
		She studied at Johns Hopkins University and works for Morgan Stanley.
		The contract with Baker, Klein and Ortiz and with Wagner Inc ends in June.
		Deploy Jenkins and Kafka on Kubernetes with Ansible.
		Dear Customer, Hello World, Hi Team, Thanks Again
		Die Neue Bestellung enthält drei Paar Schuhe.
		Machine Learning Engineer, Human Resources, Terms of Service
		TypeError: Cannot read properties of undefined at Object.render
		It took 20 ms. Retry later.
		name: Build and Test
		{"name": "Wireless Mouse", "username": "jdoeshopper", "company": "Harvey Nichols"}
	`);
});

describe('names in fields', () => {
	it.each([
		['name', 'customer', '«person|Sky Walker»'],
		['name', 'customers', '«person|li na»'],
		['name', undefined, '«person|Amara Nwosu»'],
		['name', 'user', '«person|Tevita Fonoti»'],
		['firstName', undefined, '«person|Summer»'],
		['last_name', undefined, ' «person|van den Berg» '],
		['full_name', undefined, '«person|محمد العلي»'],
		['author', undefined, 'Dr. «person|Ines Okoro»'],
		['name', 'product', 'Ruby Taylor'],
		['file_name', undefined, 'Anna Karenina'],
		['name', undefined, 'Quarterly Report'],
		['name', undefined, 'get_weather'],
		['first_name', undefined, 'unknown'],
		['customer_name', undefined, 'Acme Holdings'],
	])('%s in %s: %s', (field, parent, marked) => {
		expect(mark(unmark(marked), field, parent)).toBe(marked);
	});
});

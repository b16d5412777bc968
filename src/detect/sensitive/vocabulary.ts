/** Words for someone whose name may follow. */
export const ROLES = `customer client user patient employee author owner contact sender recipient
	passenger guest member applicant candidate student teacher manager assignee reporter reviewer
	buyer seller tenant landlord holder cardholder account_holder card_holder beneficiary payee payer
	driver doctor physician nurse spouse father mother parent guardian child witness signatory person
	attendee participant subscriber borrower insured policyholder claimant plaintiff defendant lead
	supervisor colleague friend traveler traveller caller requester organizer billing shipping staff
	kunde kundin mitarbeiter ansprechpartner kontoinhaber inhaber empfänger absender cliente paciente
	paziente titular titulaire destinataire destinatario klient klant pacjent autor auteur`;

const THINGS = `product item file company business brand org organization organisation project app
	application model tool function class table column field event plan store shop hotel restaurant
	city country street place location team group channel category host domain server service package
	repo repository branch bucket workflow node job task campaign bank school hospital device folder
	vendor merchant airline airport course book movie song album game drug medication tag label`;

const namesOf = (owners: string): string =>
	owners.replace(/\S+/g, (owner) => `${owner}_name ${owner}s_name`);

/** The words that announce each kind of value, in field names and in prose. A later list wins. */
export const VOCABULARY = {
	role: `${ROLES} attn attention signed signed_by created_by approved_by assigned_to`,
	phone: `phone phones telephone tel mobile cell cellphone mob ph fax telefax landline whatsapp
			hotline helpline msisdn phonenumber phoneno contact_number contact_no callback_number my_number
			her_number his_number our_number mon_numéro son_numéro mi_número su_número meine_nummer mio_numero
		meu_número mijn_nummer mój_numer telefon telefonnummer rufnummer handy handynummer mobil mobilnummer
			festnetz portable teléfono tlf tfno móvil celular telefone telemóvel cellulare telefoon
			telefoonnummer mobiel gsm telefonu komórka kom puhelin телефон телефона тел 电话 手机 電話 携帯
			전화 फोन هاتف`,
	call: `call calls called calling dial ring text sms reach reached reachable contact contacted
			anrufen rufen erreichen erreichbar appeler appelez joindre joignable contacter contactez llamar
			llame llámame contactar contacto chiamare chiama chiamami contattare ligue ligar contato bel
			bellen bereikbaar zadzwoń dzwonić kontakt`,
	credit_card: `card cards cc ccn creditcard cardnumber visa mastercard amex maestro discover jcb
			diners unionpay american_express kreditkarte kreditkartennummer kartennummer karte carte
			carte_bancaire carte_de_crédit tarjeta tarjeta_de_crédito carta carta_di_credito cartão
			cartão_de_crédito karta karty kaart kaartnummer creditcardnummer карта карты 卡号`,
	payment:
		'pay paid payment payments charge charged debit credit billed refund paiement pago zahlung',
	card_code: 'cvv cvc card_security_code card_verification',
	iban: 'iban',
	bank_account: `account bank_account bank_account_number account_number account_no acct acct_no
			checking_account savings_account routing routing_number aba sort_code bban kontonummer
			bankkonto compte_bancaire numéro_de_compte cuenta_bancaria número_de_cuenta conto_corrente
			rekeningnummer rachunek rachunku konto konta`,
	ssn: 'ssn ssns ss social_security social soc_sec socialnumber socialnum',
	national_id: `national_id national_identity national_identification national_insurance nino ni
			identity_card id_card idcard identity_number identification_number personal_id government_id
			citizen_id resident_id social_insurance aadhaar aadhar uidai voter_id personalausweis
			personalausweisnummer ausweis ausweisnummer sozialversicherungsnummer rentenversicherungsnummer
			svnr ahv nir insee sécurité_sociale sécu cni carte_d_identité dni nie seguridad_social
			seguro_social curp cédula codice_fiscale carta_d_identità pesel dowód dowodu dowód_osobisty
			dowodu_osobistego dowodem_osobistym cpf rg bsn burgerservicenummer personnummer nric 身份证`,
	sin: 'sin nas',
	pan: 'pan',
	tax_id: `tax_id taxid tax_number tax_no taxpayer tax_identification tax_reference tax_file_number
			tfn tin itin ein utr steuer_id steuernummer steueridentifikationsnummer idnr
			identifikationsnummer numéro_fiscal nif nip regon cnpj partita_iva`,
	passport: `passport passports reisepass reisepassnummer passnummer passeport pasaporte passaporto
			passaporte paspoort paspoortnummer paszport paszportu паспорт 护照`,
	driver_license: `driver_license drivers_license driver_s_license driver_licence drivers_licence
			driver_s_licence driving_license driving_licence license_number licence_number dl dln
			führerschein führerscheinnummer permis_de_conduire licencia_de_conducir permiso_de_conducir
			patente rijbewijs prawo_jazdy prawa_jazdy cnh`,
	medical_record: `mrn medical_record medical_records medical_id health_record patient_id
			patient_number patient_no chart_number hospital_number nhs medicare medicaid health_card
			health_insurance health_plan health_id beneficiary_number versichertennummer
			krankenversichertennummer patientennummer dossier_médical historia_clínica tessera_sanitaria`,
	date_of_birth: `dob d_o_b date_of_birth birth_date birthday birth born geburtsdatum geburtstag
			geboren geb naissance né_le née_le nacimiento nacido nacida nació nascita nato_il nata_il
			nascimento nascido nascida geboortedatum urodzenia urodzony urodzonym urodzonego urodzona urodzonej urodzoną ur рождения 出生 生年月日`,
	ip_address: 'ip ips ipv ip_address ip_addr remote_addr remote_address',
	version: `version versions ver v release released build firmware rev revision section chapter
			clause paragraph requirement annex appendix abschnitt oid upgrade_to upgraded_to update_to updated_to assembly kernel patch`,
	reference: `order orders invoice ticket sku ref reference tracking serial isbn issn ean upc gtin
			imei transaction txn confirmation booking reservation case part item product model batch lot
			po shipment receipt timestamp time created updated created_at updated_at amount total price
			balance count size doi patent commit hash checksum uuid guid call_id account_id contact_id phone_id phone_number_id
		payment_id charge_id refund_id secret_id password_id token_id card_id
			page_token next_token continuation_token sync_token cursor public_key idempotency_key
			bestellnummer bestellung rechnung rechnungsnummer commande facture pedido factura ordine fattura
			zamówienie zamówienia faktura faktury krs email_address mail_address mac_address web_address
			wallet_address contract_address`,
	password: `password passwords passwd pwd pw db_pass user_pass admin_pass smtp_pass mail_pass ftp_pass root_pass
		passphrase passcode pgpassword passwort kennwort
			mot_de_passe mdp contraseña senha wachtwoord hasło lösenord пароль 密码 パスワード`,
	pass: 'pass',
	pin: 'pin',
	secret: `secret secrets token api_key secret_key access_key private_key signing_key auth_key
			encryption_key master_key license_key licence_key account_key app_key client_key session_key
			subscription_key service_key shared_key storage_key secret_key_base key_data credential
			credentials auth authorization bearer authtoken accesstoken apitoken clientsecret psk`,
	key: 'key sig signature',
	person: `first_name last_name middle_name full_name given_name family_name maiden_name sur_name
			fore_name legal_name preferred_name fname lname name_on_card my_name his_name her_name
			vorname nachname familienname geburtsname mein_name prénom nom_de_famille nom_complet apellido
			apellidos nombre_completo mi_nombre cognome sobrenome nome_completo meu_nome voornaam achternaam
			mijn_naam imię nazwisko förnamn efternamn фамилия фио 姓名 氏名 ${namesOf(ROLES)}`,

	name: 'name names from to user_name display_name nom nombre nome naam namn navn имя',
	thing: `${namesOf(THINGS)} company brand product organization organisation employer city country
			state county`,
	address: `address addresses addr street street_address address_line anschrift adresse straße
			strasse dirección domicilio indirizzo endereço morada adres lives_at live_at living_at resides_at residing_at located_at
		wohne_in wohnt_in wohnhaft wohnhaft_in vivo_en abito_in woon_op straat ulica адрес 地址 住所`,
	/** May stand between a label and its value. */
	filler: `number numbers num no nr n nbr id is was are s on the code value line of nummer numer
			numéro de ist lautet am est le es el è il em to_be as reads 号 号码 码 番号 是 为 は 번호`,
};

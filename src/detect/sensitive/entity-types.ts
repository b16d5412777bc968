export type DataClass = 'contact' | 'financial' | 'identity' | 'health' | 'secret';

export const ENTITY_TYPES: readonly { type: string; label: string; dataClass: DataClass }[] = [
	{ type: 'bank_account', label: 'Bank Account Number', dataClass: 'financial' },
	{ type: 'card_code', label: 'Card Security Code', dataClass: 'financial' },
	{ type: 'credit_card', label: 'Credit Card Number', dataClass: 'financial' },
	{ type: 'date_of_birth', label: 'Date of Birth', dataClass: 'identity' },
	{ type: 'driver_license', label: "Driver's License Number", dataClass: 'identity' },
	{ type: 'email', label: 'Email Address', dataClass: 'contact' },
	{ type: 'iban', label: 'IBAN', dataClass: 'financial' },
	{ type: 'ip_address', label: 'IP Address', dataClass: 'contact' },
	{ type: 'medical_record', label: 'Medical Record or Health Number', dataClass: 'health' },
	{ type: 'national_id', label: 'National ID Number', dataClass: 'identity' },
	{ type: 'passport', label: 'Passport Number', dataClass: 'identity' },
	{ type: 'person', label: 'Person Name', dataClass: 'contact' },
	{ type: 'phone', label: 'Phone Number', dataClass: 'contact' },
	{ type: 'secret', label: 'Secret (Key, Token or Password)', dataClass: 'secret' },
	{ type: 'address', label: 'Street Address', dataClass: 'contact' },
	{ type: 'tax_id', label: 'Tax ID', dataClass: 'identity' },
	{ type: 'ssn', label: 'US Social Security Number', dataClass: 'identity' },
];

/** Users' own types have the class `sensitive`. */
export function dataClassOf(type: string): string {
	return ENTITY_TYPES.find((entity) => entity.type === type)?.dataClass ?? 'sensitive';
}

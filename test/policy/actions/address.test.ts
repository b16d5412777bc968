import { hostOf, isMetadataOrLinkLocal } from '../../../src/policy/actions/address';

test.each([
	['HTTPS://Shop.Example.NET./a', 'shop.example.net'],
	['example.net:8080/a', 'example.net'],
	['http://user:pass@example.net\\@other.example/', 'example.net'],
	['postgres://app:pw@DB.internal:5432/shop', 'db.internal'],
	['http://0x7f.1/', '127.0.0.1'],
	['http://2130706433', '127.0.0.1'],
	['http://[0:0:0:0:0:FFFF:7F00:1]/', '127.0.0.1'],
	['http://[2001:DB8:0::1]:80', '2001:db8::1'],
	['http://example.net:$PORT/', 'example.net'],
	['/relative/path', ''],
	['not a url', ''],
])('the host of %s is "%s"', (url, host) => expect(hostOf(url)).toBe(host));

test.each([
	'169.254.169.254',
	'169.254.170.2',
	'169.254.169.254.',
	'0xa9fea9fe',
	'0251.0376.0251.0376',
	'2852039166',
	'１６９。２５４。１６９。２５４',
	'::ffff:169.254.169.254',
	'[::ffff:a9fe:a9fe]',
	'64:ff9b::a9fe:a9fe',
	'FE80::1%eth0',
	'[fe80::1%25eth0]',
	'fd00:0ec2:0::254',
	'Metadata.Google.Internal',
	'100.100.100.200',
	'app.169-254-169-254.sslip.io',
	'a9fea9fe.nip.io',
])('%s is a metadata or link-local address', (host) =>
	expect(isMetadataOrLinkLocal(host)).toBe(true),
);

test.each([
	'',
	'localhost',
	'127.0.0.1',
	'::1',
	'169.255.0.1',
	'169.254.example.net',
	'metadata.example.net',
	'fe80.example.net',
	'10.0.0.1.nip.io',
])('"%s" is not', (host) => expect(isMetadataOrLinkLocal(host)).toBe(false));

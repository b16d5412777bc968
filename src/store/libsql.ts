import { familySync, GLIBC } from 'detect-libc';
import type Database from 'libsql';

/**
 * On Linux, libsql learns which C library it runs on from two full diagnostic reports. Each takes
 * milliseconds and looks up every open socket in DNS, which can stall n8n for seconds. So while it
 * loads, the report holds just that fact.
 */
export function loadLibsql(): typeof Database {
	const { getReport } = process.report;
	const isGlibc = familySync() === GLIBC;
	process.report.getReport = () =>
		isGlibc
			? { header: { glibcVersionRuntime: '2' } }
			: { header: {}, sharedObjects: ['ld-musl-'] };
	try {
		// eslint-disable-next-line @typescript-eslint/no-require-imports -- no other code may run meanwhile
		return require('libsql') as typeof Database;
	} finally {
		process.report.getReport = getReport;
	}
}

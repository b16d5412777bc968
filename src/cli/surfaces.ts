export const SURFACES = [
	'guard',
	'inspect',
	'dlp',
	'tool-gate',
	'model-guard',
	'api',
	'proxy',
	'hook',
];

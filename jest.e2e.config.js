module.exports = {
	...require('./jest.config'),
	roots: ['test/e2e'],
	testPathIgnorePatterns: [],
	globalSetup: './test/e2e/support/installation.ts',
	// Each file starts an n8n of its own.
	maxWorkers: 1,
	testTimeout: 400_000,
};

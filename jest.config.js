// Expected failures would bury the results.
process.env.N8N_LOG_LEVEL ??= 'silent';

const swc = {
	jsc: {
		target: 'es2024',
		transform: { react: { runtime: 'automatic', importSource: 'hono/jsx' } },
	},
};

module.exports = {
	testEnvironment: 'node',
	roots: ['test', 'src', 'nodes', 'credentials'],
	testMatch: ['**/*.test.ts'],
	testPathIgnorePatterns: ['/test/e2e/'],
	testTimeout: 60_000,
	globalSetup: './test/support/build.js',
	transform: { '\\.[jt]sx?$': ['@swc/jest', swc] },
};

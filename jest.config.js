// Expected failures and a test client's own notice would bury the results.
process.env.N8N_LOG_LEVEL ??= 'silent';
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';

const swc = {
	jsc: {
		target: 'es2022',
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
	// These libraries ship as ES modules only, which jest cannot require.
	transformIgnorePatterns: ['/node_modules/(?!(jose|jsonc-parser|unbash|@marcbachmann/cel-js)/)'],
};

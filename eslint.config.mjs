import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import n8n from 'eslint-plugin-n8n-nodes-base';
import globals from 'globals';
import ts from 'typescript-eslint';

// Imports run from left to right only; folders in one group do not import each other.
const LAYERS = [
	['cli'],
	['server', 'proxy', 'hook'],
	['conversation'],
	['client'],
	['firewall'],
	['policy', 'store'],
	['detect'],
	['common'],
];

const forbid = (patterns) => ({ 'no-restricted-imports': ['error', { patterns }] });
const folders = (names) => ({
	regex: `^(\\.\\./)+(src/)?(${names.join('|')})(/|$)`,
	message: 'Imports run one way: see docs/architecture.md.',
});
const n8nPackages = { regex: '^(n8n-|@n8n/|@langchain/)', message: 'src/ is free of n8n.' };

const layerRules = LAYERS.flatMap((group, depth) =>
	group.map((folder) => {
		const above = LAYERS.slice(0, depth + 1).flat();
		const forbidden = ['nodes', 'credentials', ...above.filter((name) => name !== folder)];
		return { files: [`src/${folder}/**`], rules: forbid([folders(forbidden), n8nPackages]) };
	}),
);

export default defineConfig(
	{ ignores: ['dist', '**/node_modules', '**/*.generated.*'] },
	js.configs.recommended,
	ts.configs.recommended,
	{ languageOptions: { globals: globals.node } },
	{ files: ['**/*.js'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
	{
		files: ['{src,nodes,credentials}/**/*.{ts,tsx}'],
		rules: {
			'@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
			'@typescript-eslint/consistent-type-imports': ['error', { disallowTypeAnnotations: false }],
		},
	},
	{
		files: ['test/**'],
		rules: {
			'no-restricted-syntax': [
				'error',
				{
					selector:
						"ExpressionStatement > CallExpression[callee.object.name='fc'][callee.property.name='assert']",
					message: 'Await it, or the test ends before the property is checked.',
				},
			],
		},
	},
	...layerRules,
	{
		files: ['nodes/**/*.ts'],
		plugins: { 'n8n-nodes-base': n8n },
		rules: { ...n8n.configs.nodes.rules, ...forbid([folders(['cli', 'server', 'proxy', 'hook'])]) },
	},
	{
		files: ['credentials/**/*.ts'],
		plugins: { 'n8n-nodes-base': n8n },
		rules: n8n.configs.credentials.rules,
	},
);

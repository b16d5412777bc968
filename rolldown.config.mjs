import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { defineConfig } from 'rolldown';
import license from 'rollup-plugin-license';

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));

const n8nEntries = [...manifest.n8n.nodes, ...manifest.n8n.credentials].map((file) => {
	const name = file.replace(/^dist\/|\.js$/g, '');
	return [name, `${name}.ts`];
});

// Libraries on the start-up path are compiled in: one file loads far faster than hundreds.
// zod is one of them, and is installed as well because the published types refer to it.
const external = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies })
	.filter((name) => name !== 'zod')
	.map((name) => new RegExp(`^${name}(/|$)`));

// Models and word lists are read when a detector first asks for them.
const dataFiles = readdirSync('src', { recursive: true }).filter((file) =>
	file.endsWith('.generated.ts'),
);
const dataEntries = dataFiles.map((file) => [`data/${basename(file, '.ts')}`, join('src', file)]);
const dataOnDemand = {
	name: 'data-on-demand',
	resolveId: (id, _importer, { kind }) =>
		kind === 'require-call' && id.endsWith('.generated')
			? { id: `#data/${basename(id)}`, external: true }
			: null,
};

export default defineConfig({
	input: {
		index: 'src/index.ts',
		cli: 'src/cli/main.ts',
		...Object.fromEntries([...n8nEntries, ...dataEntries]),
	},
	platform: 'node',
	external,
	plugins: [dataOnDemand, license({ thirdParty: { output: 'dist/THIRD-PARTY-LICENSES.txt' } })],
	output: {
		dir: 'dist',
		cleanDir: true,
		format: 'cjs',
		chunkFileNames: 'chunks/[name]-[hash].js',
		// V8 reads ASCII source several times faster, and keeps it in half the memory.
		charset: 'ascii',
		// n8n supplies its own packages through NODE_PATH, which only `require` consults.
		dynamicImportInCjs: false,
	},
});

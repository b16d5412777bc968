import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import Module from 'node:module';
import { basename, dirname, join } from 'node:path';
import { Script } from 'node:vm';

// The build puts a hash of its content in each chunk's name, so a name never means other code.
const CHUNK = /[\\/]dist[\\/]hook[\\/][^\\/]+\.js$/;

type Compile = (this: NodeJS.Module, source: string, file: string) => unknown;

/**
 * Keeps V8's bytecode for the chunks loaded from now on; compiling is most of a hook call's time.
 * Node 20 has no such cache, and that of later versions leaves out the functions compiled on first use.
 * Call the result last, to save what was missing.
 */
export function cacheCompiledCode(folder: string): () => void {
	const prototype = Module.prototype as unknown as { _compile: Compile };
	const compile = prototype._compile;
	const missing = new Map<string, Script>();

	prototype._compile = function (source, file) {
		if (!CHUNK.test(file)) return compile.call(this, source, file);
		const cacheFile = join(folder, `${basename(file)}.${process.version}`);
		const cachedData = unlessFailing(() => readFileSync(cacheFile));
		const script = new Script(Module.wrap(source), { filename: file, cachedData });
		if (!cachedData || script.cachedDataRejected) missing.set(cacheFile, script);
		const run = script.runInThisContext() as (...parameters: unknown[]) => unknown;
		return run.call(this.exports, this.exports, this.require.bind(this), this, file, dirname(file));
	};

	return () =>
		unlessFailing(() => {
			for (const [cacheFile, script] of missing) {
				mkdirSync(folder, { recursive: true, mode: 0o700 });
				// V8 trusts these bytes, so a file must be whole or absent.
				writeFileSync(`${cacheFile}.${process.pid}`, script.createCachedData(), {
					mode: 0o600,
					flush: true,
				});
				renameSync(`${cacheFile}.${process.pid}`, cacheFile);
			}
		});
}

/** Without its cache the hook is slower, and just as right. */
function unlessFailing<Result>(action: () => Result): Result | undefined {
	try {
		return action();
	} catch {
		return undefined;
	}
}

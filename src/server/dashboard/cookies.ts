import { getCookie, setCookie } from 'hono/cookie';
import type { Visit } from './context';

/** A value that the browser keeps encrypted, so that any replica can read it and none stores it. */
export class SealedCookie<Value> {
	constructor(
		private readonly purpose: string,
		private readonly lifeSeconds: number,
	) {}

	read(c: Visit): Value | undefined {
		const sealed = getCookie(c, this.nameFor(c));
		if (!sealed) return undefined;
		try {
			const [value, expiresAt] = c.var.firewall.core.keyring.open<[Value, number]>(
				sealed,
				`cookie ${this.purpose}`,
			);
			return expiresAt > Date.now() ? value : undefined;
		} catch {
			return undefined;
		}
	}

	/** Reads it once. */
	take(c: Visit): Value | undefined {
		const value = this.read(c);
		if (value) this.clear(c);
		return value;
	}

	write(c: Visit, value: Value): void {
		const expiresAt = Date.now() + this.lifeSeconds * 1000;
		const sealed = c.var.firewall.core.keyring.seal([value, expiresAt], `cookie ${this.purpose}`);
		this.set(c, sealed, this.lifeSeconds);
	}

	clear(c: Visit): void {
		this.set(c, '', 0);
	}

	private set(c: Visit, text: string, maxAge: number): void {
		setCookie(c, this.nameFor(c), text, {
			maxAge,
			// With no path, the browser takes the folder that it sees, a proxy's prefix included.
			path: '',
			httpOnly: true,
			// Lax lets a link in a chat message open its review. No GET changes anything.
			sameSite: 'Lax',
			secure: usesHttps(c),
		});
	}

	/** Browsers share cookies between ports, where two workspaces may be served. */
	private nameFor(c: Visit): string {
		return `a2a-${this.purpose}-${c.var.firewall.core.keyring.mark('cookie')}`;
	}
}

/** A proxy that ends TLS may not say so, but the browser's own Origin does. */
function usesHttps({ req }: Visit): boolean {
	return (req.header('origin') ?? req.header('x-forwarded-proto') ?? req.url).startsWith('https');
}

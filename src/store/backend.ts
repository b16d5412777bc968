import type { Kysely } from 'kysely';
import type { FirewallError } from '../common/errors';
import type { Tables } from './tables';

export type Queries = Kysely<Tables>;

/** What differs between SQLite and PostgreSQL. */
export interface Backend {
	name: 'sqlite' | 'postgres';
	/** Where the store is, without any password. */
	location: string;
	/** Each of its transactions holds the store's one write lock. */
	db: Queries;
	isMissingTable(error: unknown): boolean;
	/** The driver's error as cause and next step; undefined if it is not the driver's. */
	explain(error: unknown): FirewallError | undefined;
}

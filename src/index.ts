export type { FirewallClient } from './client/client';
export { FirewallError } from './common/errors';
export type * from './firewall/review';
export type * from './policy/event';
export type * from './policy/verdict';

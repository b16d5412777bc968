export type { FirewallClient } from './client/client';
export { openFirewall, type OpenOptions } from './client/open';
export type * from './client/transport';
export { FirewallError } from './common/errors';
export type * from './firewall/review';
export type * from './policy/event';
export type * from './policy/verdict';

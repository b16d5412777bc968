export type { TokenValues } from './held-values';
export { SIGN } from './notices';
export { digestOf, type Conversation, type Passage } from './passage';
export type { CallOutcome, ProposedCall, Reply } from './reply';
export { Screener, type ScreenedRequest } from './screener';
export type { TextRestorer } from './text-restorer';

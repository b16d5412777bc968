export { startMockModel, type MockModel, type Script } from './server';
export { SIGNATURE, USAGE, type ReceivedRequest, type Turn, type Wire } from './turn';

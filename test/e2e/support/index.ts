export { readExample, readExamples, type WorkflowJson } from '../../../scripts/n8n/examples';
export { freePort, Service, until } from '../../../scripts/service';
export type { Deployment } from './deployment';
export type { Execution } from './execution';
export { installation } from './installation';
export { N8n, useN8n } from './n8n';
export * from './workflow';

export * from './discussion/index.js';
export * from './document/index.js';
export * from './flow/index.js';
export * from './idempotency.js';
export * from './inbox/index.js';
export * from './round/index.js';
export * from './workflow-docs/index.js';

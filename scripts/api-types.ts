// Writes the types that client/ is checked against, from the service's own OpenAPI document.
import { mkdir, writeFile } from 'node:fs/promises';
import openapiTS, { astToString } from 'openapi-typescript';
import { pino } from 'pino';
import { buildApp } from '../api/app.js';
import type { ApiContext } from '../api/context.js';
import { configSchema } from '../config/schema.js';

// No request is served, so nothing calls the store or Temporal.
const context = {
  config: configSchema.parse({}),
  dataDir: '',
  env: {},
  store: {},
  temporal: {},
} as ApiContext;
const app = await buildApp(context, pino({ enabled: false }));
await app.ready();
// A request may leave out a field that has a default.
const types = await openapiTS(JSON.stringify(app.swagger()), { defaultNonNullable: false });
await app.close();

await mkdir('.plenum/tsc', { recursive: true });
await writeFile('.plenum/tsc/openapi.d.ts', astToString(types));

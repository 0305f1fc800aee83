import { readFileSync } from 'node:fs';
import type { TLSConfig } from '@temporalio/client';
import { badRequest, messageOf } from '../domain/errors.js';
import type { Environment } from './secrets.js';

export interface TemporalSettings {
  connection: { address: string; apiKey?: string; tls?: TLSConfig | boolean };
  namespace: string;
  uiUrl: string;
}

function pem(env: Environment, name: string): Buffer | undefined {
  const data = env[`${name}_DATA`];
  const path = env[`${name}_PATH`];
  if (data) return Buffer.from(data);
  try {
    return path ? readFileSync(path) : undefined;
  } catch (error) {
    throw badRequest('invalid_config', `${name}_PATH cannot be read: ${messageOf(error)}`);
  }
}

function tlsFrom(env: Environment): TLSConfig | boolean {
  if (/^(false|0)$/i.test(env.TEMPORAL_TLS ?? '')) return false;
  const crt = pem(env, 'TEMPORAL_TLS_CLIENT_CERT');
  const key = pem(env, 'TEMPORAL_TLS_CLIENT_KEY');
  const tls: TLSConfig = {
    clientCertPair: crt && key ? { crt, key } : undefined,
    serverRootCACertificate: pem(env, 'TEMPORAL_TLS_SERVER_CA_CERT'),
    serverNameOverride: env.TEMPORAL_TLS_SERVER_NAME || undefined,
  };
  if (Object.values(tls).some(Boolean)) return tls;
  return Boolean(env.TEMPORAL_TLS || env.TEMPORAL_API_KEY);
}

/** The server that the standard `TEMPORAL_*` variables name; undefined if they name none. */
export function outsideTemporal(env: Environment): TemporalSettings | undefined {
  const address = env.TEMPORAL_ADDRESS;
  if (!address) return undefined;
  const isCloud = /\.(tmprl\.cloud|temporal\.io)(:|$)/.test(address);
  const usualUi = isCloud ? 'https://cloud.temporal.io' : 'http://127.0.0.1:8233';
  return {
    connection: { address, apiKey: env.TEMPORAL_API_KEY || undefined, tls: tlsFrom(env) },
    namespace: env.TEMPORAL_NAMESPACE || 'default',
    uiUrl: (env.PLENUM_TEMPORAL_UI_URL || usualUi).replace(/\/+$/, ''),
  };
}

/** The page of a workflow in the Temporal UI; without `runId`, of its latest run. */
export function temporalUrl(
  settings: TemporalSettings,
  workflowId: string,
  runId?: string,
): string {
  const page = `${settings.uiUrl}/namespaces/${settings.namespace}/workflows/${encodeURIComponent(workflowId)}`;
  return runId ? `${page}/${runId}/history` : page;
}

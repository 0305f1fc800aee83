import type { Client } from '@temporalio/client';
import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import type { DecisionLog } from '../adapters/store/log/decision-log.js';
import type { Store } from '../adapters/store/store.js';
import type { Config } from '../config/schema.js';
import type { Environment } from '../config/secrets.js';
import type { TemporalSettings } from '../config/temporal.js';
import type { Round, RoundRow } from '../domain/round/schemas.js';

export interface ApiContext {
  config: Config;
  env: Environment;
  /** For reading only: every write goes through a workflow. */
  store: Store;
  decisions: DecisionLog;
  temporal: Client;
  temporalSettings: TemporalSettings;
  /** The process's metrics, in Prometheus's text format. */
  metricsText(): Promise<string>;
}

/** One resource's routes. */
export type Routes = FastifyPluginAsyncZod<{ context: ApiContext }>;

declare module 'fastify' {
  interface FastifyInstance {
    roundListing: {
      rows(): Promise<RoundRow[]>;
      open(): Promise<RoundRow[]>;
      note(round: Round): void;
    };
  }

  interface FastifyContextConfig {
    /** `public` needs no token. `signed` checks its own signature, and takes any Host. */
    access?: 'public' | 'signed';
  }

  interface FastifyRequest {
    /** The token's login; undefined when no tokens are configured. */
    login: string | undefined;
    /** Who acts: the token's login, else `author` on trust. Refuses an agent's or another's name. */
    actor(author: string | undefined): string;
    /** The same for a request repeated with its Idempotency-Key, and otherwise unique. */
    requestId: string;
    /** For a request repeated with its Idempotency-Key: when it first came. */
    firstSentAt: Date | undefined;
  }
}

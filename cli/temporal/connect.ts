import {
  Client,
  Connection,
  defaultGrpcRetryOptions,
  makeGrpcRetryInterceptor,
} from '@temporalio/client';
import type { TemporalSettings } from '../../config/temporal.js';
import { unavailable } from '../../domain/errors.js';
import { DATA_CONVERTER } from '../../worker/data-converter.js';
import { reasonOf } from '../../workflows/contracts/failures.js';

const CONNECT_MS = 5000;

export async function connectTemporal(settings: TemporalSettings): Promise<Client> {
  const { namespace } = settings;
  const connection = Connection.lazy({
    ...settings.connection,
    connectTimeout: CONNECT_MS,
    // The defaults would hold a request for a minute, and be slow to notice a server's return.
    interceptors: [makeGrpcRetryInterceptor(defaultGrpcRetryOptions({ maxAttempts: 5 }))],
    channelArgs: {
      'grpc.initial_reconnect_backoff_ms': 200,
      'grpc.max_reconnect_backoff_ms': 1000,
    },
  });
  try {
    await connection.withDeadline(Date.now() + CONNECT_MS, () =>
      connection.workflowService.describeNamespace({ namespace }),
    );
  } catch (error) {
    await connection.close();
    throw unavailable(
      'temporal_unavailable',
      `Cannot reach namespace "${namespace}" of Temporal at ${settings.connection.address} (${reasonOf(error)}). Start that server, correct TEMPORAL_ADDRESS, or unset it to use the embedded one.`,
    );
  }
  return new Client({ connection, namespace, dataConverter: DATA_CONVERTER });
}

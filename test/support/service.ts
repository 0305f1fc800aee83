import { stringify } from 'yaml';
import { openWorkspace } from '../../cli/open-workspace.js';
import { Service } from '../../cli/service.js';
import './environment.js';
import { tempFolder, type Files } from './folder.js';
import { httpClient } from './http.js';

export interface ServiceOptions {
  files?: Files;
  /** The content of plenum.yaml. */
  config?: object;
  env?: Record<string, string>;
  /** False leaves the worker to the test, which can run it as a process with `processEnv`. */
  worker?: boolean;
  port?: number;
}

export type TestService = Awaited<ReturnType<typeof startService>>;

/** A real Temporal server, with the worker and the API in this process, on a new workspace. */
export async function startService(options: ServiceOptions = {}) {
  const folder = tempFolder({ 'plenum.yaml': stringify(options.config ?? {}), ...options.files });
  const workspace = await openWorkspace({ workspace: folder.root });
  const service = await Service.open(workspace, { ...process.env, ...options.env });
  const stop = async () => {
    await service.stop();
    folder.remove();
  };
  try {
    let workers = options.worker === false ? undefined : await service.startWorkers();
    const url = await service.startApi({ host: '127.0.0.1', port: options.port ?? 0 });
    const { temporal, temporalSettings } = service.context;
    return {
      ...httpClient(url),
      url,
      folder,
      temporal,
      context: service.context,
      /** The environment in which a `plenum` process joins this service. */
      processEnv: {
        ...options.env,
        TEMPORAL_ADDRESS: temporalSettings.connection.address,
        PLENUM_URL: url,
      },
      stopWorker: () => workers?.stop(),
      startWorker: async () => void (workers = await service.startWorkers()),
      stop,
    };
  } catch (error) {
    await stop();
    throw error;
  }
}

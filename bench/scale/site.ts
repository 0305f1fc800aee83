import { stringify } from 'yaml';
import { openWorkspace } from '../../cli/open-workspace.js';
import { Service } from '../../cli/service.js';
import { spawnPlenum } from '../../test/support/cli.js';
import '../../test/support/environment.js';
import { tempFolder } from '../../test/support/folder.js';
import { httpClient } from '../../test/support/http.js';
import { startMailbox } from './mailbox.js';
import { PEOPLE } from './workspace.js';

export type Site = Awaited<ReturnType<typeof startSite>>;

/** The embedded Temporal server, a worker and an API, each as its own process, and a mail server. */
export async function startSite() {
  const people = Object.fromEntries(
    PEOPLE.map((login) => [login, { email: `${login}@example.com` }]),
  );
  // No day is a working day for the digest, whose e-mails would land in the measurements.
  const holidays = [0, 1].map((days) =>
    new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10),
  );
  const folder = tempFolder({ 'plenum.yaml': stringify({ people, holidays }) });
  const stops: (() => unknown)[] = [folder.remove];
  async function stop() {
    for (const stopPart of stops.splice(0).reverse()) await stopPart();
  }

  try {
    const mailbox = await startMailbox();
    stops.push(mailbox.close);
    const service = await Service.open(
      await openWorkspace({ workspace: folder.root }),
      process.env,
    );
    stops.push(() => service.stop());
    const { temporal, temporalSettings } = service.context;
    const env = { TEMPORAL_ADDRESS: temporalSettings.connection.address, SMTP_URL: mailbox.url };

    const spawn = async (...args: string[]) => {
      const child = await spawnPlenum([...args, '--workspace', folder.root], { env });
      stops.push(() => child.stop());
      return child;
    };
    const startApi = async () => {
      const { url, stop } = await spawn('api', '--port', '0');
      return { ...httpClient(url), stop };
    };
    const { pid: workerPid } = await spawn('worker');
    const api = await startApi();
    return { folder, mailbox, temporal, temporalSettings, workerPid, api, startApi, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

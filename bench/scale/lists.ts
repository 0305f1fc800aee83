import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Http } from '../../test/support/http.js';
import { figure, heading, median, timed } from '../support/report.js';
import type { Site } from './site.js';
import { PEOPLE } from './workspace.js';

const WARM_REQUESTS = 5;
/** People do not ask back to back, and a cache that lives for a moment should earn nothing here. */
const PAUSE_MS = 1200;
/** Long enough for the API to list the open rounds from Temporal's index before it answers. */
const QUIET_MS = 16_000;
const INBOX = `/v1/inbox/${PEOPLE[0]}`;

function timeRequest(api: Http, path: string): Promise<number> {
  return timed(async () => {
    const { status, body } = await api.get(path);
    assert.equal(status, 200, JSON.stringify(body));
    assert.ok(body.items.length > 0, `${path} is empty`);
  });
}

async function reportRoute(api: Http, name: string, path: string): Promise<void> {
  const cold = await timeRequest(api, path);
  const warm = [];
  for (let request = 0; request < WARM_REQUESTS; request++) {
    await sleep(PAUSE_MS);
    warm.push(await timeRequest(api, path));
  }
  figure(`${name}, cold`, cold, 'ms');
  figure(`${name}, warm, median`, median(warm), 'ms');
}

export async function reportLists(
  site: Site,
  size: { rounds: number; discussions: number },
): Promise<void> {
  heading(`Requests with ${size.rounds} open rounds and ${size.discussions} discussions`);
  // The inbox warms the caches of both lists, so they get an API process of their own.
  await withNewApi(site, async (api) => {
    await reportRoute(api, 'inbox', INBOX);
    await sleep(QUIET_MS);
    figure(`inbox, warm, after ${QUIET_MS / 1000} s of quiet`, await timeRequest(api, INBOX), 'ms');
  });
  await withNewApi(site, async (api) => {
    await reportRoute(api, 'list of rounds', '/v1/rounds');
    await reportRoute(api, 'list of discussions', '/v1/discussions');
  });
}

async function withNewApi(site: Site, measure: (api: Http) => Promise<void>): Promise<void> {
  const api = await site.startApi();
  await api.get('/healthz');
  await measure(api);
  await api.stop();
}

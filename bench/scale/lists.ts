import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Http } from '../../test/support/http.js';
import { figure, heading, median, timed } from '../support/report.js';
import type { Site } from './site.js';
import { PEOPLE } from './workspace.js';

const WARM_REQUESTS = 5;
/** People do not ask back to back, and a cache that lives for a moment should earn nothing here. */
const PAUSE_MS = 1200;

/** Each group gets a new API process: the inbox would warm the caches of both lists. */
const GROUPS = [
  { inbox: `/v1/inbox/${PEOPLE[0]}` },
  { 'list of rounds': '/v1/rounds', 'list of discussions': '/v1/discussions' },
];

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
  for (const routes of GROUPS) {
    const api = await site.startApi();
    await api.get('/healthz');
    for (const [name, path] of Object.entries(routes)) await reportRoute(api, name, path);
    await api.stop();
  }
}

// The decision log with 50 and with 5,000 documents, each with its record. The two services run
// side by side and are asked in turn, so that a busy machine slows both.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { loadavg } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { recordFiles } from '../test/fixtures/decision/files.js';
import { prdText } from '../test/fixtures/inbox/work.js';
import { runCli } from '../test/support/cli.js';
import type { Folder } from '../test/support/folder.js';
import type { Http } from '../test/support/http.js';
import { type Site, startSite } from './scale/site.js';
import { PEOPLE, writeDiscussions, writeProposal } from './scale/workspace.js';
import { figure, heading, median, target, timed } from './support/report.js';

const SIZES = [50, 5000] as const;
const OTHERS_PER_DOCUMENT = 4;
const SAMPLES = 15;
/** People do not ask back to back, and a cache that lives for a moment should earn nothing here. */
const PAUSE_MS = 1100;
const INBOX = `/v1/inbox/${PEOPLE[0]}`;
const RARE = '/v1/decisions?q=objection7x';
const ROUTES = {
  'search for a word in one objection': RARE,
  'search for a word in every document': '/v1/decisions?q=everyone',
  'the log, newest first': '/v1/decisions',
  inbox: INBOX,
};

/** About 3 kB, from a vocabulary in which a few words are common and most are rare. */
function documentText(n: number): string {
  const words = Array.from({ length: 450 }, (_, index) => {
    const word = `w${Math.floor(20_000 ** (((n * 7919 + index * 104_729) % 10_007) / 10_007))}`;
    return index % 50 === 49 ? `${word}.\n\n` : `${word} `;
  });
  return `${prdText(`Plan ${n}`).replace('Draft', 'Approved')}\n## Design\n\n${words.join('')}`;
}

function fill(folder: Folder, size: number): void {
  const [record = ''] = Object.values(
    recordFiles('plan-key', { objection: 'objection-word', concern: 'It costs too much.' }),
  );
  for (let n = 0; n < size; n++) {
    folder.write(`docs/prd/plan-${n}.md`, documentText(n));
    const text = record
      .replaceAll('plan-key', `plan-${n}`)
      .replaceAll('objection-word', `objection${n}x`);
    folder.write(`docs/reviews/prd-plan-${n}-1.md`, text);
  }
  for (let n = 0; n < size * OTHERS_PER_DOCUMENT; n++)
    folder.write(
      `src/part-${n % 40}/module-${Math.floor(n / 400)}/file-${n}.${n % 4 ? 'ts' : 'md'}`,
      'x',
    );
  writeDiscussions(folder, 0, 20);
}

function ask(api: Http, path: string): Promise<number> {
  return timed(async () => {
    const { status, body } = await api.get(path);
    assert.equal(status, 200, JSON.stringify(body));
    assert.ok(body.items.length > 0 && !body.indexing, `${path} is empty or incomplete`);
  });
}

async function compare(
  label: string,
  sites: Site[],
  measure: (site: Site) => Promise<number>,
): Promise<void> {
  const times = sites.map((): number[] => []);
  for (let sample = 0; sample < SAMPLES; sample++) {
    await sleep(PAUSE_MS);
    for (const [index, site] of sites.entries()) times[index]?.push(await measure(site));
  }
  const [small = NaN, large = NaN] = times.map(median);
  target(`${label}: ${small.toFixed(1)} and ${large.toFixed(1)} ms`, large / small, 'times', {
    atMost: 3,
  });
}

async function reportFirstBuild({ api }: Site): Promise<void> {
  const [started, inboxes, progress] = [performance.now(), [] as number[], new Set<number>()];
  for (;;) {
    const { body } = await api.get(RARE);
    if (!body.indexing) break;
    assert.match(body.warnings[0], /incomplete/);
    progress.add(body.indexing.done);
    inboxes.push(await ask(api, INBOX));
  }
  figure('first build', (performance.now() - started) / 1000, 's');
  target('answers meanwhile, each with new progress', progress.size, '', { atLeast: 2 });
  figure('inbox meanwhile, median', median(inboxes), 'ms');
}

async function reportRestart(site: Site, label: string, path: string): Promise<void> {
  const api = await site.startApi();
  target(`first ${label} after a restart`, await ask(api, path), 'ms', { atMost: 2000 });
  await api.stop();
}

const sites: Site[] = [];
try {
  for (const size of SIZES) {
    const site = await startSite();
    sites.push(site);
    fill(site.folder, size);
    const opened = await site.api.post('/v1/rounds', {
      document_key: writeProposal(site.folder, 0),
    });
    assert.equal(opened.status, 201);
  }
  const [small, large] = sites as [Site, Site];
  heading(`The decision log with ${SIZES.join(' and ')} documents and as many records`);
  await reportFirstBuild(large);
  await small.api.get('/v1/decisions.csv');

  for (const [label, path] of Object.entries(ROUTES))
    await compare(label, sites, ({ api }) => ask(api, path));
  let edits = 0;
  await compare('search just after an edit', sites, ({ api, folder }) => {
    folder.write('docs/prd/plan-1.md', `${documentText(1)} edit${++edits}x`);
    return ask(api, `/v1/decisions?q=edit${edits}x`);
  });
  const twenty = (api: Http): Promise<number> =>
    timed(() => Promise.all(Array.from({ length: 20 }, () => ask(api, INBOX))));
  await compare('twenty inboxes at once', sites, ({ api }) => twenty(api));

  await compare('a closed round', sites, ({ api }) =>
    timed(async () => assert.equal((await api.get('/v1/rounds/prd:plan-7')).status, 200)),
  );

  await reportRestart(large, 'search', RARE);
  await reportRestart(large, 'inbox', INBOX);
  const api = await large.startApi();
  target('twenty inboxes at once after a restart', await twenty(api), 'ms', { atMost: 2000 });
  await api.stop();

  const search = (): Promise<unknown> =>
    runCli(['search', 'objection7x', '--workspace', large.folder.root], { reject: true });
  figure('plenum search, the whole command', await timed(search), 'ms');
  rmSync(large.folder.path('.plenum/index'), { recursive: true });
  figure('plenum search, with no index', (await timed(search)) / 1000, 's');
  figure('load average of the last five minutes', loadavg()[1] ?? NaN);
} finally {
  for (const site of sites) await site.stop();
}

import { expect, it, onTestFinished } from 'vitest';
import { pathOf, prds } from '../../fixtures/round/documents.js';
import { startCluster } from '../../support/cluster.js';
import { startGithub } from '../../support/github-emulator.js';
import { roundAt } from '../round/support.js';

const PATH = 'kites.discussion.md';
const URL = `/v1/discussions/${PATH}`;

it.each(['folder', 'github'])(
  'runs as an API and two workers on an outside Temporal, with the %s store',
  { timeout: 400_000 },
  async (store) => {
    const onDisk = store === 'folder';
    const github = await startGithub({ users: ['mara', 'ann', 'bo', 'cy'], files: prds('kites') });
    onTestFinished(github.close);
    const cluster = await startCluster({
      files: onDisk ? prds('kites') : {},
      config: { store, github: github.config },
      env: github.env,
      sharedDisk: onDisk,
    });
    onTestFinished(cluster.stop);
    const { api, workers } = cluster;
    const stored = async (path) => (onDisk ? cluster.folder.read(path) : github.readFile(path));

    const proposal = { path: PATH, title: 'Kites', body: 'We keep card numbers for deposits.' };
    expect((await api.post('/v1/discussions', proposal)).status).toBe(201);
    const texts = Array.from({ length: 8 }, (_, n) => `Remark ${n}.`);
    const answers = await Promise.all([
      api.run(`${URL}/turns`),
      ...texts.map((text) => api.post(`${URL}/comments`, { author: 'ann', text })),
    ]);
    expect(answers.map(({ status }) => status)).toEqual([200, ...texts.map(() => 201)]);
    expect((await stored(PATH)).match(/Remark \d\./g).sort()).toEqual(texts);
    expect((await stored(PATH)).match(/^Name: AI-/gm)).toHaveLength(3);

    // Each worker alone can carry on what the other began.
    const round = roundAt(api, 'kites');
    await workers[0].kill();
    await round.open();
    await round.until({ stage: 'feedback' });
    await round.act('request-signoff', 'mara');
    await round.vote('ann', 'approve');
    await workers[0].start();
    await workers[1].kill();
    await round.vote('bo', 'approve');
    const { record } = await round.until({ stage: 'closed', outcome: 'approved' });
    expect(await stored(record)).toContain('format: 1');
    expect(await stored(pathOf('kites'))).toContain('**Status:** Approved');
  },
);

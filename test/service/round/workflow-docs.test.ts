import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { pathOf } from '../../fixtures/round/documents.js';
import { startGithub, type TestGithub } from '../../support/github-emulator.js';
import { startService, type TestService } from '../../support/service.js';
import { roundAt } from './support.js';

const EXAMPLE = readFileSync('examples/workspace/docs/prd/kite-rentals.md');

let github: TestGithub;
let service: TestService;

beforeAll(async () => {
  github = await startGithub({ users: ['mara', 'ann', 'bo', 'cy'] });
  service = await startService({
    env: github.env,
    // Paced, so that the last writes of a round have to wait their turn.
    config: {
      github: { ...github.config, writes_per_minute: 120 },
      rounds: { generate_workflow_docs: true },
    },
    files: { [pathOf('kite-rentals')]: EXAMPLE },
  });
});
afterAll(async () => {
  await service.stop();
  await github.close();
});

/** Approves the example, and gives Plenum's comment about workflow docs. */
async function approve() {
  const round = roundAt(service, 'kite-rentals');
  const opened = await round.open({ force: true });
  expect(opened.warnings).toEqual([]);
  await round.act('request-signoff', 'mara');
  await round.vote('ann', 'approve');
  await round.vote('bo', 'approve');
  await round.until({ outcome: 'approved' });
  const comment = async () =>
    (await github.botComments(opened.issue!.number)).find((text) => /workflow docs/i.test(text));
  await expect.poll(comment).toBeDefined();
  await expect.poll(() => github.issue(opened.issue!.number)).toMatchObject({ state: 'closed' });
  return (await comment())!;
}

it('generates the workflow docs of an approved PRD, and says on the issue how that went', async () => {
  const paths = [...(await approve()).matchAll(/\/blob\/HEAD\/(.*)\)/g)].map(([, path]) => path!);
  expect(paths).toEqual([expect.stringMatching(/workflow\.md$/), expect.stringMatching(/\.mmd$/)]);
  expect(service.folder.read(paths[0]!)).toContain('Reserve a kite');

  service.folder.write(paths[0]!, '# Written by hand\n');
  expect(await approve()).toContain('could not be generated');
  expect(service.folder.read(paths[0]!)).toBe('# Written by hand\n');
});

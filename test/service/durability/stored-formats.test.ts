import { cpSync, existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { PULL_RECORD } from '../../release/pull-scenario.js';
import { recordedReleases } from '../../release/releases.js';
import { BLOCK_FORM, LINE_FORM } from '../../release/scenario.js';
import { runCli } from '../../support/cli.js';
import { startService } from '../../support/service.js';

/** The rule for a vote has since gained a way to pass, which a sentence at the end now names. */
function withoutLaterSentence(answer) {
  const later = ' READY from all the people is enough by itself.';
  return JSON.parse(JSON.stringify(answer).replaceAll(later, ''));
}

describe.each(recordedReleases().map((release) => [basename(release), release]))(
  'the files that %s stored',
  (_version, release) => {
    let service;
    const plenum = (...args) => runCli(args, { cwd: service.folder.root });
    beforeAll(async () => {
      service = await startService();
      cpSync(join(release, 'workspace'), service.folder.root, { recursive: true });
    });
    afterAll(() => service.stop());

    it('give the answers that they gave then', async () => {
      const answers = JSON.parse(readFileSync(join(release, 'answers.json'), 'utf8'));
      for (const [route, answer] of Object.entries(answers)) {
        const { body } = await service.get(route);
        expect(withoutLaterSentence(body)).toMatchObject(withoutLaterSentence(answer));
      }
    });

    it('still verify, and their workflow docs still count as unedited', async () => {
      const verified = await plenum('verify', 'docs/reviews/prd-approved-1.md');
      const regenerated = await plenum('workflow-docs');
      expect(
        [verified.exitCode, regenerated.exitCode],
        verified.stderr + regenerated.stderr,
      ).toEqual([0, 0]);
    });

    it.each([BLOCK_FORM, LINE_FORM])('take a new comment in %s', async (path) => {
      const summary = path.replace(/md$/, 'sum.md');
      service.folder.write(summary, `Our own note.\n\n${service.folder.read(summary)}`);
      const before = service.folder.read(path);
      const route = `/v1/discussions/${encodeURIComponent(path)}/comments`;
      await service.post(route, { author: 'dee', text: 'DECISION: Upgrade.' });
      expect(service.folder.read(path).startsWith(before)).toBe(true);
      expect(service.folder.read(summary)).toMatch(/^Our own note\.[^]*Upgrade\./);
      expect(service.folder.read(summary).match(/SUMMARY:VOTES START/g)).toHaveLength(1);
    });
  },
);

it.each(recordedReleases().filter((release) => existsSync(join(release, 'pulls'))))(
  'the record of a pull request in %s still verifies',
  async (release) => {
    const verified = await runCli(['verify', PULL_RECORD], { cwd: join(release, 'pulls') });
    expect(verified.exitCode, String(verified.stdout)).toBe(0);
  },
);

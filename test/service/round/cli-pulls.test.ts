import { afterAll, beforeAll, expect, it } from 'vitest';
import { type Change, filesOf, pullRecord, rfcText } from '../../fixtures/decision/pulls.js';
import { runCli } from '../../support/cli.js';
import { startService, type TestService } from '../../support/service.js';
import { at } from '../../unit/round/support.js';

const [KITES, LINES] = ['text/0001-kites.md', 'text/0002-lines.md'];
const CHANGES: Change[] = [
  ['added', KITES, rfcText('Kites', 'By the hour.')],
  ['deleted', LINES, rfcText('Lines', 'Of silk.')],
];
const item = {
  ...{ id: 'F1', author: 'ann', agent: false, type: 'comment', status: 'open', late: false },
  ...{ at: at(5), text: 'Why not days?', quote: 'By the hour.\nAlways.' },
  place: { path: KITES, line: 5, commit: 'b'.repeat(40) },
} as const;
const replies = [{ author: 'mara', at: at(6), text: 'The wind turns.' }];

let service: TestService;

beforeAll(async () => {
  const record = pullRecord(7, CHANGES, {
    ...{ outcome: 'bypassed', closed_by: 'root', items: [{ ...item, replies }] },
    further_policies: [
      {
        rule: { type: 'count', minimum_approvals: 1 },
        policy: { kind: 'adr', stakeholders: ['bo'] },
      },
    ],
  });
  record.pull_request!.merged_by = 'root';
  service = await startService({ files: filesOf(record) });
});
afterAll(() => service.stop());

async function run(line: string) {
  const { stdout, stderr } = await runCli(['round', ...line.split(' ')], {
    env: { PLENUM_URL: service.url, PLENUM_AUTHOR: 'mara' },
  });
  return `${stdout}${stderr}`.replace(/(?<=\S) +/g, ' ');
}

it("shows a pull request's record with its documents, policies, passages and replies", async () => {
  const shown = await run('show pr:7');
  expect(shown).toContain('Stage closed (bypassed)');
  expect(shown).toContain('/pulls/7 (merged by root without approval)');
  expect(shown).toContain(`Documents\n  ${KITES} added Kites\n  ${LINES} deleted Lines`);
  expect(shown).toMatch(/Rule for RFC .*2.*\n {2}Rule for ADR .*only bo can count/);
  expect(shown).toContain(
    [
      `At ${KITES}:5 in bbbbbbb`,
      ...['> By the hour.', '> Always.', 'Why not days?', 'Reply by mara:', '  The wind turns.'],
    ].join('\n    '),
  );
  expect(shown).not.toContain('approved');
});

it.each(['open', `open ${KITES} --pr 7`])('refuses `round %s`', async (line) => {
  expect(await run(line)).toContain('give either a document or --pr <number>');
});

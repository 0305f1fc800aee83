import { execaSync } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { Ballot } from '../../../domain/discussion/discussion.js';
import { DiscussionEditor } from '../../../domain/discussion/editor.js';
import { parseDiscussion } from '../../../domain/discussion/parse.js';
import { blockForm } from '../../fixtures/discussion/files.js';
import { tempFolder } from '../../support/folder.js';

const PATH = 'kites.discussion.md';
const BASE = blockForm({ phase: 'consensus_vote', participants: 'ann' });
const SHARED = 'The hut is small.\n\n```\nkites: 20\n```\n\nThe beach is wide.';

type Said = [author: string, text: string, vote?: Ballot];
type Resolution = 'deleted' | 'union' | 'left' | 'left with the base';

const parse = (text: string) => parseDiscussion(PATH, text);

function append(file: string, hour: number, ...said: Said[]) {
  const editor = new DiscussionEditor(PATH, file);
  for (const [index, [author, text, vote]] of said.entries()) {
    const stamp = { id: `${hour}.${index}`, at: `2030-01-10T${hour}:0${index}:00Z` };
    editor.addComments([{ ...stamp, author, agent: false, text, vote }]);
    editor.settle(stamp);
  }
  return editor.text;
}

const afterReady = (file: string) => parse(append(file, 20, ['ann', '', 'READY']));

function merge(ours: string, theirs: string, resolution: Resolution) {
  const attributes = resolution === 'union' ? '*.md merge=union\n' : '';
  const folder = tempFolder({ [PATH]: BASE, '.gitattributes': attributes });
  onTestFinished(() => folder.remove());
  const style = resolution === 'left with the base' ? 'diff3' : 'merge';
  const settings = ['user.name=Cy', 'user.email=cy@example.com', `merge.conflictStyle=${style}`];
  const git = (...args: string[]) =>
    execaSync('git', [...settings.flatMap((each) => ['-c', each]), ...args], {
      cwd: folder.root,
      env: { GIT_CONFIG_GLOBAL: '/dev/null' },
      reject: args[0] !== 'merge',
    });
  git('init', '-b', 'ours');
  git('add', '.');
  git('commit', '-m', 'Propose');
  git('branch', 'theirs');
  for (const [branch, text] of Object.entries({ theirs, ours })) {
    git('checkout', branch);
    folder.write(PATH, text);
    git('commit', '-am', `Comment on ${branch}`);
  }
  expect(git('merge', '--no-edit', 'theirs').exitCode).toBe(resolution === 'union' ? 0 : 1);
  const merged = folder.read(PATH);
  return resolution === 'deleted' ? merged.replace(/^([<=>])\1{6}.*\n/gm, '') : merged;
}

const BRANCHES: [string, Said[], Said[]][] = [
  ['a comment and a REJECT', [['cy', 'Looking.']], [['cy', 'Too dear.', 'REJECT']]],
  [
    'two people with shared text',
    [['bo', `Mine.\n\n${SHARED}`]],
    [['cy', `${SHARED}\n\nNo.`, 'REJECT']],
  ],
  ['the same words', [['bo', 'No.', 'REJECT']], [['cy', 'No.', 'REJECT']]],
  ['a vote that was changed later', [['cy', 'Fine.', 'READY']], [['cy', 'No.', 'REJECT']]],
  [
    'several comments on each side',
    [
      ['bo', SHARED],
      ['cy', 'One.'],
      ['dee', 'Two.', 'CHANGES'],
    ],
    [
      ['cy', 'Three.', 'REJECT'],
      ['dee', SHARED],
    ],
  ],
];

describe.each<Resolution>(['deleted', 'union', 'left', 'left with the base'])(
  'markers %s',
  (resolution) => {
    test.each(BRANCHES)('%s survive a merge in either direction', (_, first, second) => {
      const [early, late] = [append(BASE, 10, ...first), append(BASE, 11, ...second)];
      for (const file of [merge(early, late, resolution), merge(late, early, resolution)]) {
        const { comments, body, warnings } = parse(file);
        const byTime = comments.toSorted((a, b) => a.at!.localeCompare(b.at!));
        expect(
          byTime.map(({ author, body, vote }) => (vote ? [author, body, vote] : [author, body])),
        ).toEqual([...first, ...second]);
        expect(body).toBe('Kites by the hour.');
        expect(warnings.filter((warning) => !warning.includes('conflict markers'))).toEqual([]);
        expect(warnings.length > 0).toBe(resolution.startsWith('left'));
        expect(afterReady(file)).toMatchObject({
          metadata: { status: 'OPEN' },
          consensus: { reason: expect.stringMatching(/Blocked by REJECT from (bo, )?cy/) },
        });
      }
    });

    test('a REJECT that was typed by hand on one side keeps a vote from passing', () => {
      const typed = (author: string, text: string) =>
        `${BASE}\n---\n\nName: ${author}\n\n${text}\n`;
      const rejected = typed('cy', 'Too dear.\n\nVOTE: REJECT');
      for (const other of [append(BASE, 10, ['cy', 'Looking.']), typed('bo', 'VOTE: READY')]) {
        for (const file of [
          merge(rejected, other, resolution),
          merge(other, rejected, resolution),
        ]) {
          expect(afterReady(file).consensus, file).toMatchObject({
            reached: false,
            reason: expect.stringMatching(/Nothing is decided because of line|REJECT from cy/),
          });
        }
      }
    });
  },
);

test.each([
  'No.\n\n**VOTE: REJECT**',
  'No.\n\nVOTE: REJECT.',
  'No. Vote: reject',
  'VOTE: REJECT as it is too dear',
  'VOTE: REJECT',
])('a typed %j is not lost in a merge, nor undone by the other side', (text) => {
  const typed = (author: string, said: string) => `${BASE}\n---\n\nName: ${author}\n\n${said}\n`;
  const recorded = append(BASE, 10, ['bo', 'A remark.']);
  for (const other of [
    append(recorded, 11, ['cy', 'Hm.']),
    recorded.replace(/,"lines":"[^"]*"/, ''),
    append(BASE, 10, ['bo', '', 'REJECT']),
    typed('bo', 'A remark.'),
  ]) {
    const rejected = typed('cy', text);
    for (const file of [merge(rejected, other, 'union'), merge(other, rejected, 'union')]) {
      expect(afterReady(append(file, 12, ['bo', '', 'READY'])), file).toMatchObject({
        metadata: { status: 'OPEN' },
        consensus: { reason: expect.stringMatching(/because of line|REJECT from cy/) },
      });
    }
  }
});

test('an unclear REJECT outlasts an earlier vote that a merge puts below it', () => {
  const late = append(BASE, 11, ['cy', 'VOTE: REJECT after all']);
  const file = merge(late, append(BASE, 10, ['cy', 'Fine.', 'READY']), 'union');
  expect(afterReady(file).consensus.reason).toContain('cy may have meant to vote REJECT');
});

test('a merge of mere comments holds a vote only while its markers are left in', () => {
  const sides = [append(BASE, 10, ['cy', 'One.']), append(BASE, 11, ['cy', 'Two.'])] as const;
  expect(afterReady(merge(...sides, 'deleted')).metadata.status).toBe('READY_FOR_DESIGN');
  expect(afterReady(merge(...sides, 'left'))).toMatchObject({
    metadata: { status: 'OPEN' },
    consensus: { reason: expect.stringContaining("git's conflict markers") },
  });
});

test('records as 0.3.0 wrote them keep their votes, and hold until they are sorted out', () => {
  const old = (hour: number, said: Said) =>
    append(BASE, hour, said).replace(/,"lines":"[^"]*"/, '');
  const file = merge(
    old(10, ['cy', 'Looking.']),
    old(11, ['cy', 'Too dear.', 'REJECT']),
    'deleted',
  );
  expect(afterReady(file)).toMatchObject({
    comments: [{ body: 'Looking.' }, { body: 'Too dear.', vote: 'REJECT' }, { author: 'ann' }],
    metadata: { status: 'OPEN' },
    consensus: { reason: expect.stringMatching(/mixed up.*Blocked by REJECT from cy/) },
  });
});

test.each([
  [/<!-- plenum:end.*/, '', 'has lost its end'],
  [/<!-- plenum:comment.*/, '', 'has lost its start'],
  ['"agent":false', '"agent":', 'is damaged'],
  [/<!-- Phase.*/, '$&\n<!-- Phase: detailed_review -->', 'two values for Phase'],
])('a file with %s replaced by %j holds a vote, and says why', (part, replacement, why) => {
  const damaged = append(BASE, 10, ['cy', 'Looking.']).replace(part, replacement);
  expect(afterReady(damaged)).toMatchObject({
    metadata: { status: 'OPEN' },
    consensus: { reached: false, reason: expect.stringContaining(why) },
  });
});

test('markers and broken records that are only quoted hold nothing', () => {
  const sample = '<<<<<<< HEAD\n<!-- plenum:comment … -->\n=======\n>>>>>>> theirs';
  const file = append(`${BASE}\n\`\`\`\n${sample}\n\`\`\`\n`, 10, ['cy', sample]);
  expect(afterReady(file)).toMatchObject({
    metadata: { status: 'READY_FOR_DESIGN' },
    warnings: [],
  });
});

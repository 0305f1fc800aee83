import { expect, test } from 'vitest';
import { parseDiscussion } from '../../../domain/discussion/parse.js';
import { renderSummary } from '../../../domain/discussion/summary.js';
import { discussionDuties } from '../../../domain/inbox/discussion-duties.js';
import type { People } from '../../../domain/people.js';
import { blockForm } from '../../fixtures/discussion/files.js';

const parse = (text: string, people: People = {}) =>
  parseDiscussion('kites.discussion.md', text, { people });

test.each([
  ['Ai-Ling', 'Ai-Ling', {}],
  ['ai-ling', 'Ai-ling', {}],
  ['AI-LING', 'ai-ling', { 'ai-ling': { aliases: [] } }],
  ['ling', 'ai-ling', { ling: { aliases: ['Ai-Ling'] } }],
])('%s, who signs as %s, is a person whose REJECT blocks', (listed, author, people) => {
  const file = blockForm(
    { phase: 'consensus_vote', participants: listed },
    [author, 'VOTE: REJECT'],
    ['ann', 'VOTE: READY'],
    ['bo', 'VOTE: READY'],
  );
  expect(parse(file, people)).toMatchObject({
    votes: [{ participant: author, agent: false }, {}, {}],
    consensus: { reached: false },
  });
});

test.each(['AI-Architect', 'Ai-Architect', 'AI-Linter', 'ai-linter', 'ai_linter', 'AI_Reviewer'])(
  '%s is an agent',
  (name) => {
    expect(parse(`- ${name}: VOTE: READY`).comments).toMatchObject([{ agent: true }]);
  },
);

const rejectedBy = (author: string, ...later: [string, string][]) =>
  blockForm(
    { phase: 'consensus_vote', participants: 'ann' },
    [author, 'VOTE: REJECT'],
    ['ann', 'VOTE: READY'],
    ...later,
  );

test.each(['ai-ling', 'Ai_Ling'])(
  'a REJECT from %s holds until it is clear who that is',
  (name) => {
    const file = rejectedBy(name);
    expect(parse(file).consensus).toMatchObject({
      reached: false,
      reason: expect.stringContaining('list a person under people'),
    });
    expect(parse(file, { [name]: { aliases: [] } }).consensus.reason).toMatch(/^Blocked by REJECT/);
    expect(parseDiscussion('a.md', file, { agents: ['ling'] }).consensus.reached).toBe(true);
    expect(parse(rejectedBy(name, [name, 'VOTE: WITHDRAW'])).consensus.reached).toBe(true);
  },
);

test.each(['ai-security', 'AI-Linter'])('a REJECT from the agent %s holds nothing', (name) => {
  expect(parse(rejectedBy(name))).toMatchObject({ consensus: { reached: true }, warnings: [] });
});

test.each([
  ['ACTION: @Ann Lee books it', 'ann', 1],
  ["TODO: @Ann O'Neil asks", 'ann', 1],
  ['@Ann Agreed', 'ann', 0],
  ['ACTION: @Ann Lee books it', 'ann, ann-lee', 0],
  ['ACTION: @Ann Please book it', 'ann', 0],
  ['@Ann I agree. @security Cards are fine. @all Kites are up', 'ann', 0],
])('%j among %s has %i warnings about a surname', (text, participants, count) => {
  expect(parse(blockForm({ participants }, ['Bo', text])).warnings).toEqual(
    Array(count).fill(expect.stringContaining('goes to Ann, since nobody is known as Ann ')),
  );
});

test('Ling is not Ai-Ling, and no agent', () => {
  const discussion = parse('- Ai-Ling: DECISION: Hourly.\n- Ling: DECISION: Cards only.');
  expect(discussion.comments).toMatchObject([{ agent: false }, { agent: false }]);
  expect(renderSummary(discussion)).toMatch(/### @Ai-Ling[^]*### @Ling/);
});

test.each([
  ['@Ann Lee books it', 'ann, Ann Lee', {}, 'Ann Lee'],
  ['@Ann Lee books it', 'ann', { alee: { aliases: ['Ann Lee'] } }, 'Ann Lee'],
  ['@Ann Lee books it', 'ann, ann-lee', {}, 'Ann-Lee'],
  ["@Ann O'Neil books it", "ann, Ann O'Neil", {}, "Ann O'Neil"],
  ['@Ann van der Berg books it', 'ann, Ann van der Berg', {}, 'Ann van der Berg'],
  ['@Ann Please book it', 'ann, Ann Lee', {}, 'Ann'],
])('"%s" among %s and %j is for %s', (text, participants, people, name) => {
  const dutiesOf = (said: string) =>
    discussionDuties(parse(blockForm({ participants }, ['Bo', said]), people));
  expect(dutiesOf(`ACTION: ${text}`)).toMatchObject([{ kind: 'action', name }]);
  expect(dutiesOf(text)).toMatchObject([{ kind: 'mention', name }]);
  expect(dutiesOf(`TODO: book\n\nASSIGNED: A1 ${text}`).at(-1)).toMatchObject({
    kind: 'action',
    name,
  });
});

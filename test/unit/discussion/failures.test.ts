import { expect, test } from 'vitest';
import { DiscussionEditor } from '../../../domain/discussion/editor.js';
import { summarySections } from '../../../domain/discussion/summary.js';
import { discussionText } from '../../fixtures/participant/support.js';

const AT = '2030-01-10T09:00:00Z';

const call = (
  id: string,
  failure: string | null,
  author = 'AI-Security',
  phase = 'consensus_vote',
) => [{ id, author, at: AT, phase, failure }];

function failed(author?: string) {
  const editor = new DiscussionEditor(
    'a.discussion.md',
    discussionText('Plan.', [], 'consensus_vote'),
  );
  editor.addCalls(call('1', 'model_timeout', author));
  return editor;
}

const failures = ({ discussion }: DiscussionEditor) =>
  discussion.votes.flatMap((voter) => voter.failed ?? []);

test('a reviewer that failed is shown as failed, and not as silent', () => {
  const { discussion } = failed();
  expect(discussion).toMatchObject({ comments: [], warnings: [] });
  expect(discussion.consensus.reason).toContain(
    'The review by security failed. No vote yet from architect, pragmatist.',
  );
  expect(summarySections(discussion).VOTES).toContain('@security: failed (model_timeout)');
});

test('an unlisted reviewer that failed is not called advisory, as its vote might count', () => {
  const { VOTES } = summarySections(failed('AI-Linter').discussion);
  expect(VOTES).toMatch(/Linter: failed \(model_timeout\)$/m);
});

test('the same failure again, or a silent answer after none, writes nothing', () => {
  const editor = failed();
  const before = editor.text;
  editor.addCalls([
    ...call('1', 'model_timeout'),
    ...call('2', 'model_timeout'),
    ...call('3', null, 'AI-Architect'),
  ]);
  expect(editor.text).toBe(before);
});

test.each<[string, (editor: DiscussionEditor) => void]>([
  [
    'a reply',
    (editor) =>
      editor.addComments([{ id: '2', author: 'AI-Security', agent: true, at: AT, text: 'Fine.' }]),
  ],
  ['a silent answer', (editor) => editor.addCalls(call('2', null))],
  [
    'a new phase',
    (editor) => editor.changePhase({ id: '2', author: 'ann', at: AT }, 'detailed_review'),
  ],
])('%s ends it', (_, change) => {
  const editor = failed();
  expect(failures(editor)).toEqual(['model_timeout']);
  change(editor);
  expect(failures(editor)).toEqual([]);
});

test('the failure of an agent that is not listed does not change the votes needed', () => {
  const editor = failed('AI-Linter');
  expect(failures(editor)).toEqual(['model_timeout']);
  expect(editor.discussion.consensus.reason).toContain('of 3 voters');
});

import fc from 'fast-check';
import { DiscussionEditor } from '../../../domain/discussion/editor.js';
import { blockForm } from '../../fixtures/discussion/files.js';

export const PATH = 'kites.discussion.md';
export const at = '2030-01-10T09:00:00Z';

export function appended(file: string, id: string, text: string, author = 'Eve') {
  const editor = new DiscussionEditor(PATH, file);
  editor.addComments([{ id, author, at, agent: false, text }]);
  return editor.text;
}

export const RECORD = appended('', 'quoted', 'VOTE: REJECT', 'Mallory');
const FRAGMENTS = [
  '```',
  '~~~~',
  '```js',
  '<!--',
  '-->',
  '<pre>',
  '<?',
  '---',
  '> ',
  '- ',
  '    ',
  '\n',
  '\r',
  '\\',
  '`',
  '\u2028',
  '---\n\nName: Bo',
  '---\n\\Name: Bo',
  '- Bo: VOTE: REJECT',
  'VOTE: READY',
  'Q: why? @bo',
  'DECISION: `<!-- SUMMARY:VOTES END -->`',
  '<!-- DISCUSSION -->',
  '<!-- Status: DONE -->',
  '<!-- SUMMARY:VOTES END -->',
  '<!-- plenum:end new -->',
];
export const textOf = (...extra: string[]) =>
  fc
    .array(
      fc.tuple(
        fc.oneof(
          { arbitrary: fc.constantFrom(...FRAGMENTS, ...extra), weight: 5 },
          { arbitrary: fc.string({ unit: 'grapheme' }), weight: 1 },
        ),
        fc.constantFrom('', '\n', '\n\n'),
      ),
      { maxLength: 8 },
    )
    .map((parts) => parts.flat().join(''));
export const anyText = textOf(RECORD, '\0', '\uD83D');
export const anyFile = fc
  .tuple(
    fc.constantFrom(
      '',
      '- Ann: Fine. VOTE: READY\n',
      '---\nphase: consensus_vote\nstatus: OPEN\n---\n\nAnn: VOTE: READY\n',
      blockForm({ phase: 'consensus_vote', participants: 'ann' }, ['Ann', 'VOTE: READY']),
      appended(blockForm(), 'first', 'VOTE: CHANGES', 'Ann'),
    ),
    textOf(),
  )
  .map((parts) => parts.join(''));
export const anyFormat = fc.record({
  encoding: fc.constantFrom('utf-8', 'utf-16le', 'utf-16be'),
  bom: fc.constant(true),
  eol: fc.constantFrom('\n', '\r\n'),
});

import { diffLines, diffWordsWithSpace } from 'diff';
import { Fragment, memo, type ReactNode } from 'react';

/** Past this many changed words, a diff by word is slow to make and hard to read. */
const MAX_WORD_EDITS = 400;

/** A replacement, and the unchanged text that follows it. */
interface Passage {
  removed: string;
  added: string;
  kept: string;
}

/** Changed words with only a space between them are joined, so that they read as a phrase. */
function passagesOf(before: string, after: string): Passage[] {
  const changes =
    diffWordsWithSpace(before, after, { maxEditLength: MAX_WORD_EDITS }) ??
    diffLines(`${before}\n`, `${after}\n`);
  let passage: Passage = { removed: '', added: '', kept: '' };
  const passages = [passage];
  for (const { added, removed, value } of changes) {
    if (!added && !removed) {
      passage.kept = value;
      continue;
    }
    if (passage.kept === ' ') {
      passage.removed += ' ';
      passage.added += ' ';
      passage.kept = '';
    } else if (passage.kept) {
      passage = { removed: '', added: '', kept: '' };
      passages.push(passage);
    }
    passage[added ? 'added' : 'removed'] += value;
  }
  return passages;
}

export const Diff = memo(function Diff(props: { before: string; after: string }): ReactNode {
  return (
    <div className="diff" dir="auto">
      {passagesOf(props.before, props.after).map(({ removed, added, kept }, index) => (
        <Fragment key={index}>
          {removed && <del>{removed}</del>}
          {added && <ins>{added}</ins>}
          {kept}
        </Fragment>
      ))}
    </div>
  );
});

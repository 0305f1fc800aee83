import { useEffect, useState, type CSSProperties, type ReactNode } from 'react';
import type { Passage } from '../../domain/document/passage.js';
import type { PageText } from '../content/page-text.js';
import { Icon } from '../ui/icon.js';
import { FeedbackDialog, type Subject } from './give-feedback.js';

interface Selected {
  passage: Passage;
  /** Where the selection ends, within the text's frame. */
  left: number;
  top: number;
}

function selectedIn(root: HTMLElement, page: PageText): Selected | undefined {
  const selection = getSelection();
  const range = selection?.isCollapsed === false ? selection.getRangeAt(0) : undefined;
  const passage = range && page.passageIn(range);
  if (!range || !passage) return undefined;
  const frame = (root.closest('.review') ?? root).getBoundingClientRect();
  const end = [...range.getClientRects()].findLast(({ width }) => width > 0) ?? frame;
  const bottom = Math.min(end.bottom, root.getBoundingClientRect().bottom);
  return { passage, left: end.right - frame.left, top: bottom - frame.top };
}

/** Offers feedback on whatever the reader selects in the document. */
export function SelectionTools({ root, page }: { root: HTMLElement; page: PageText }): ReactNode {
  const [selected, setSelected] = useState<Selected>();
  const [subject, setSubject] = useState<Subject>();

  useEffect(() => {
    const follow = (): void => setSelected(selectedIn(root, page));
    follow();
    document.addEventListener('selectionchange', follow);
    return () => document.removeEventListener('selectionchange', follow);
  }, [root, page]);

  function close(): void {
    setSubject(undefined);
    getSelection()?.removeAllRanges();
  }

  if (subject) return <FeedbackDialog subject={subject} onClose={close} />;
  if (!selected) return null;
  const { passage, left, top } = selected;
  return (
    <div
      className="selection-tools"
      role="group"
      aria-label="Feedback on the selection"
      style={{ '--left': `${left}px`, '--top': `${top}px` } as CSSProperties}
      // A press would end the selection before the click comes.
      onPointerDown={(event) => event.preventDefault()}
      onMouseDown={(event) => event.preventDefault()}
    >
      <button type="button" onClick={() => setSubject({ passage, rewords: false })}>
        <Icon name="comment" /> Comment
      </button>
      <button type="button" onClick={() => setSubject({ passage, rewords: true })}>
        <Icon name="pen" /> Suggest wording
      </button>
    </div>
  );
}

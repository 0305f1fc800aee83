import { useEffect, useState, type CSSProperties, type ReactNode } from 'react';
import type { Span } from '../../domain/document/passage.js';
import type { PageText } from '../content/page-text.js';
import { Icon } from '../ui/icon.js';
import { FeedbackDialog, type Subject } from './give-feedback.js';

interface Selected {
  span: Span;
  /** Where the selection ends, within the text's frame. */
  left: number;
  top: number;
}

function selectedIn(root: HTMLElement, page: PageText): Selected | undefined {
  const selection = getSelection();
  const range = selection?.isCollapsed === false ? selection.getRangeAt(0) : undefined;
  const span = range && page.spanOf(range);
  if (!range || !span) return undefined;
  const frame = (root.closest('.review') ?? root).getBoundingClientRect();
  const end = [...range.getClientRects()].findLast(({ width }) => width > 0) ?? frame;
  const bottom = Math.min(end.bottom, root.getBoundingClientRect().bottom);
  return { span, left: end.right - frame.left, top: bottom - frame.top };
}

/** Offers feedback on whatever the reader selects in the document. */
export function SelectionTools({ root, page }: { root: HTMLElement; page: PageText }): ReactNode {
  const [selected, setSelected] = useState<Selected>();
  const [subject, setSubject] = useState<Subject>();

  useEffect(() => {
    // During a drag the tools would come up under the pointer, and take the selection's end.
    let isDragging = false;
    const follow = (): void => setSelected(isDragging ? undefined : selectedIn(root, page));
    const listening = new AbortController();
    const { signal } = listening;
    function endDrag(): void {
      isDragging = false;
      follow();
    }
    follow();
    root.addEventListener('mousedown', () => (isDragging = true), { signal });
    for (const name of ['mouseup', 'dragend', 'contextmenu'])
      document.addEventListener(name, endDrag, { signal });
    document.addEventListener('selectionchange', follow, { signal });
    return () => listening.abort();
  }, [root, page]);

  function close(): void {
    setSubject(undefined);
    getSelection()?.removeAllRanges();
  }

  if (subject) return <FeedbackDialog subject={subject} onClose={close} />;
  if (!selected) return null;
  const { span, left, top } = selected;
  const choose = (rewords: boolean): void =>
    setSubject({ passage: page.passages.at(span), rewords });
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
      <button type="button" onClick={() => choose(false)}>
        <Icon name="comment" /> Comment
      </button>
      <button type="button" onClick={() => choose(true)}>
        <Icon name="pen" /> Suggest wording
      </button>
    </div>
  );
}

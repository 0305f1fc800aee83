import { Fragment, memo, useState, type ReactNode } from 'react';
import { counted } from '../words.js';
import { wordDiff } from './word-diff.js';

const CONTEXT_LINES = 3;
const HEADING = /^#{1,6} /;

/** Prose that was wrapped by hand would be ragged on a narrow screen. */
function flowing(text: string): string {
  return text.replace(/(?<=.{50})\n(?=\p{L})/gu, ' ');
}

interface UnchangedProps {
  text: string;
  isFirst: boolean;
  isLast: boolean;
}

/** A long stretch is folded, down to the lines beside a change and the heading above the next. */
function Unchanged({ text, isFirst, isLast }: UnchangedProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const lines = text.split('\n');
  const [from, to] = [isFirst ? 0 : CONTEXT_LINES, lines.length - (isLast ? 0 : CONTEXT_LINES)];
  if (isOpen || to - from < CONTEXT_LINES) return flowing(text);
  const heading = isLast ? undefined : lines.slice(from).findLast((line) => HEADING.test(line));
  const tail = lines.slice(to);
  return (
    <>
      {flowing(lines.slice(0, from).join('\n').trimEnd())}
      <button type="button" className="fold" onClick={() => setOpen(true)}>
        Show {counted(to - from, 'unchanged line')}
        {heading && !tail.includes(heading) && <span>{heading.replace(HEADING, '')}</span>}
      </button>
      {flowing(tail.join('\n').replace(/^\n+/, ''))}
    </>
  );
}

/** White space by itself needs a sign to be seen. */
function visible(text: string): string {
  return text.trim() ? text : text.replaceAll('\n', '↵\n').replace(/[^\S\n]/g, '·');
}

export const Diff = memo(function Diff(props: { before: string; after: string }): ReactNode {
  const changes = wordDiff(props.before, props.after);
  if (changes.length === 1) return <p className="muted">No word differs.</p>;
  return (
    <div className="diff" dir="auto">
      {changes.map(({ removed, added, kept }, index) => (
        <Fragment key={index}>
          {removed && <del>{visible(removed)}</del>}
          {added && <ins>{visible(added)}</ins>}
          <Unchanged text={kept} isFirst={index === 0} isLast={index === changes.length - 1} />
        </Fragment>
      ))}
    </div>
  );
});

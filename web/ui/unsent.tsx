import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useHiddenDrafts, type DraftSlot } from './drafts.js';

/** Gives what opens a draft's form, for a draft that no button on the page leads to. */
export type Resume = (key: string) => (() => void) | undefined;

function UnsentDraft({ slot, open }: { slot: DraftSlot; open?: () => void }): ReactNode {
  const { title, text, href } = slot.read() ?? {};
  if (!title) return null;
  const heading = `${href ? 'Not saved' : 'Not sent'}: ${title}`;
  return (
    <section className="unsent" aria-label={heading}>
      <details>
        <summary>{heading}</summary>
        <div className="stack tight">
          <pre tabIndex={0} dir="auto">
            {text}
          </pre>
          <div className="spread">
            <p className="hint">
              This browser keeps it for you until you send it, discard it or sign out.
            </p>
            <button type="button" className="link" onClick={() => slot.write(undefined)}>
              Discard
            </button>
          </div>
        </div>
      </details>
      {href && <Link href={href}>Continue</Link>}
      {open && (
        <button type="button" className="link" onClick={open}>
          Continue
        </button>
      )}
    </section>
  );
}

/** Typed text stays within reach, even once its form has gone, as when a round closes. */
export function Unsent({ resume }: { resume?: Resume }): ReactNode {
  return useHiddenDrafts().map((slot) => (
    <UnsentDraft key={slot.key} slot={slot} open={resume?.(slot.key)} />
  ));
}

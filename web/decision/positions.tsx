import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { LoggedDecision, Objection } from '../../domain/decision/schemas.js';
import { Markdown } from '../content/markdown.js';
import { pageOf } from '../links.js';
import { Badge, type Look } from '../ui/badge.js';
import { Card } from '../ui/card.js';
import { LongList } from '../ui/long-list.js';
import { Person } from '../ui/person.js';
import { Day } from '../ui/time.js';
import { humanize } from '../words.js';

const OBJECTIONS: Record<Objection['type'], Look> = {
  block: { label: 'Block', tone: 'bad' },
  reject: { label: 'Rejection', tone: 'bad' },
  concern: { label: 'Concern', tone: 'warn' },
  changes: { label: 'Asked for changes', tone: 'warn' },
};

export function roundName(id: string): string {
  const [type, key, number] = id.split(':');
  if (type !== 'pr') return `Round ${number}`;
  return `Pull request #${key}${number === '1' ? '' : `, round ${number}`}`;
}

/** Plenum knows only what its records and the votes in a discussion say. */
function whyNobodySigned({ kind, state, rounds }: LoggedDecision): string {
  if (kind === 'discussion') return 'Nobody has a Ready vote that counts.';
  if (state === 'bypassed') return 'It was merged without approval, so no signature is shown.';
  if (rounds.length === 0) return 'It has had no round, so Plenum does not know who agreed to it.';
  if (rounds.some(({ outcome, pull_request }) => !outcome && !pull_request))
    return 'A round is open. Its page shows who has signed so far.';
  if (state !== 'superseded' && rounds.at(-1)?.outcome === state)
    return 'No approval stood when its round closed.';
  return 'No round decided its present state, so no signature is shown.';
}

export function Signed({ decision }: { decision: LoggedDecision }): ReactNode {
  const { signed } = decision;
  return (
    <Card title="Who signed" count={signed.length}>
      {signed.length === 0 ? (
        <p className="muted">{whyNobodySigned(decision)}</p>
      ) : (
        <LongList items={signed} first={12} className="people">
          {({ login, at, note, delegate_of, counted }) => (
            <li key={login}>
              <div className="spread">
                <Person name={login} />
                <span className="muted">{at && <Day at={at} />}</span>
              </div>
              {counted === false && <p className="muted indented">The rule did not count this.</p>}
              {delegate_of && <p className="muted indented">As the delegate of {delegate_of}</p>}
              {note && <p className="muted indented">“{note}”</p>}
            </li>
          )}
        </LongList>
      )}
    </Card>
  );
}

function ObjectionEntry({ objection, path }: { objection: Objection; path: string }): ReactNode {
  const { login, type, reason, at, status, answer, round } = objection;
  return (
    <li className="comment">
      <div className="comment-header">
        <Person name={login} />
        {at && <Day at={at} />}
        <Badge {...OBJECTIONS[type]} />
      </div>
      {reason ? (
        <Markdown text={reason} path={path} />
      ) : (
        <p className="muted">No reason is recorded.</p>
      )}
      <div className="comment-footer">
        {round && <Link href={pageOf.round(round)}>{roundName(round)}</Link>}
        <span>
          <Badge label={humanize(status)} tone={status === 'standing' ? 'warn' : 'neutral'} />{' '}
          {answer}
        </span>
      </div>
    </li>
  );
}

export function Objections({ decision }: { decision: LoggedDecision }): ReactNode {
  const { objections, path, kind } = decision;
  const none =
    kind === 'discussion'
      ? 'Nobody has voted to reject it or to change it.'
      : 'No closed round records a block or a concern.';
  return (
    <Card title="Who objected, and why" count={objections.length}>
      {objections.length === 0 ? (
        <p className="muted">{none}</p>
      ) : (
        <LongList items={objections} first={20} className="thread">
          {(objection, index) => <ObjectionEntry key={index} objection={objection} path={path} />}
        </LongList>
      )}
    </Card>
  );
}

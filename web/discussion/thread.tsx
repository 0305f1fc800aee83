import { useState, type ReactNode } from 'react';
import type {
  Callout,
  Change,
  Comment,
  Discussion,
  Edit,
} from '../../domain/discussion/discussion.js';
import { describeEdit } from '../../domain/discussion/edit-wording.js';
import { Markdown } from '../content/markdown.js';
import { Badge } from '../ui/badge.js';
import { Card } from '../ui/card.js';
import { Icon } from '../ui/icon.js';
import { Empty, Warnings } from '../ui/notice.js';
import { displayName, Person } from '../ui/person.js';
import { RelativeTime } from '../ui/time.js';
import { humanize } from '../words.js';
import { BALLOTS, STALE_READY } from './looks.js';

const STEP = 100;

function CommentEntry({ comment, path }: { comment: Comment; path: string }): ReactNode {
  const { author, agent, body, vote, stale, notice, warnings = [], at } = comment;
  // The badge says it already.
  const text = vote ? body.replace(new RegExp(`(^|\\n)VOTE: ${vote}\\s*$`), '') : body;
  return (
    <li className="comment">
      <div className="comment-header">
        <Person name={author} agent={agent} />
        {at && <RelativeTime at={at} />}
        {vote && <Badge {...(stale ? STALE_READY : BALLOTS[vote])} />}
      </div>
      <Markdown text={text} path={path} />
      <Warnings warnings={notice ? [notice, ...warnings] : warnings} />
    </li>
  );
}

function ChangeEntry({ change }: { change: Change }): ReactNode {
  const { kind, to, author, at, dissent = [] } = change;
  const dissenters = dissent.map(
    ({ participant, vote }) =>
      `${displayName({ name: participant, agent: true })} (${BALLOTS[vote].label.toLowerCase()})`,
  );
  return (
    <li className="change">
      <Icon name={kind === 'phase' ? 'arrow' : 'check'} />
      <p>
        {kind === 'phase' ? `${author} moved the phase to ` : 'The vote set the status to '}
        <strong>{humanize(to)}</strong>
        {dissenters.length > 0 && `, with dissent from ${dissenters.join(', ')}`} ·{' '}
        <RelativeTime at={at} />
      </p>
    </li>
  );
}

function EditEntry({ edit }: { edit: Edit }): ReactNode {
  return (
    <li className="change">
      <Icon name="arrow" />
      <p>
        {edit.author} {describeEdit(edit)} · <RelativeTime at={edit.at} />
      </p>
    </li>
  );
}

function CalloutEntry({ callout, path }: { callout: Callout; path: string }): ReactNode {
  const { author, to, text, at } = callout;
  return (
    <li className="comment">
      <div className="comment-header">
        <Person name={author} />
        <span className="muted">asked {to.map(humanize).join(', ')}</span>
        <RelativeTime at={at} />
      </div>
      <Markdown text={text} path={path} />
    </li>
  );
}

function Entry({
  entry,
  path,
}: {
  entry: Comment | Change | Edit | Callout;
  path: string;
}): ReactNode {
  if ('body' in entry) return <CommentEntry comment={entry} path={path} />;
  if ('text' in entry) return <CalloutEntry callout={entry} path={path} />;
  return 'changed' in entry ? <EditEntry edit={entry} /> : <ChangeEntry change={entry} />;
}

export function Thread({ discussion }: { discussion: Discussion }): ReactNode {
  const { path, comments, changes, edits, callouts } = discussion;
  const entries = [...comments, ...changes, ...edits, ...callouts].sort((a, b) => a.line - b.line);
  const [hidden, setHidden] = useState(Math.max(entries.length - STEP, 0));
  return (
    <Card title="Thread" count={comments.length}>
      {entries.length === 0 && (
        <Empty icon="comment" title="No comments yet">
          Write the first one, or run a turn to hear from the agents.
        </Empty>
      )}
      {hidden > 0 && (
        <button
          type="button"
          className="link more"
          onClick={() => setHidden(Math.max(hidden - STEP, 0))}
        >
          Show earlier comments ({hidden})
        </button>
      )}
      <ol className="thread">
        {entries.slice(hidden).map((entry, index) => (
          <Entry key={hidden + index} entry={entry} path={path} />
        ))}
      </ol>
    </Card>
  );
}

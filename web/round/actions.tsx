import type { ReactNode } from 'react';
import type { RoundAction } from '../../domain/round/schemas.js';
import { useSession } from '../session/session.js';
import { Badge } from '../ui/badge.js';
import { Card } from '../ui/card.js';
import { TextArea } from '../ui/fields.js';
import { FormDialog } from '../ui/form-dialog.js';
import { LongList } from '../ui/long-list.js';
import { Person } from '../ui/person.js';
import { RelativeTime } from '../ui/time.js';
import { useRound } from './use-round.js';

function MarkDone({ action: { id, text } }: { action: RoundAction }): ReactNode {
  const { act } = useRound();
  return (
    <FormDialog
      label="Mark as done"
      title={`Mark as done: ${id}`}
      look="link"
      done={`${id} is done.`}
      onSubmit={(values) =>
        act('actions/{action}/done', { note: values.text('note') }, { action: id })
      }
    >
      <p className="muted" dir="auto">
        {text}
      </p>
      <TextArea label="Note" name="note" rows={2} hint="It is kept beside the record." />
    </FormDialog>
  );
}

function ActionEntry({ action }: { action: RoundAction }): ReactNode {
  const { round, isMe } = useRound();
  const { admins } = useSession();
  const { id, text, assignee, from, item, done } = action;
  const mayMark = !done && [assignee, round.owner, ...admins].some(isMe);
  return (
    <li className="comment">
      <div className="comment-header">
        <Person name={assignee} />
        <Badge label={done ? 'Done' : 'To do'} tone={done ? 'good' : 'accent'} />
      </div>
      <p dir="auto">{text}</p>
      <div className="comment-footer">
        <span className="item-id">{id}</span>
        <span>
          From {from}, in {item ?? 'their decision'}
        </span>
        {done && (
          <span>
            Marked by {done.by} <RelativeTime at={done.at} />
            {done.note && `: ${done.note}`}
          </span>
        )}
        {mayMark && <MarkDone action={action} />}
      </div>
    </li>
  );
}

export function Actions(): ReactNode {
  const { actions = [] } = useRound().round;
  if (actions.length === 0) return null;
  return (
    <Card title="Actions" count={actions.length}>
      <LongList items={actions} first={20} className="thread">
        {(action) => <ActionEntry key={action.id} action={action} />}
      </LongList>
    </Card>
  );
}

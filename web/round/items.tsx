import { useState, type ReactNode } from 'react';
import { numberedKey } from '../../domain/document/heading.js';
import type { Item, Round } from '../../domain/round/schemas.js';
import { placeInWords } from '../../domain/round/shown.js';
import type { Resolution } from '../../domain/round/vocabulary.js';
import { Markdown } from '../content/markdown.js';
import { Badge, type Look } from '../ui/badge.js';
import { Card } from '../ui/card.js';
import { Checkbox, Choice, TextArea } from '../ui/fields.js';
import { FormDialog } from '../ui/form-dialog.js';
import { LongList } from '../ui/long-list.js';
import { Empty, Notice } from '../ui/notice.js';
import { Person } from '../ui/person.js';
import { RelativeTime } from '../ui/time.js';
import { humanize } from '../words.js';
import { Comment } from './comments.js';
import { ITEM_TYPES, RESOLUTIONS } from './looks.js';
import { useRound } from './use-round.js';

function Resolve({ item }: { item: Item }): ReactNode {
  const { act } = useRound();
  const [status, setStatus] = useState<Resolution>('incorporated');
  const label = item.status === 'open' ? 'Resolve' : 'Change';
  return (
    <FormDialog
      label={label}
      title={`${label} ${item.id}`}
      submit="Save"
      look="link"
      done={`${item.id} is resolved.`}
      onSubmit={(values) =>
        act('items/{item}/resolve', { status, reason: values.text('reason') }, { item: item.id })
      }
    >
      <Choice
        label="Outcome"
        options={Object.entries(RESOLUTIONS) as [Resolution, Look][]}
        value={status}
        onChange={setStatus}
      />
      <TextArea label="Reason" name="reason" rows={2} required={status === 'declined'} />
    </FormDialog>
  );
}

function ItemEntry({ item }: { item: Item }): ReactNode {
  const { round, leads, isOpen, isMe } = useRound();
  const { id, author, agent, type, text, status, priority, late, linked_issue, at } = item;
  const { quote, place, replies } = item;
  const path = place?.path ?? round.document.path;
  const isMineAndOpen = isOpen && status === 'open' && !agent && isMe(author);
  return (
    <li className="comment">
      <div className="comment-header">
        <Person name={author} agent={agent} />
        <RelativeTime at={at} />
        {late && <span>Late</span>}
        <Badge {...ITEM_TYPES[type]} />
      </div>
      {quote && (
        <div className="prose">
          <blockquote className="quote" dir="auto">
            {quote}
          </blockquote>
        </div>
      )}
      <Markdown text={text} path={path} />
      <div className="comment-footer">
        <span className="item-id">{id}</span>
        {isOpen && round.verdict?.held_by?.includes(id) && (
          <Badge label="Holds the verdict" tone="warn" />
        )}
        {place && <span>{placeInWords(place)}</span>}
        {priority && <span>{humanize(priority)} priority</span>}
        {linked_issue !== undefined && <span>From issue #{linked_issue}</span>}
        {status !== 'open' && (
          <span>
            <Badge {...RESOLUTIONS[status]} /> by {item.resolved_by}
            {item.reason && `: ${item.reason}`}
          </span>
        )}
        {(leads || isMineAndOpen) && <Resolve item={item} />}
      </div>
      {replies && (
        <div className="replies">
          <LongList items={replies} first={5} className="thread">
            {(reply, index) => <Comment key={index} comment={reply} path={path} />}
          </LongList>
        </div>
      )}
    </li>
  );
}

/** Two spellings of a heading are one section, and `1.1 Goals` and `2.1 Goals` are two. */
function sectionKey({ section, heading = section, place }: Item): string {
  const key = heading === undefined ? '' : numberedKey(heading);
  return place ? `${place.path}\n${key}` : key;
}

function sectionTitle({ section, heading = section, place }: Item, round: Round): string {
  const whole = `The whole ${round.pull_request ? 'pull request' : 'document'}`;
  return [place?.path, heading].filter(Boolean).join(': ') || whole;
}

/** Items that name no section come last. */
function bySection(items: Item[]): [string, Item[]][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const group = groups.get(sectionKey(item)) ?? [];
    group.push(item);
    groups.set(sectionKey(item), group);
  }
  return [...groups].sort(([a], [b]) => Number(a === '') - Number(b === ''));
}

function Section({ items, round }: { items: Item[]; round: Round }): ReactNode {
  const ids = new Set(items.map(({ id }) => id));
  const conflict = round.digest?.conflicts.find((found) => found.items.some((id) => ids.has(id)));
  return (
    <Card title={items[0] ? sectionTitle(items[0], round) : ''} count={items.length}>
      {conflict && (
        <Notice tone="warn">
          {conflict.authors.join(' and ')} may disagree here: see {conflict.items.join(', ')}.
        </Notice>
      )}
      <LongList items={items} first={20} className="thread">
        {(item) => <ItemEntry key={item.id} item={item} />}
      </LongList>
    </Card>
  );
}

export function Items(): ReactNode {
  const { round } = useRound();
  const [onlyOpen, setOnlyOpen] = useState(false);
  const open = round.items.filter(({ status }) => status === 'open');
  if (round.items.length === 0) {
    return (
      <div className="card">
        <Empty icon="comment" title="No feedback yet">
          Each point that someone raises is listed here, under its section.
        </Empty>
      </div>
    );
  }
  return (
    <>
      <div className="spread">
        <p className="muted">
          {open.length} of {round.items.length} open
        </p>
        <Checkbox label="Hide resolved" onChange={({ target }) => setOnlyOpen(target.checked)} />
      </div>
      <LongList items={bySection(onlyOpen ? open : round.items)} first={20} className="stack">
        {([key, items]) => (
          <li key={key}>
            <Section items={items} round={round} />
          </li>
        )}
      </LongList>
    </>
  );
}

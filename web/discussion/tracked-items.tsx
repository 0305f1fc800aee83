import type { ReactNode } from 'react';
import type { Discussion } from '../../domain/discussion/discussion.js';
import { Card } from '../ui/card.js';
import { LongList } from '../ui/long-list.js';
import { humanize } from '../words.js';
import { beginReply } from './composer.js';

interface Tracked {
  id: string;
  text: string;
  detail?: string;
  facts: (string | false | null)[];
  settled?: boolean;
  /** The button that starts a comment about it, and that comment's marker. */
  reply: { label: string; marker: string };
}

function decisionsOf({ decisions }: Discussion): Tracked[] {
  return decisions.map(({ id, participant, decision, rationale, supporters }) => ({
    id,
    text: decision,
    detail: rationale,
    facts: [participant, supporters.length > 0 && `Supported by ${supporters.join(', ')}`],
    reply: { label: 'Support', marker: 'SUPPORT' },
  }));
}

function questionsOf({ questions }: Discussion): Tracked[] {
  return questions.map(({ id, participant, question, status }) => ({
    id,
    text: question,
    facts: [participant, status !== 'OPEN' && humanize(status)],
    settled: status === 'ANSWERED',
    reply: { label: 'Answer', marker: 'ANSWER' },
  }));
}

function concernsOf({ concerns }: Discussion): Tracked[] {
  return concerns.map(({ id, participant, concern, status }) => ({
    id,
    text: concern,
    facts: [participant, status !== 'OPEN' && humanize(status)],
    settled: status === 'RESOLVED',
    reply: { label: 'Resolve', marker: 'RESOLVED' },
  }));
}

function actionsOf({ actions }: Discussion): Tracked[] {
  return actions.map(({ id, action, assignee, status }) => ({
    id,
    text: action,
    facts: [assignee ? `For ${assignee}` : 'Unassigned', status === 'DONE' && 'Done'],
    settled: status === 'DONE',
    reply: { label: 'Mark done', marker: 'DONE' },
  }));
}

function TrackedRow({ item }: { item: Tracked }): ReactNode {
  const { id, text, detail, facts, settled, reply } = item;
  return (
    <li className={settled ? 'tracked settled' : 'tracked'}>
      <span className="item-id">{id}</span>
      <div>
        <p dir="auto">{text}</p>
        {detail && <p className="muted">{detail}</p>}
        <p className="facts-line">
          {facts.map((fact, index) => fact && <span key={index}>{fact}</span>)}
          {!settled && (
            <button
              type="button"
              className="link"
              aria-label={`${reply.label} ${id}`}
              onClick={() => beginReply(`${reply.marker}: ${id}`)}
            >
              {reply.label}
            </button>
          )}
        </p>
      </div>
    </li>
  );
}

function TrackedCard(props: { title: string; items: Tracked[] }): ReactNode {
  const { title, items } = props;
  if (items.length === 0) return null;
  const open = items.filter(({ settled }) => !settled);
  return (
    <Card title={title} count={open.length}>
      <LongList
        items={[...open, ...items.filter(({ settled }) => settled)]}
        first={5}
        className="stack tight"
      >
        {(item) => <TrackedRow key={item.id} item={item} />}
      </LongList>
    </Card>
  );
}

function Awaiting({ discussion: { awaiting } }: { discussion: Discussion }): ReactNode {
  if (awaiting.length === 0) return null;
  return (
    <Card title="Awaiting a reply" count={awaiting.length}>
      <LongList items={awaiting} first={5} className="stack tight">
        {({ from, to, context }, index) => (
          <li key={index}>
            <strong>{to}</strong> <span className="muted">asked by {from}</span>
            <p dir="auto">{context}</p>
          </li>
        )}
      </LongList>
    </Card>
  );
}

export function TrackedItems({ discussion }: { discussion: Discussion }): ReactNode {
  return (
    <>
      <TrackedCard title="Decisions" items={decisionsOf(discussion)} />
      <TrackedCard title="Questions" items={questionsOf(discussion)} />
      <TrackedCard title="Concerns" items={concernsOf(discussion)} />
      <TrackedCard title="Actions" items={actionsOf(discussion)} />
      <Awaiting discussion={discussion} />
    </>
  );
}

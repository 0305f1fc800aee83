import { useState, type ReactNode } from 'react';
import type { Ballot, Discussion } from '../../domain/discussion/discussion.js';
import type { VoteChoice } from '../../domain/discussion/requests.js';
import { samePerson } from '../../domain/people.js';
import { api } from '../api/client.js';
import { queries, showAnswer } from '../api/queries.js';
import { useSession } from '../session/session.js';
import type { Look } from '../ui/badge.js';
import { Choice, TextArea } from '../ui/fields.js';
import { Form } from '../ui/form.js';
import { Notice } from '../ui/notice.js';
import { announce } from '../ui/toast.js';
import { BALLOTS } from './looks.js';

const FIELD = 'comment';
const VOTES: Ballot[] = ['READY', 'CHANGES', 'REJECT', 'ABSTAIN'];

/** Starts a new paragraph of the comment with `opening`, as if it were typed. */
export function beginReply(opening: string): void {
  const field = document.querySelector<HTMLTextAreaElement>(`textarea[name=${FIELD}]`);
  if (!field) return;
  const { length } = field.value.trimEnd();
  field.setRangeText(`${length > 0 ? '\n\n' : ''}${opening} `, length, field.value.length, 'end');
  field.dispatchEvent(new Event('input', { bubbles: true }));
  field.focus();
}

function choicesFor(hasVoted: boolean): [VoteChoice, Look][] {
  const choices: [VoteChoice, Look][] = [
    ['KEEP', { label: hasVoted ? 'Keep my vote' : 'No vote', tone: 'neutral' }],
    ...VOTES.map((vote): [Ballot, Look] => [vote, BALLOTS[vote]]),
  ];
  return hasVoted ? [...choices, ['WITHDRAW', { label: 'Withdraw', tone: 'neutral' }]] : choices;
}

export function Composer({ discussion }: { discussion: Discussion }): ReactNode {
  const { path, votes, content_hash, metadata } = discussion;
  const { login, person } = useSession();
  const [text, setText] = useState('');
  const [choice, setChoice] = useState<VoteChoice>('KEEP');
  // The page follows the file by itself, so it may show what its reader has not read.
  const current = { content_hash, phase: metadata.phase };
  const [seen, setSeen] = useState(current);
  const isEdited = seen.content_hash !== content_hash;
  const hasMoved = choice === 'READY' && seen.phase !== current.phase;
  const votesNow = choice !== 'KEEP';
  const hasVoted = votes.some(
    ({ participant, vote, stale }) => (vote || stale) && samePerson(participant, person),
  );

  function choose(chosen: VoteChoice): void {
    setChoice(chosen);
    setSeen({ ...seen, phase: current.phase });
  }

  async function send(): Promise<void> {
    const { notice, ...answer } = await api.post('/v1/discussions/{path}/comments', {
      path,
      body: { author: login, text, vote: choice, strict: true, ...seen },
    });
    // Whatever was typed while the request was on its way stays.
    setText((now) => now.replace(text, '').trimStart());
    setChoice('KEEP');
    await showAnswer(queries.discussion(path), answer);
    if (notice) announce('Your comment is recorded, but not the vote in its text.');
    else announce(votesNow ? 'Your vote is recorded.' : 'Your comment is recorded.');
  }

  const withVote = text.trim() ? 'Comment and vote' : 'Vote';
  return (
    <section className="card" aria-label="Reply">
      <Form submit={votesNow ? withVote : 'Comment'} draft="Your comment" onSubmit={send}>
        <TextArea
          label="Your comment"
          name={FIELD}
          required={!votesNow}
          value={text}
          onChange={({ target }) => setText(target.value)}
          hint="Markdown. Lines that start with Q:, DECISION:, CONCERN: or ACTION: are tracked, and so is @name."
        />
        <Choice label="Your vote" options={choicesFor(hasVoted)} value={choice} onChange={choose} />
        {(isEdited || hasMoved) && (
          <Notice tone="warn">
            The {isEdited ? 'proposal' : 'phase'} has changed while this page was open. Read it
            again before you vote Ready.{' '}
            <button type="button" className="link" onClick={() => setSeen(current)}>
              I have read it
            </button>
          </Notice>
        )}
      </Form>
    </section>
  );
}

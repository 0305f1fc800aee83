import { useState, type ReactNode } from 'react';
import type { Ballot, Discussion } from '../../domain/discussion/discussion.js';
import { samePerson } from '../../domain/people.js';
import { api } from '../api/client.js';
import { queries, showAnswer } from '../api/queries.js';
import { useSession } from '../session/session.js';
import { stored, useStored, type Stored } from '../storage.js';
import type { Look } from '../ui/badge.js';
import { Choice, TextArea } from '../ui/fields.js';
import { Form } from '../ui/form.js';
import { announce } from '../ui/toast.js';
import { BALLOTS } from './looks.js';

type VoteChoice = Ballot | 'NONE';

const FIELD = 'comment';
const VOTES: Ballot[] = ['READY', 'CHANGES', 'REJECT', 'ABSTAIN'];

/** It survives a reload, and a visit to another page. */
function draftOf(path: string): Stored {
  return stored('sessionStorage', `draft:${path}`);
}

/** Starts a new paragraph of the draft with `opening`, and puts the cursor there. */
export function beginReply(path: string, opening: string): void {
  const draft = draftOf(path);
  draft.set(`${draft.get().trimEnd()}\n\n${opening} `.trimStart());
  document.querySelector<HTMLElement>(`textarea[name=${FIELD}]`)?.focus();
}

function choicesFor(hasVoted: boolean): [VoteChoice, Look][] {
  const choices: [VoteChoice, Look][] = [
    ['NONE', { label: hasVoted ? 'Keep my vote' : 'No vote', tone: 'neutral' }],
    ...VOTES.map((vote): [Ballot, Look] => [vote, BALLOTS[vote]]),
  ];
  return hasVoted ? [...choices, ['WITHDRAW', { label: 'Withdraw', tone: 'neutral' }]] : choices;
}

export function Composer({ discussion: { path, votes } }: { discussion: Discussion }): ReactNode {
  const { login, person } = useSession();
  const draft = draftOf(path);
  const text = useStored(draft);
  const [choice, setChoice] = useState<VoteChoice>('NONE');
  const vote = choice === 'NONE' ? undefined : choice;
  const hasVoted = votes.some((voter) => voter.vote && samePerson(voter.participant, person));

  async function send(): Promise<void> {
    const answer = await api.post('/v1/discussions/{path}/comments', {
      path,
      body: { author: login, text, vote },
    });
    // Whatever was typed while the request was on its way stays.
    draft.set(draft.get().replace(text, '').trimStart());
    setChoice('NONE');
    await showAnswer(queries.discussion(path), answer);
    announce(vote ? 'Your vote is recorded.' : 'Your comment is recorded.');
  }

  const withVote = text.trim() ? 'Comment and vote' : 'Vote';
  return (
    <section className="card" aria-label="Reply">
      <Form submit={vote ? withVote : 'Comment'} onSubmit={send}>
        <TextArea
          label="Your comment"
          name={FIELD}
          required={!vote}
          value={text}
          onChange={({ target }) => draft.set(target.value)}
          hint="Markdown. Lines that start with Q:, DECISION:, CONCERN: or ACTION: are tracked, and so is @name."
        />
        <Choice
          label="Your vote"
          options={choicesFor(hasVoted)}
          value={choice}
          onChange={setChoice}
        />
      </Form>
    </section>
  );
}

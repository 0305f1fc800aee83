import type { ReactNode } from 'react';
import type { Discussion } from '../../domain/discussion/discussion.js';
import { api } from '../api/client.js';
import { queries, showAnswer } from '../api/queries.js';
import { useSession } from '../session/session.js';
import { Checkbox, Group, Input, Select, TextArea } from '../ui/fields.js';
import { FormDialog } from '../ui/form-dialog.js';
import type { FormValues } from '../ui/form.js';
import { Notice } from '../ui/notice.js';
import { humanize } from '../words.js';
import { watchedRun } from './latest-run.js';

interface Props {
  discussion: Discussion;
}

function RunTurn({ discussion: { path } }: Props): ReactNode {
  const { agents, login } = useSession();

  async function start(values: FormValues): Promise<void> {
    const ticked = values.ticked('agents');
    const participants = ticked.length > 0 ? ticked : undefined;
    const run = await api.post('/v1/discussions/{path}/turns', {
      path,
      body: { author: login, participants, callout: values.text('callout') },
    });
    watchedRun(path).set(run.id);
  }

  return (
    <FormDialog
      label="Run a turn"
      submit="Start"
      look="button primary"
      icon="play"
      onSubmit={start}
    >
      <TextArea
        label="A question for the agents"
        name="callout"
        rows={2}
        hint="It is kept in the thread. An agent also gets the mentions that it has yet to answer."
      />
      <Group
        label="Who speaks"
        hint="With none ticked, the agents that were mentioned speak, or else all who take part."
      >
        {agents.map((agent) => (
          <Checkbox key={agent} label={humanize(agent)} name="agents" value={agent} />
        ))}
      </Group>
    </FormDialog>
  );
}

function Deliberate({ discussion: { path } }: Props): ReactNode {
  async function start(values: FormValues): Promise<void> {
    const run = await api.post('/v1/discussions/{path}/deliberations', {
      path,
      body: { max_turns: values.number('max_turns'), token_budget: values.number('token_budget') },
    });
    watchedRun(path).set(run.id);
  }

  return (
    <FormDialog label="Deliberate" submit="Start" onSubmit={start}>
      <p className="muted">
        The agents take turns and move through the phases, until they need a person or reach a
        limit.
      </p>
      <div className="field-row">
        <Input
          label="Most turns"
          name="max_turns"
          type="number"
          min={1}
          max={100}
          defaultValue={6}
          required
        />
        <Input label="Token budget" name="token_budget" type="number" min={1} />
      </div>
    </FormDialog>
  );
}

function ChangePhase({ discussion: { path, phases, metadata, editable } }: Props): ReactNode {
  const { login } = useSession();
  const others = phases.filter(({ name }) => name !== metadata.phase);
  // A move clears the votes, so only the usual next step of an open discussion is offered unasked.
  const next = editable && phases.find(({ name }) => name === metadata.phase)?.next_phase;

  async function move(values: FormValues): Promise<void> {
    const moved = await api.post('/v1/discussions/{path}/phase', {
      path,
      body: { author: login, phase: values.text('phase') },
    });
    await showAnswer(queries.discussion(path), moved);
  }

  if (others.length === 0) return null;
  return (
    <FormDialog label="Change phase" done="The phase has changed." onSubmit={move}>
      {!editable && (
        <Notice tone="warn">
          The status is “{humanize(metadata.status)}”. A move to another phase does not undo that.
        </Notice>
      )}
      <Select
        key={`${metadata.phase} ${editable}`}
        label="Move to"
        name="phase"
        options={[
          ['', 'Choose a phase'],
          ...others.map(({ name, voting }): [string, string] => [
            name,
            humanize(name) + (voting ? ' (voting)' : ''),
          ]),
        ]}
        defaultValue={next || ''}
        required
        data-forget
        hint="Votes start afresh in the new phase. Only a person's rejection stands."
      />
    </FormDialog>
  );
}

export function DiscussionActions({ discussion }: Props): ReactNode {
  return (
    <>
      <ChangePhase discussion={discussion} />
      <Deliberate discussion={discussion} />
      <RunTurn discussion={discussion} />
    </>
  );
}

import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { navigate } from 'wouter/use-browser-location';
import type { OpenRoundRequest } from '../../domain/round/requests.js';
import { api } from '../api/client.js';
import { queries, showAnswer } from '../api/queries.js';
import { isUndecided, kindOptions } from '../decision/looks.js';
import { pageOf } from '../links.js';
import { useSession } from '../session/session.js';
import { Checkbox, Group, Input, MoreOptions, Select } from '../ui/fields.js';
import { FormDialog, type FormDialogProps } from '../ui/form-dialog.js';
import type { FormValues } from '../ui/form.js';
import { problemText } from '../ui/problem-text.js';
import { humanize } from '../words.js';
import { PeriodFields, readPeriod } from './period-fields.js';
import { readRule, RuleFields } from './rule-fields.js';
import { PeopleInput, readPeople } from './stakeholders.js';

type Named = Pick<OpenRoundRequest, 'path' | 'document_type' | 'document_key'>;

function DocumentFields(): ReactNode {
  const { kinds } = useSession();
  const [kind, setKind] = useState('');
  const { data = [], error } = useQuery(queries.documents(kind));
  const paths = data
    .toSorted((a, b) => Number(isUndecided(b)) - Number(isUndecided(a)))
    .map(({ path }) => path);
  const hint = kind
    ? 'Its path, or the name of its file.'
    : 'Its path. With a kind, the name of its file is enough.';
  return (
    <div className="field-row">
      <Select
        label="Kind"
        name="kind"
        options={[['', 'Any kind'], ...kindOptions(kinds.map(({ name }) => name))]}
        onChange={({ target }) => setKind(target.value)}
      />
      <Input
        label="Document"
        name="document"
        required
        suggestions={paths}
        placeholder={paths[0]}
        hint={error ? `${hint} There are no suggestions: ${problemText(error)}` : hint}
      />
    </div>
  );
}

/** Without a kind, the service takes the one that the path belongs to. */
function readDocument(values: FormValues): Named {
  const name = values.text('document') ?? '';
  const [kind, stem] = [values.text('kind'), name.replace(/\.(md|markdown)$/i, '')];
  const isPath = name.includes('/') || (!kind && stem !== name);
  return {
    document_type: kind,
    ...(isPath ? { path: name } : { document_key: stem }),
  };
}

function readFinalPeriod(values: FormValues): OpenRoundRequest['final_comment_period'] {
  const days = values.number('final_days');
  if (days === undefined) return undefined;
  return days === 0 ? null : `P${days}D`;
}

function RareFields(): ReactNode {
  return (
    <MoreOptions>
      <RuleFields
        usual="The team's usual rule"
        hint="Where the kind has a binding rule, yours adds a condition to it."
      />
      <Input
        label="Final comment period"
        name="final_days"
        type="number"
        min={0}
        max={366}
        placeholder="As usual"
        hint="How many days the verdict waits once the rule is met, or 0 for none. A binding period can only be made longer."
      />
      <div className="field-row">
        <Input
          label="Time zone"
          name="time_zone"
          suggestions={Intl.supportedValuesOf('timeZone')}
        />
        <Input
          label="Reminders"
          name="reminders"
          pattern="[0-9, ]*"
          hint="Hours before the deadline, such as 48, 24."
        />
      </div>
      <Select
        label="If it has an open round"
        name="on_existing"
        data-forget
        options={[
          ['fail', 'Leave that round alone'],
          ['reuse', 'Update its deadline and stakeholders'],
          ['replace', 'Replace it'],
        ]}
      />
      <Checkbox label="Count only working days" name="working_days" />
      <Checkbox
        label="Open it even if the document is no longer a draft"
        name="force"
        data-forget
      />
    </MoreOptions>
  );
}

interface OpenRoundProps extends Pick<FormDialogProps, 'look'> {
  /** Without it, the form asks for one. */
  document?: Named;
}

export function OpenRound({ look, document }: OpenRoundProps): ReactNode {
  const session = useSession();
  const { login, agents } = session;

  async function open(values: FormValues): Promise<void> {
    const reviewers = values.ticked('agents');
    const round = await api.post('/v1/rounds', {
      body: {
        author: login,
        ...(document ?? readDocument(values)),
        stakeholders: readPeople(values, 'stakeholders', session),
        ...readPeriod(values),
        working_days: values.flag('working_days') || undefined,
        time_zone: values.text('time_zone'),
        reminders: values.list('reminders', /[, ]/)?.map((hours) => `PT${hours}H`),
        agents: reviewers.length > 0 ? reviewers : undefined,
        signoff: readRule(values),
        final_comment_period: readFinalPeriod(values),
        on_existing: values.choice<'fail' | 'reuse' | 'replace'>('on_existing'),
        force: values.flag('force'),
      },
    });
    await showAnswer(queries.round(round.permanent_id), round);
    navigate(pageOf.round(round.permanent_id));
  }

  return (
    <FormDialog label="Open a round" submit="Open round" look={look} icon="plus" onSubmit={open}>
      {document ? <p className="muted">On {document.path}</p> : <DocumentFields />}
      <PeopleInput
        label="Stakeholders"
        name="stakeholders"
        hint="Logins or org/team, separated by commas. Needed unless the document or the configuration names some."
      />
      <PeriodFields />
      <Group
        label="Agents who review it"
        hint="Their findings are advice, and never count as sign-off."
      >
        {agents.map((agent) => (
          <Checkbox key={agent} label={humanize(agent)} name="agents" value={agent} />
        ))}
      </Group>
      <RareFields />
    </FormDialog>
  );
}

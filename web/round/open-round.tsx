import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { kindNoun } from '../../domain/document/kind-noun.js';
import { api } from '../api/client.js';
import { queries, showAnswer } from '../api/queries.js';
import { pageOf } from '../links.js';
import { useSession } from '../session/session.js';
import { Checkbox, Group, Input, MoreOptions, Select } from '../ui/fields.js';
import { FormDialog, type FormDialogProps } from '../ui/form-dialog.js';
import type { FormValues } from '../ui/form.js';
import { fileName, humanize } from '../words.js';
import { PeriodFields, readPeriod } from './period-fields.js';
import { readRule, RuleFields } from './rule-fields.js';

function DocumentFields(): ReactNode {
  const { docs_dir, kinds } = useSession();
  const [type, setType] = useState('prd');
  const [subfolder, prefix] = type === 'prd' ? ['prd', ''] : ['epics', 'epic-'];
  const folder = [docs_dir, subfolder].filter(Boolean).join('/');
  const keys = useQuery(queries.files(folder))
    .data?.map(({ path }) => fileName(path))
    .filter((name) => name.startsWith(prefix) && !name.includes('.discussion.'))
    .map((name) => name.slice(prefix.length).replace(/\.md$/, ''));
  return (
    <div className="field-row">
      <Select
        label="Type"
        name="type"
        options={kinds.map(({ name }) => [name, kindNoun(name)])}
        onChange={({ target }) => setType(target.value)}
      />
      <Input
        label="Document"
        name="key"
        required
        suggestions={keys}
        placeholder={keys?.[0]}
        hint={`The name in ${folder}/${prefix}<name>.md`}
      />
    </div>
  );
}

function RareFields(): ReactNode {
  return (
    <MoreOptions>
      <RuleFields usual="The team's usual rule" />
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
      <Input label="File" name="path" hint="For a document outside the usual folder." />
      <Select
        label="If it has an open round"
        name="on_existing"
        options={[
          ['fail', 'Leave that round alone'],
          ['reuse', 'Update its deadline and stakeholders'],
          ['replace', 'Replace it'],
        ]}
      />
      <Checkbox label="Count only working days" name="working_days" />
      <Checkbox label="Open it even if the document is no longer a draft" name="force" />
    </MoreOptions>
  );
}

export function OpenRound({ look }: Pick<FormDialogProps, 'look'>): ReactNode {
  const { login, agents } = useSession();

  async function open(values: FormValues): Promise<void> {
    const reviewers = values.ticked('agents');
    const round = await api.post('/v1/rounds', {
      body: {
        author: login,
        document_type: values.choice<string>('type'),
        document_key: values.text('key') ?? '',
        path: values.text('path'),
        stakeholders: values.logins('stakeholders'),
        ...readPeriod(values),
        working_days: values.flag('working_days') || undefined,
        time_zone: values.text('time_zone'),
        reminders: values.list('reminders', /[, ]/)?.map((hours) => `PT${hours}H`),
        agents: reviewers.length > 0 ? reviewers : undefined,
        signoff: readRule(values),
        on_existing: values.choice<'fail' | 'reuse' | 'replace'>('on_existing'),
        force: values.flag('force'),
      },
    });
    await showAnswer(queries.round(round.permanent_id), round);
    navigate(pageOf.round(round.permanent_id));
  }

  return (
    <FormDialog label="Open a round" submit="Open round" look={look} icon="plus" onSubmit={open}>
      <DocumentFields />
      <Input
        label="Stakeholders"
        name="stakeholders"
        hint="Logins or org/team, separated by commas. By default, those whom the document names."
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

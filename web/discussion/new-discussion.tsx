import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { api } from '../api/client.js';
import { queries, showAnswer } from '../api/queries.js';
import { pageOf } from '../links.js';
import { useSession } from '../session/session.js';
import { Checkbox, Group, Input, Select, TextArea } from '../ui/fields.js';
import { FormDialog } from '../ui/form-dialog.js';
import type { FormValues } from '../ui/form.js';
import { humanize } from '../words.js';

const USUAL_AGENTS = ['architect', 'security', 'pragmatist'];
const USUAL_TEMPLATE = 'feature';
const SLUG_LENGTH = 60;

function pathFor(title: string, docsDir: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['untitled'];
  const slug = [...words.join('-')].slice(0, SLUG_LENGTH).join('');
  return [docsDir, 'discussions', `${slug}.discussion.md`].filter(Boolean).join('/');
}

function TemplateField(): ReactNode {
  const templates = useQuery(queries.templates()).data;
  const [chosen, setChosen] = useState(USUAL_TEMPLATE);
  const names = templates?.map(({ name }) => name) ?? [USUAL_TEMPLATE];
  const template = templates?.find(({ name }) => name === chosen);
  return (
    <Select
      label="Template"
      name="template"
      options={names.map((name) => [name, humanize(name)])}
      value={chosen}
      onChange={({ target }) => setChosen(target.value)}
      hint={template?.error ?? template?.phases.map(({ name }) => humanize(name)).join(' → ')}
    />
  );
}

function Fields(): ReactNode {
  const { login, agents, docs_dir } = useSession();
  const [title, setTitle] = useState('');
  const [typedPath, setTypedPath] = useState<string>();
  return (
    <>
      <Input
        label="Title"
        name="title"
        maxLength={300}
        required
        onChange={({ target }) => setTitle(target.value)}
      />
      <TextArea label="Proposal" name="body" rows={6} required hint="Markdown works here." />
      <div className="field-row">
        <TemplateField />
        <Input label="People" name="people" defaultValue={login} hint="Separated by commas." />
      </div>
      <Group label="Agents">
        {agents.map((agent) => (
          <Checkbox
            key={agent}
            label={humanize(agent)}
            name="agents"
            value={agent}
            defaultChecked={USUAL_AGENTS.includes(agent)}
          />
        ))}
      </Group>
      <Input
        label="File"
        name="path"
        required
        value={typedPath ?? pathFor(title, docs_dir)}
        onChange={({ target }) => setTypedPath(target.value)}
      />
    </>
  );
}

async function create(values: FormValues): Promise<void> {
  const discussion = await api.post('/v1/discussions', {
    body: {
      path: values.text('path') ?? '',
      title: values.text('title') ?? '',
      body: values.text('body') ?? '',
      template: values.text('template'),
      participants: [...values.ticked('agents'), ...(values.list('people') ?? [])],
    },
  });
  await showAnswer(queries.discussion(discussion.path), discussion);
  navigate(pageOf.discussion(discussion.path));
}

export function NewDiscussion(): ReactNode {
  return (
    <FormDialog
      label="New discussion"
      submit="Start discussion"
      look="button primary"
      icon="plus"
      onSubmit={create}
    >
      <Fields />
    </FormDialog>
  );
}

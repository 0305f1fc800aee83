import { useMutation } from '@tanstack/react-query';
import { useState, type ChangeEvent, type ReactNode } from 'react';
import type { FlowEntries } from '../../domain/flow/result.js';
import { api } from '../api/client.js';
import { stored } from '../storage.js';
import { Checkbox, Input, MoreOptions, Select, TextArea } from '../ui/fields.js';
import { Form, type FormValues } from '../ui/form.js';
import { Spinner } from '../ui/icon.js';
import { Notice, Warnings } from '../ui/notice.js';
import { inPlainWords, problemText } from '../ui/problem-text.js';
import { showDiagram } from './recent-runs.js';

const ENTRIES_WAIT_SECONDS = 120;

/** What was typed, by the name of its field. */
type Typed = Record<string, string | undefined>;

const lastTyped = stored('localStorage', 'flow-form');

async function draw(values: FormValues): Promise<void> {
  const file = values.text('file') ?? '';
  const symbol = values.text('symbol') ?? '';
  const title = values.text('feat_id') ?? symbol;
  const others = values.list('files', /\n/);
  const { id } = await api.post('/v1/flows', {
    body: {
      feat_id: title,
      entry_point: { file, symbol },
      files: others && [...new Set([file, ...others])],
      src_root: values.text('src_root'),
      project_root: values.text('project_root'),
      max_depth: values.number('max_depth'),
      renderer_override: values.choice<'mermaid' | 'plantuml'>('renderer'),
      scenarios: values.flag('errors') ? ['default', 'error_handling'] : undefined,
      on_missing_config: 'use_default',
    },
  });
  showDiagram('flows', title, id);
}

async function findEntries({ src_root, project_root }: Typed): Promise<FlowEntries> {
  const run = await api.post('/v1/flows/entries', {
    body: {
      src_root: src_root?.trim() || undefined,
      project_root: project_root?.trim() || undefined,
    },
    waitSeconds: ENTRIES_WAIT_SECONDS,
  });
  if (run.status === 'completed') return run.result as FlowEntries;
  throw new Error(run.error?.detail ?? 'The search did not finish. Try a smaller source folder.');
}

interface EntryPickerProps {
  typed: Typed;
  onPick(entry: Typed): void;
}

function EntryPicker({ typed, onPick }: EntryPickerProps): ReactNode {
  const { mutate, data, error, isPending } = useMutation({ mutationFn: findEntries });
  const entries = data?.entries ?? [];
  const picked = entries.findIndex(
    ({ file, symbol }) => file === typed.file && symbol === typed.symbol,
  );
  return (
    <>
      <div className="buttons">
        <button
          type="button"
          className="button"
          aria-disabled={isPending}
          onClick={() => isPending || mutate(typed)}
        >
          {isPending && <Spinner />}
          Find routes and commands
        </button>
      </div>
      {error && <Notice tone="bad">{problemText(error)}</Notice>}
      <Warnings warnings={data?.notes.map((note) => inPlainWords(note)) ?? []} />
      {data && entries.length === 0 && (
        <p className="muted">No routes or commands were found. Any function can be the entry.</p>
      )}
      {entries.length > 0 && (
        <Select
          label="Route or command"
          value={picked}
          onChange={({ target }) => {
            const entry = entries[Number(target.value)];
            if (entry) onPick({ file: entry.file, symbol: entry.symbol });
          }}
          options={[
            ['-1', 'Choose one'],
            ...entries.map(({ file, symbol }, index): [string, string] => [
              String(index),
              `${symbol} in ${file}`,
            ]),
          ]}
        />
      )}
    </>
  );
}

export function FlowForm(): ReactNode {
  const [typed, setTyped] = useState<Typed>(() => JSON.parse(lastTyped.get() || '{}'));

  function change(changes: Typed): void {
    const next = { ...typed, ...changes };
    lastTyped.set(JSON.stringify(next));
    setTyped(next);
  }

  const remembered = (
    name: string,
  ): { name: string; value: string; onChange(event: ChangeEvent<{ value: string }>): void } => ({
    name,
    value: typed[name] ?? '',
    onChange: ({ target }) => change({ [name]: target.value }),
  });

  return (
    <Form submit="Draw" onSubmit={draw}>
      <p className="muted">A sequence diagram of the calls in Python, TypeScript or JavaScript.</p>
      <Input
        label="Source folder"
        {...remembered('src_root')}
        hint="The files below are relative to it."
      />
      <EntryPicker key={`${typed.project_root}\n${typed.src_root}`} typed={typed} onPick={change} />
      <Input label="Entry file" {...remembered('file')} required placeholder="checkout.py" />
      <Input
        label="Entry function"
        {...remembered('symbol')}
        required
        placeholder="Checkout.pay"
        hint="Or a route, such as POST /orders."
      />
      <TextArea
        label="Other files"
        {...remembered('files')}
        hint="Leave it empty to follow the imports. Or name one file, folder or glob on each line, and only calls among them are drawn."
      />
      <MoreOptions>
        <Input label="Feature id" {...remembered('feat_id')} hint="Starts the caption." />
        <Input
          label="Project folder"
          {...remembered('project_root')}
          hint="Where pharaoh.toml is."
        />
        <Input
          label="Depth"
          {...remembered('max_depth')}
          type="number"
          min={1}
          max={20}
          placeholder="5"
        />
        <Select
          label="Language of the diagram"
          {...remembered('renderer')}
          options={[
            ['mermaid', 'Mermaid'],
            ['plantuml', 'PlantUML (source only)'],
          ]}
        />
        <Checkbox
          label="Also draw the error handling"
          name="errors"
          checked={Boolean(typed.errors)}
          onChange={({ target }) => change({ errors: target.checked ? 'on' : undefined })}
        />
      </MoreOptions>
    </Form>
  );
}

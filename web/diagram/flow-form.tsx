import type { ReactNode } from 'react';
import { api } from '../api/client.js';
import { Checkbox, Input, MoreOptions, Select, TextArea } from '../ui/fields.js';
import { Form, type FormValues } from '../ui/form.js';
import { showDiagram } from './recent-runs.js';

async function draw(values: FormValues): Promise<void> {
  const file = values.text('file') ?? '';
  const symbol = values.text('symbol') ?? '';
  const title = values.text('feat_id') ?? symbol;
  const { id } = await api.post('/v1/flows', {
    body: {
      feat_id: title,
      entry_point: { file, symbol },
      files: [...new Set([file, ...(values.list('files', /\n/) ?? [])])],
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

export function FlowForm(): ReactNode {
  return (
    <Form submit="Draw" onSubmit={draw}>
      <p className="muted">A sequence diagram of the calls in Python, TypeScript or JavaScript.</p>
      <Input label="Source folder" name="src_root" hint="The files below are relative to it." />
      <Input label="Entry file" name="file" required placeholder="checkout.py" />
      <Input label="Entry function" name="symbol" required placeholder="Checkout.pay" />
      <TextArea
        label="Other files"
        name="files"
        hint="One on each line. Only calls among the files are drawn."
      />
      <MoreOptions>
        <Input label="Feature id" name="feat_id" hint="Starts the caption." />
        <Input label="Project folder" name="project_root" hint="Where pharaoh.toml is." />
        <Input label="Depth" name="max_depth" type="number" min={1} max={20} placeholder="5" />
        <Select
          label="Language of the diagram"
          name="renderer"
          options={[
            ['mermaid', 'Mermaid'],
            ['plantuml', 'PlantUML (source only)'],
          ]}
        />
        <Checkbox label="Also draw the error handling" name="errors" />
      </MoreOptions>
    </Form>
  );
}

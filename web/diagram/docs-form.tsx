import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api } from '../api/client.js';
import { queries } from '../api/queries.js';
import { useSession } from '../session/session.js';
import { Checkbox, Input, MoreOptions } from '../ui/fields.js';
import { Form, type FormValues } from '../ui/form.js';
import { fileName } from '../words.js';
import { showDiagram } from './recent-runs.js';

async function generate(values: FormValues): Promise<void> {
  const prd = values.text('prd');
  const { id } = await api.post('/v1/workflow-docs', {
    body: {
      prd,
      project_root: values.text('project_root'),
      method: values.flag('rules') ? 'rules' : undefined,
      force: values.flag('force'),
    },
  });
  showDiagram('workflow-docs', prd ? fileName(prd) : 'Workflow docs', id);
}

export function DocsForm(): ReactNode {
  const folder = [useSession().docs_dir, 'prd'].filter(Boolean).join('/');
  const prds = useQuery(queries.files(folder)).data?.map(({ path }) => path);
  // Consent to replace someone's edits is for one PRD, and for one run.
  const [force, setForce] = useState(false);
  const send = (values: FormValues): Promise<void> => generate(values).then(() => setForce(false));
  return (
    <Form submit="Generate" onSubmit={send}>
      <p className="muted">A document and its diagrams, from the flows and stories of a PRD.</p>
      <Input
        label="PRD"
        name="prd"
        suggestions={prds}
        onChange={() => setForce(false)}
        hint="Its path. By default, the latest in product-docs/prd."
      />
      <MoreOptions>
        <Input
          label="Project folder"
          name="project_root"
          hint="Where product-docs is."
          onChange={() => setForce(false)}
        />
        <Checkbox label="Use no model" name="rules" />
        <Checkbox
          label="Replace edits made by hand, and keep a copy"
          name="force"
          checked={force}
          onChange={({ target }) => setForce(target.checked)}
          data-forget
        />
      </MoreOptions>
    </Form>
  );
}

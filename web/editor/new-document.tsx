import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useSearchParams } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import { kindNoun } from '../../domain/document/kind-noun.js';
import { api } from '../api/client.js';
import { queries } from '../api/queries.js';
import { kindOptions } from '../decision/looks.js';
import { pageOf } from '../links.js';
import { useSession } from '../session/session.js';
import { Input, Select } from '../ui/fields.js';
import { FormDialog } from '../ui/form-dialog.js';
import type { FormValues } from '../ui/form.js';
import { Notice, Warnings } from '../ui/notice.js';
import { ExternalLink, LoadedPage, PageHeader } from '../ui/page.js';
import type { Version } from './use-edit.js';
import { Writing } from './writing.js';

/** `from` is a discussion, whose decisions and open questions the draft carries over. */
export function NewDocument({ from, title }: { from?: string; title?: string }): ReactNode {
  const { kinds } = useSession();

  async function start(values: FormValues): Promise<void> {
    const [kind = '', named = ''] = [values.text('kind'), values.text('title')];
    navigate(`/new?${new URLSearchParams({ kind, title: named, ...(from && { from }) })}`);
  }

  return (
    <FormDialog
      label={from ? 'Draft a document' : 'New document'}
      submit="Start writing"
      icon="plus"
      onSubmit={start}
    >
      <Input label="Title" name="title" maxLength={200} defaultValue={title} required />
      <Select
        label="Kind"
        name="kind"
        options={kindOptions(kinds.map(({ name }) => name))}
        hint="The draft starts from the kind's template. Nothing is written until you save it."
      />
    </FormDialog>
  );
}

function Drafting({
  kind,
  title,
  from,
}: {
  kind: string;
  title: string;
  from?: string;
}): ReactNode {
  const query = useQuery(queries.draft(kind, title, from));
  const heading = `New ${kindNoun(kind)}: ${title}`;

  async function save({ text }: Version): Promise<string> {
    const { path } = await api.post('/v1/documents', { body: { kind, title, text, from } });
    return pageOf.decision(path);
  }

  return (
    <LoadedPage noun="kind of document" query={query}>
      {({ path, text, warnings, pull_request_url }) => (
        <>
          <PageHeader title={heading} parent={{ href: '/', label: 'Home' }} name={path} />
          <Warnings warnings={warnings} />
          {pull_request_url && (
            <Notice tone="neutral">
              This kind is proposed in a pull request, so Plenum cannot save it. Write it here, and
              copy the text into{' '}
              <ExternalLink href={pull_request_url}>a new file on the forge</ExternalLink>.
            </Notice>
          )}
          <Writing
            title={heading}
            page="/"
            submit="Save the draft"
            {...{ path, save }}
            current={{ text, revision: '' }}
          />
        </>
      )}
    </LoadedPage>
  );
}

export function NewDocumentPage(): ReactNode {
  const { kind, title, from } = Object.fromEntries(useSearchParams()[0]);
  if (kind && title) return <Drafting {...{ kind, title, from }} />;
  return <PageHeader title="Write a document" actions={<NewDocument />} />;
}

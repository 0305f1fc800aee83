import { useQuery } from '@tanstack/react-query';
import { useMemo, useState, type ReactNode } from 'react';
import type { ItemType, Priority } from '../../domain/round/vocabulary.js';
import { queries } from '../api/queries.js';
import { sectionHeadings } from '../content/parse-markdown.js';
import { Select, TextArea } from '../ui/fields.js';
import { Caution, FormDialog } from '../ui/form-dialog.js';
import type { FormValues } from '../ui/form.js';
import { ITEM_TYPES } from './looks.js';
import { useRound } from './use-round.js';

const SECTION_LENGTH = 200;

function SectionField(): ReactNode {
  const { path, content_hash } = useRound().round.document;
  const text = useQuery({
    ...queries.file(path, content_hash),
    placeholderData: (last) => last,
  }).data;
  const headings = useMemo(() => sectionHeadings(text ?? ''), [text]);
  const [chosen, choose] = useState('');
  // A choice stays when its heading leaves the document, and the service then warns of it.
  const options = [...new Set([...headings, chosen])]
    .filter((heading) => heading && heading.length <= SECTION_LENGTH)
    .map((heading): [string, string] => [heading, heading]);
  return (
    <Select
      label="Section"
      name="section"
      options={[['', 'The whole document'], ...options]}
      value={chosen}
      onChange={({ target }) => choose(target.value)}
    />
  );
}

export function GiveFeedback(): ReactNode {
  const { round, act, isMe } = useRound();

  async function send(values: FormValues): Promise<Caution | undefined> {
    const { items, warnings } = await act('feedback', {
      type: values.choice<ItemType>('type'),
      text: values.text('text'),
      section: values.text('section'),
      priority: values.choice<Priority | undefined>('priority'),
    });
    const item = items.findLast(({ author }) => isMe(author));
    const warning = warnings.find((text) => item && text.startsWith(`${item.id} `));
    return warning === undefined ? undefined : new Caution(warning);
  }

  return (
    <FormDialog
      label="Give feedback"
      submit="Send"
      look={round.stage === 'feedback' ? 'button primary' : 'button'}
      icon="comment"
      done="Your feedback is recorded."
      onSubmit={send}
    >
      <TextArea
        label="Your feedback"
        name="text"
        rows={5}
        required
        hint={round.stage === 'feedback' ? 'Markdown works here.' : 'It will be marked as late.'}
      />
      {!round.pull_request && <SectionField />}
      <div className="field-row">
        <Select
          label="Type"
          name="type"
          options={Object.entries(ITEM_TYPES).map(([type, { label }]) => [type, label])}
          hint={
            round.stage === 'signoff' || round.pull_request
              ? "A stakeholder's concern holds the verdict until it is resolved."
              : 'An open concern holds up sign-off.'
          }
        />
        <Select
          label="Priority"
          name="priority"
          options={[
            ['', 'None'],
            ['high', 'High'],
            ['medium', 'Medium'],
            ['low', 'Low'],
          ]}
        />
      </div>
    </FormDialog>
  );
}

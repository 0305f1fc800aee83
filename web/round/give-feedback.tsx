import { useQuery } from '@tanstack/react-query';
import { useMemo, type ReactNode } from 'react';
import type { ItemType, Priority } from '../../domain/round/vocabulary.js';
import { queries } from '../api/queries.js';
import { sectionHeadings } from '../content/parse-markdown.js';
import { Select, TextArea } from '../ui/fields.js';
import { FormDialog } from '../ui/form-dialog.js';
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
  const options = headings
    .filter((heading) => heading.length <= SECTION_LENGTH)
    .map((heading): [string, string] => [heading, heading]);
  return (
    <Select label="Section" name="section" options={[['', 'The whole document'], ...options]} />
  );
}

export function GiveFeedback(): ReactNode {
  const { round, act } = useRound();

  function send(values: FormValues): Promise<void> {
    return act('feedback', {
      type: values.choice<ItemType>('type'),
      text: values.text('text'),
      section: values.text('section'),
      priority: values.choice<Priority | undefined>('priority'),
    });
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
      <SectionField />
      <div className="field-row">
        <Select
          label="Type"
          name="type"
          options={Object.entries(ITEM_TYPES).map(([type, { label }]) => [type, label])}
          hint="An open concern holds up sign-off."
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

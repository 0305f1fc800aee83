import { useState, type ReactNode } from 'react';
import type { Passage } from '../../domain/document/passage.js';
import type { ItemType, Priority } from '../../domain/round/vocabulary.js';
import { shorten } from '../../domain/words.js';
import { Checkbox, Select, TextArea } from '../ui/fields.js';
import { Caution, Dialog } from '../ui/form-dialog.js';
import type { FormValues } from '../ui/form.js';
import { Icon } from '../ui/icon.js';
import { ITEM_TYPES } from './looks.js';
import { PlaceFields } from './place-fields.js';
import { useRound } from './use-round.js';

/** A passage that the reader has selected. */
export interface Subject {
  passage: Passage;
  /** They asked to suggest new wording for it. */
  rewords: boolean;
}

/** Each passage has a draft of its own. Its name says what it is about, so that it can be taken up again. */
function draftName(subject: Subject): string {
  const quote = shorten(subject.passage.quote.replace(/\s+/g, ' '), 40);
  return `${subject.rewords ? 'New wording for' : 'Comment on'} “${quote}”\n${JSON.stringify(subject)}`;
}

export function subjectOfDraft(key: string): Subject | undefined {
  const last = key.split('\n').at(-1) ?? '';
  return last.startsWith('{"passage"') ? (JSON.parse(last) as Subject) : undefined;
}

function FeedbackFields({ subject: selected }: { subject?: Subject }): ReactNode {
  const { round } = useRound();
  const [sentence, setSentence] = useState('');
  const [isTicked, setTicked] = useState(false);
  const quote = selected?.passage.quote ?? sentence;
  const hasWording = (selected?.rewords || isTicked) && quote !== '';

  const wording = hasWording && (
    <TextArea
      key={quote}
      label="New wording"
      name="replacement"
      data-about={quote}
      defaultValue={quote.replace(/[^\S\n]*\n[^\S\n]*/g, ' ')}
      hint="Leave it empty to suggest deleting the passage."
    />
  );
  return (
    <>
      {selected?.rewords && wording}
      <TextArea
        label="Your feedback"
        name="text"
        required={!hasWording}
        hint={round.stage === 'feedback' ? 'Markdown works here.' : 'It will be marked as late.'}
      />
      {selected ? (
        <blockquote className="passage" dir="auto" tabIndex={0} aria-label="The passage">
          {quote}
        </blockquote>
      ) : (
        !round.pull_request && <PlaceFields sentence={sentence} onSentence={setSentence} />
      )}
      {quote && (
        <input
          type="hidden"
          name="passage"
          value={JSON.stringify(selected?.passage ?? { quote })}
        />
      )}
      {quote && !selected?.rewords && (
        <Checkbox
          label="Suggest new wording"
          checked={isTicked}
          onChange={({ target }) => setTicked(target.checked)}
        />
      )}
      {!selected?.rewords && wording}
      <div className="field-row">
        <Select
          label="Type"
          name="type"
          defaultValue={selected && !selected.rewords ? 'comment' : 'suggestion'}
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
    </>
  );
}

export function FeedbackDialog(props: { subject?: Subject; onClose(): void }): ReactNode {
  const { act, isMe } = useRound();

  async function send(values: FormValues): Promise<Caution | undefined> {
    const { items, warnings } = await act('feedback', {
      type: values.choice<ItemType>('type'),
      text: values.text('text'),
      section: values.text('section'),
      priority: values.choice<Priority | undefined>('priority'),
      ...(JSON.parse(values.text('passage') ?? '{}') as Partial<Passage>),
      replacement: values.flag('replacement') ? (values.text('replacement') ?? '') : undefined,
    });
    const item = items.findLast(({ author }) => isMe(author));
    const warning = warnings.find((text) => item && text.startsWith(`${item.id} `));
    return warning === undefined ? undefined : new Caution(warning);
  }

  return (
    <Dialog
      title="Give feedback"
      draft={props.subject ? draftName(props.subject) : 'Give feedback'}
      submit="Send"
      done="Your feedback is recorded."
      onSubmit={send}
      onClose={props.onClose}
    >
      <FeedbackFields subject={props.subject} />
    </Dialog>
  );
}

export function GiveFeedback(): ReactNode {
  const { stage } = useRound().round;
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button
        type="button"
        className={stage === 'feedback' ? 'button primary' : 'button'}
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      >
        <Icon name="comment" />
        Give feedback
      </button>
      {isOpen && <FeedbackDialog onClose={() => setOpen(false)} />}
    </>
  );
}

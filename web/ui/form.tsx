import { useMutation } from '@tanstack/react-query';
import {
  useEffect,
  useLayoutEffect,
  useMemo,
  useRef,
  type KeyboardEvent,
  type ReactNode,
  type SubmitEvent,
} from 'react';
import { showDraft, useDraftSlot } from './drafts.js';
import { FormMemory, FormMemoryContext, type KeptFields } from './form-memory.js';
import { Spinner } from './icon.js';
import { Notice } from './notice.js';
import { problemText } from './problem-text.js';

/** A form's fields, in the shapes that requests take. An empty field is undefined. */
export class FormValues {
  private readonly data: FormData;

  constructor(form: HTMLFormElement) {
    this.data = new FormData(form);
  }

  text(name: string): string | undefined {
    return String(this.data.get(name) ?? '').trim() || undefined;
  }

  /** The value of a select, whose options the caller knows. */
  choice<Option extends string | undefined>(name: string): Option {
    return this.text(name) as Option;
  }

  number(name: string): number | undefined {
    const text = this.text(name);
    return text === undefined ? undefined : Number(text);
  }

  list(name: string, separator = /[,\n]/): string[] | undefined {
    const parts = this.text(name)?.split(separator);
    return parts?.map((part) => part.trim()).filter(Boolean);
  }

  /** A name may hold spaces, as an alias such as "Pia Smith" does. An `@` starts a new one. */
  logins(name: string): string[] | undefined {
    return this.list(name, /[,;，、\n]|\s(?=@)/);
  }

  flag(name: string): boolean {
    return this.data.has(name);
  }

  /** The values of the ticked boxes that share this name. */
  ticked(name: string): string[] {
    return this.data.getAll(name).map(String);
  }
}

export interface FormProps {
  submit: string;
  /**
   * Tells its draft from the page's others, and by default is `submit`. People see only its first
   * line. Null keeps no draft.
   */
  draft?: string | null;
  /** A refusal is no longer shown once this changes. */
  subject?: string;
  danger?: boolean;
  onSubmit(values: FormValues): Promise<unknown>;
  onCancel?(): void;
  children?: ReactNode;
}

function submitByShortcut(event: KeyboardEvent<HTMLFormElement>): void {
  if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    event.currentTarget.requestSubmit();
  }
}

function useMemory(name: string | null): FormMemory {
  const [title = ''] = (name ?? '').split('\n');
  const found = useDraftSlot<KeptFields>(name ?? '');
  const slot = name === null ? undefined : found;
  useLayoutEffect(() => slot && showDraft(slot.key), [slot?.key]);
  return useMemo(() => new FormMemory(slot, title), [slot?.key]);
}

/** Sends once at a time. What was typed stays until the service has taken it, even past a reload. */
export function Form(props: FormProps): ReactNode {
  const { submit, draft = submit, subject, danger, onSubmit, onCancel, children } = props;
  const memory = useMemory(draft);
  const form = useRef<HTMLFormElement>(null);
  const { mutate, isPending, error, reset } = useMutation({
    async mutationFn(values: FormValues) {
      const taken = memory.sending();
      await onSubmit(values);
      taken();
    },
  });

  useEffect(() => {
    if (error) reset();
  }, [subject]);

  function send(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    if (!isPending) mutate(new FormValues(event.currentTarget));
  }

  return (
    <form ref={form} className="stack" onSubmit={send} onKeyDown={submitByShortcut}>
      <FormMemoryContext value={memory}>{children}</FormMemoryContext>
      {error && <Notice tone="bad">{problemText(error, form.current)}</Notice>}
      <div className="buttons end">
        {onCancel && (
          <button type="button" className="button" onClick={onCancel}>
            Back
          </button>
        )}
        <button className={danger ? 'button danger' : 'button primary'} aria-disabled={isPending}>
          {isPending && <Spinner />}
          {submit}
        </button>
      </div>
    </form>
  );
}

import { useMutation } from '@tanstack/react-query';
import { useRef, type KeyboardEvent, type ReactNode, type SubmitEvent } from 'react';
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

  /** Logins hold no spaces, so spaces separate them too. */
  logins(name: string): string[] | undefined {
    return this.list(name, /[,;\s]/);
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

/** Sends once at a time. A refusal is shown above the button, and all that was typed stays. */
export function Form({ submit, danger, onSubmit, onCancel, children }: FormProps): ReactNode {
  const form = useRef<HTMLFormElement>(null);
  const { mutate, isPending, error } = useMutation({ mutationFn: onSubmit });

  function send(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    if (!isPending) mutate(new FormValues(event.currentTarget));
  }

  return (
    <form ref={form} className="stack" onSubmit={send} onKeyDown={submitByShortcut}>
      {children}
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

import { useId, useRef, useState, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { Form, type FormProps, type FormValues } from './form.js';
import { Icon, type IconName } from './icon.js';
import { Notice } from './notice.js';
import { announce } from './toast.js';

export interface FormDialogProps extends Omit<FormProps, 'onCancel' | 'submit'> {
  /** The text of the button that opens the dialog. */
  label: string;
  /** By default the label. It also names the button for screen readers. */
  title?: string;
  /** By default the label. */
  submit?: string;
  look?: 'button' | 'button primary' | 'button small' | 'link';
  icon?: IconName;
  /** Announced once it has worked. */
  done?: string;
}

/** What `onSubmit` gives when the act has worked, but the reader must not miss a warning. */
export class Caution {
  constructor(readonly text: string) {}
}

/** A button that opens a form. Closing the form keeps what was typed; sending it clears that. */
export function FormDialog(props: FormDialogProps): ReactNode {
  const { label, title = label, submit = label, look = 'button', icon, done, ...form } = props;
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const [hasForm, setHasForm] = useState(false);
  const [caution, setCaution] = useState<Caution>();

  function open(): void {
    // The browser moves the focus to the first field, which must be there by then.
    flushSync(() => {
      setHasForm(true);
      setCaution(undefined);
    });
    dialog.current?.showModal();
  }

  function close(): void {
    dialog.current?.close();
  }

  async function send(values: FormValues): Promise<void> {
    const result = await form.onSubmit(values);
    if (result instanceof Caution) return setCaution(result);
    close();
    setHasForm(false);
    if (done) announce(done);
  }

  return (
    <>
      <button
        type="button"
        className={look}
        aria-haspopup="dialog"
        aria-label={title.startsWith(label) ? title : undefined}
        onClick={open}
      >
        {icon && <Icon name={icon} />}
        {label}
      </button>
      <dialog ref={dialog} aria-labelledby={titleId}>
        {hasForm && (
          <>
            <h2 id={titleId}>{title}</h2>
            {caution ? (
              <div className="stack">
                <div role="alert">
                  <Notice tone="warn">{caution.text}</Notice>
                </div>
                <div className="buttons end">
                  <button type="button" className="button primary" autoFocus onClick={close}>
                    Close
                  </button>
                </div>
              </div>
            ) : (
              <Form {...form} submit={submit} onSubmit={send} onCancel={close} />
            )}
          </>
        )}
      </dialog>
    </>
  );
}

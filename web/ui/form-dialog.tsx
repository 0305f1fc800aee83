import { useId, useRef, useState, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { Form, type FormProps, type FormValues } from './form.js';
import { Icon, type IconName } from './icon.js';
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

/** A button that opens a form. Closing the form keeps what was typed; sending it clears that. */
export function FormDialog(props: FormDialogProps): ReactNode {
  const { label, title = label, submit = label, look = 'button', icon, done, ...form } = props;
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const [hasForm, setHasForm] = useState(false);

  function open(): void {
    // The browser moves the focus to the first field, which must be there by then.
    flushSync(() => setHasForm(true));
    dialog.current?.showModal();
  }

  async function send(values: FormValues): Promise<void> {
    await form.onSubmit(values);
    dialog.current?.close();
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
            <Form
              {...form}
              submit={submit}
              onSubmit={send}
              onCancel={() => dialog.current?.close()}
            />
          </>
        )}
      </dialog>
    </>
  );
}

import { useId, useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { Form, type FormProps, type FormValues } from './form.js';
import { Icon, type IconName } from './icon.js';
import { Notice } from './notice.js';
import { announce } from './toast.js';

interface DialogProps extends Omit<FormProps, 'onCancel'> {
  title: string;
  /** Announced once it has worked. */
  done?: string;
  onClose(): void;
}

export interface FormDialogProps extends Omit<DialogProps, 'onClose' | 'submit' | 'title'> {
  /** The text of the button that opens the dialog. */
  label: string;
  /** By default the label. It also names the button for screen readers. */
  title?: string;
  /** By default the label. */
  submit?: string;
  look?: 'button' | 'button primary' | 'button small' | 'link';
  icon?: IconName;
}

/** What `onSubmit` gives when the act has worked, but the reader must not miss a warning. */
export class Caution {
  constructor(readonly text: string) {}
}

/** A form above the page. Closing it keeps what was typed; sending it clears that. */
export function Dialog({ title, done, onClose, ...form }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const [caution, setCaution] = useState<Caution>();

  useLayoutEffect(() => dialog.current?.showModal(), []);

  // The browser's own close event comes late, and by then a key may have opened it again.
  function close(): void {
    dialog.current?.close();
    onClose();
  }

  async function send(values: FormValues): Promise<void> {
    const result = await form.onSubmit(values);
    if (result instanceof Caution) return setCaution(result);
    close();
    if (done) announce(done);
  }

  // Apart from its button, which may be moved or be within a document's styles.
  return createPortal(
    <dialog ref={dialog} aria-labelledby={titleId} onCancel={close}>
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
        <Form draft={title} {...form} onSubmit={send} onCancel={close} />
      )}
    </dialog>,
    document.body,
  );
}

/** A button that opens a form. */
export function FormDialog(props: FormDialogProps): ReactNode {
  const { label, title = label, submit = label, look = 'button', icon, ...form } = props;
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button
        type="button"
        className={look}
        aria-haspopup="dialog"
        aria-label={title.startsWith(label) ? title : undefined}
        onClick={() => setOpen(true)}
      >
        {icon && <Icon name={icon} />}
        {label}
      </button>
      {isOpen && <Dialog {...form} title={title} submit={submit} onClose={() => setOpen(false)} />}
    </>
  );
}

import { lazy, Suspense, useEffect, useState, type ReactNode, type UIEvent } from 'react';
import { navigate } from 'wouter/use-browser-location';
import type { Passage } from '../../domain/document/passage.js';
import { Diff } from '../content/diff.js';
import { Document } from '../content/markdown.js';
import { Input } from '../ui/fields.js';
import { Form } from '../ui/form.js';
import { Loading } from '../ui/loaded.js';
import { Tabs } from '../ui/tabs.js';
import { announce } from '../ui/toast.js';
import { Clash } from './clash.js';
import { mergeEdits } from './merge.js';
import { useEdit, type Version } from './use-edit.js';

const PAUSE_MS = 300;

const CodeEditor = lazy(() => import('./code-editor.js'));

interface WritingProps {
  /** Names the edit while it is unsaved. */
  title: string;
  /** The file, for the preview's links and images. */
  path: string;
  /** The page that the writer came from, and goes back to. */
  page: string;
  /** What the service has now. It may change while someone writes. */
  current: Version;
  submit?: string;
  startAt?: Passage;

  /** Saves the text, and gives the page to go on to if that is not `page`. */
  save(version: Version): Promise<string | void>;
  /** What the writer should know before saving. */
  children?: ReactNode;
}

/** The text as it was at the last pause, since a long document takes a while to render. */
function useSettled(text: string): string {
  const [settled, settle] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => settle(text), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}

/** Keeps the preview about as far down as the editor. */
function scrollAlong({ target, currentTarget }: UIEvent<HTMLElement>): void {
  const [editor, preview] = [
    target as Element,
    currentTarget.querySelector('.preview:has(.document)'),
  ];
  if (!preview || !editor.matches('.cm-scroller')) return;
  const room = ({ scrollHeight, clientHeight }: Element): number => scrollHeight - clientHeight;
  preview.scrollTop = (editor.scrollTop / room(editor)) * room(preview);
}

/** The editor, with its preview. */
export function Writing(props: WritingProps): ReactNode {
  const { title, path, page, submit = 'Save', startAt, save, children } = props;
  // The editor has one kind of line end, and the service gives a file its own back.
  const current = { ...props.current, text: props.current.text.replace(/\r\n?/g, '\n') };
  const edit = useEdit(current, title, page);
  const { base, mine } = edit;
  const [isSaving, setSaving] = useState(false);
  const clashes = edit.clashes && !isSaving;
  const shown = useSettled(mine.text);

  async function send(): Promise<void> {
    if (clashes) throw new Error('Merge the other edit first. It is shown above the editor.');
    setSaving(true);
    // What has changed under the same revision, such as the Status, is taken in without a word.
    const parts = mergeEdits(mine.text, base.text, current.text);
    const text = parts.every((part) => typeof part === 'string') ? parts.join('') : mine.text;
    const next = await save({ ...mine, text, revision: current.revision }).finally(() =>
      setSaving(false),
    );
    edit.end();
    navigate(next ?? page);
    announce('It is saved.');
  }

  const sheet = (content: ReactNode): ReactNode => (
    <div className="card sheet preview" role="region" aria-label="The result" tabIndex={0}>
      {content}
    </div>
  );
  return (
    <>
      {clashes && <Clash base={base} mine={mine} theirs={current} onMerge={edit.merge} />}
      <Form
        submit={submit}
        draft={null}
        subject={base.revision}
        onSubmit={send}
        onCancel={() => navigate(page)}
      >
        {children}
        {mine.fields && (
          <div className="field-row">
            {Object.entries(mine.fields).map(([label, value]) => (
              <Input
                key={label}
                label={label}
                name={label.toLowerCase()}
                value={value}
                readOnly={isSaving}
                required={current.fields?.[label] !== ''}
                onChange={({ target }) =>
                  edit.change({ fields: { ...mine.fields, [label]: target.value } })
                }
              />
            ))}
          </div>
        )}
        <div className="halves writing" onScrollCapture={scrollAlong}>
          <Suspense fallback={<Loading />}>
            <CodeEditor
              label="Text"
              text={mine.text}
              isLocked={isSaving}
              startAt={startAt}
              onChange={(text) => edit.change({ text })}
            />
          </Suspense>
          <Tabs
            label="The result"
            tabs={[
              {
                name: 'preview',
                label: 'Preview',
                panel: sheet(<Document text={shown} path={path} />),
              },
              {
                name: 'changes',
                label: 'Your changes',
                panel: sheet(<Diff before={base.text} after={shown} />),
              },
            ]}
          />
        </div>
      </Form>
    </>
  );
}

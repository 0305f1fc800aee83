import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { markdownKeymap, markdownLanguage } from '@codemirror/lang-markdown';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { openSearchPanel, search, searchKeymap } from '@codemirror/search';
import { EditorSelection, EditorState } from '@codemirror/state';
import { EditorView, keymap } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { useEffect, useEffectEvent, useRef, type ReactNode } from 'react';
import { type Passage, Passages } from '../../domain/document/passage.js';

type Command = (view: EditorView) => boolean;

const LOOK = HighlightStyle.define([
  { tag: [tags.heading, tags.strong], fontWeight: '650' },
  { tag: tags.emphasis, fontStyle: 'italic' },
  { tag: [tags.link, tags.url], color: 'var(--accent)' },
  { tag: [tags.processingInstruction, tags.quote, tags.contentSeparator], color: 'var(--muted)' },
]);

function wrapIn(before: string, after = before): Command {
  return (view) => {
    view.dispatch(
      view.state.changeByRange(({ from, to }) => ({
        changes: [
          { from, insert: before },
          { from: to, insert: after },
        ],
        range: EditorSelection.range(from + before.length, to + before.length),
      })),
    );
    return true;
  };
}

function startLinesWith(mark: string): Command {
  return (view) => {
    const { doc, selection } = view.state;
    const [first, last] = [doc.lineAt(selection.main.from), doc.lineAt(selection.main.to)];
    const changes = view.state.changes(
      Array.from({ length: last.number - first.number + 1 }, (_, index) => ({
        from: doc.line(first.number + index).from,
        insert: mark,
      })),
    );
    view.dispatch({ changes, selection: selection.map(changes, 1) });
    return true;
  };
}

const TOOLS: { label: string; run: Command; key?: string }[] = [
  { label: 'Heading', run: startLinesWith('## ') },
  { label: 'Bold', run: wrapIn('**'), key: 'Mod-b' },
  { label: 'Italic', run: wrapIn('_'), key: 'Mod-i' },
  { label: 'List', run: startLinesWith('- ') },
  { label: 'Link', run: wrapIn('[', '](https://)') },
  { label: 'Find', run: openSearchPanel },
];

interface CodeEditorProps {
  label: string;
  text: string;
  /** While a save is under way, which would not hold what is typed. */
  isLocked: boolean;
  /** It is selected at first, if it is there. */
  startAt?: Passage;
  onChange(text: string): void;
}

/** Tab is left to the browser, so that the keyboard can leave, and Ctrl+Enter to the form. */
export default function CodeEditor({
  label,
  text,
  isLocked,
  startAt,
  onChange,
}: CodeEditorProps): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(undefined);
  const mayChange = useEffectEvent(() => !isLocked);
  const tell = useEffectEvent((typed: string) => typed !== text && onChange(typed));

  useEffect(() => {
    const view = new EditorView({
      parent: host.current as HTMLElement,
      doc: text,
      extensions: [
        history(),
        search({ top: true }),
        EditorState.changeFilter.of(mayChange),
        markdownLanguage,
        syntaxHighlighting(LOOK),
        keymap.of([
          { key: 'Mod-Enter', run: () => true },
          ...TOOLS,
          ...searchKeymap,
          ...markdownKeymap,
          ...defaultKeymap,
          ...historyKeymap,
        ]),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ 'aria-label': label, spellcheck: 'true', tabindex: '0' }),
        EditorView.updateListener.of(
          ({ docChanged, state }) => docChanged && tell(String(state.doc)),
        ),
      ],
    });
    const [place] = startAt ? new Passages(text).find(startAt) : [];
    if (place) {
      const selection = EditorSelection.range(place.start, place.end);
      view.dispatch({ selection, effects: EditorView.scrollIntoView(selection, { y: 'center' }) });
      view.focus();
    }
    editor.current = view;
    return () => view.destroy();
  }, [label]);

  useEffect(() => {
    const view = editor.current;
    if (!view || String(view.state.doc) === text) return;
    const anchor = Math.min(view.state.selection.main.anchor, text.length);
    view.dispatch({
      changes: { from: 0, to: view.state.doc.length, insert: text },
      selection: { anchor },
      filter: false,
    });
  }, [text]);

  function use(run: Command): void {
    editor.current?.focus();
    if (editor.current) run(editor.current);
  }

  return (
    <div className="editor">
      <div className="editor-tools" role="group" aria-label="Tools">
        {TOOLS.map(({ label: name, run }) => (
          <button key={name} type="button" className="link" onClick={() => use(run)}>
            {name}
          </button>
        ))}
      </div>
      <div ref={host} />
    </div>
  );
}

import { useQuery } from '@tanstack/react-query';
import { memo, useCallback, useEffect, useMemo, useState, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { imageType } from '../../domain/images.js';
import { queries } from '../api/queries.js';
import { Loaded } from '../ui/loaded.js';
import { Diagram } from './diagram.js';
import { render, type Rendering } from './render.js';
import { anchorId } from './targets.js';

interface MarkdownProps {
  text: string;
  /** The file that the text is from, for its relative links. */
  path?: string;
}

function Rendered({ rendering: { root, diagrams } }: { rendering: Rendering }): ReactNode {
  const show = useCallback((host: HTMLElement | null) => host?.replaceChildren(root), [root]);
  return (
    <>
      <div ref={show} />
      {diagrams.map(({ host, source }, index) =>
        createPortal(<Diagram source={source} />, host, index),
      )}
    </>
  );
}

/** A comment, or another short text. */
export const Markdown = memo(function Markdown({ text, path = '' }: MarkdownProps): ReactNode {
  return <Rendered rendering={useMemo(() => render(text, path), [text, path])} />;
});

export function Source({ label, text }: { label: string; text: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details className="source" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{label}</summary>
      {isOpen && <pre tabIndex={0}>{text}</pre>}
    </details>
  );
}

export function RenderedDocument({ rendering }: { rendering: Rendering }): ReactNode {
  // The browser looked for the address's anchor before the text was there.
  useEffect(() => {
    if (location.hash) document.getElementById(anchorId(location.hash.slice(1)))?.scrollIntoView();
  }, []);
  return (
    <div className="document">
      {rendering.frontMatter && <Source label="Front matter" text={rendering.frontMatter} />}
      <Rendered rendering={rendering} />
    </div>
  );
}

export const Document = memo(function Document({ text, path = '' }: MarkdownProps): ReactNode {
  return <RenderedDocument rendering={useMemo(() => render(text, path, true), [text, path])} />;
});

export function FileText({ path, text }: Required<MarkdownProps>): ReactNode {
  if (/\.mmd$/i.test(path)) return <Diagram source={text} name={path} />;
  if (!/\.(md|markdown)$/i.test(path)) return <pre tabIndex={0}>{text}</pre>;
  return <Document text={text} path={path} />;
}

/** A document, a diagram or an image from the workspace. */
export function WorkspaceFile({ path, revision }: { path: string; revision?: string }): ReactNode {
  const isImage = imageType(path) !== undefined;
  const file = useQuery({ ...queries.file(path, revision), enabled: !isImage });
  if (isImage) return <Document text={`<img src="/${encodeURIComponent(path)}">`} />;
  return <Loaded query={file}>{(text) => <FileText path={path} text={text} />}</Loaded>;
}

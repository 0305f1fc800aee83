import { useQuery } from '@tanstack/react-query';
import { memo, type ReactNode } from 'react';
import { splitFrontMatter } from '../../domain/markdown/front-matter.js';
import { queries } from '../api/queries.js';
import { Loaded } from '../ui/loaded.js';
import { Diagram } from './diagram.js';
import { renderParts } from './parse-markdown.js';

interface MarkdownProps {
  text: string;
  /** The file that the text is from, for its relative links. */
  path?: string;
}

export const Markdown = memo(function Markdown({ text, path = '' }: MarkdownProps): ReactNode {
  return renderParts(text, path).map((part, index) => {
    if ('diagram' in part) return <Diagram key={index} source={part.diagram} />;
    const html = { __html: part.html };
    return <div key={index} className="prose" dir="auto" dangerouslySetInnerHTML={html} />;
  });
});

export function Source({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <details>
      <summary>{label}</summary>
      <pre tabIndex={0}>{text}</pre>
    </details>
  );
}

function FileText({ path, text }: Required<MarkdownProps>): ReactNode {
  if (/\.mmd$/i.test(path)) return <Diagram source={text} name={path} />;
  if (!/\.(md|markdown)$/i.test(path)) return <pre tabIndex={0}>{text}</pre>;
  const { yaml, body } = splitFrontMatter(text);
  return (
    <div className="document">
      {yaml && <Source label="Front matter" text={yaml.trimEnd()} />}
      <Markdown text={body} path={path} />
    </div>
  );
}

/** A document or a diagram from the workspace. */
export function WorkspaceFile({ path, revision }: { path: string; revision?: string }): ReactNode {
  const file = useQuery(queries.file(path, revision));
  return <Loaded query={file}>{(text) => <FileText path={path} text={text} />}</Loaded>;
}

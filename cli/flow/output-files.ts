import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, extname } from 'node:path';
import { renderMermaidSvg } from '../../adapters/diagram/mermaid.js';
import type { Renderer } from '../../domain/diagram/sequence.js';
import { forbidden, hasCode, messageOf } from '../../domain/errors.js';
import { flowAsMarkdown, flowAsRst } from '../../domain/flow/documents.js';
import type { FlowDiagram } from '../../domain/flow/result.js';
import { decodeText, encodeText, withLineEnds, type DecodedText } from '../../domain/text.js';
import { isFlowMarkdown, isFlowRst, isFlowSource, isFlowSvg, losesFrames } from './own-output.js';

export interface OutputFile {
  path: string;
  text: string;
}

export interface OutputFormat {
  /** The only renderer that the format can hold. */
  renderer?: Renderer;
  /** Further scenarios go to files of their own. */
  hasSiblings?: boolean;
  files(out: string, diagrams: FlowDiagram[]): Promise<OutputFile[]>;
  /** Whether a text, with LF line ends, has the form of what `files` gives. */
  isOwn(text: string): boolean;
}

function allInOne(
  render: (diagrams: FlowDiagram[]) => string,
  isOwn: OutputFormat['isOwn'],
): OutputFormat {
  return { isOwn, files: async (path, diagrams) => [{ path, text: render(diagrams) }] };
}

export function scenarioSlug(scenario: string): string {
  return scenario.replace(/[^\p{L}\p{N}_-]+/gu, '-');
}

/** Such a file holds one diagram, so further scenarios go to `name.<scenario>.ext` beside it. */
function oneEach(
  renderer: Renderer,
  isOwn: OutputFormat['isOwn'],
  render = async (source: string): Promise<string> => source,
): OutputFormat {
  async function files(out: string, diagrams: FlowDiagram[]): Promise<OutputFile[]> {
    const extension = extname(out);
    const written: OutputFile[] = [];
    for (const [index, { scenario, source }] of diagrams.entries()) {
      const stem = `${out.slice(0, -extension.length)}.${scenarioSlug(scenario)}`;
      const isTaken = written.some(
        ({ path }) => path.toLowerCase() === (stem + extension).toLowerCase(),
      );
      const sibling = (isTaken ? `${stem}-${index + 1}` : stem) + extension;
      written.push({ path: index === 0 ? out : sibling, text: `${await render(source)}\n` });
    }
    return written;
  }
  return { renderer, hasSiblings: true, files, isOwn };
}

export const OUTPUT_FORMATS: Record<string, OutputFormat> = {
  '.rst': allInOne(flowAsRst, isFlowRst),
  '.md': allInOne(flowAsMarkdown, isFlowMarkdown),
  '.mmd': oneEach('mermaid', isFlowSource),
  '.puml': oneEach('plantuml', isFlowSource),
  '.svg': oneEach('mermaid', isFlowSvg, renderMermaidSvg),
};

/** Undefined if the file is missing, or is not text that this command could have written. */
async function readCurrent(path: string): Promise<DecodedText | undefined> {
  try {
    return decodeText(await readFile(path), path);
  } catch (error) {
    if (hasCode(error, 'ENOENT') || hasCode(error, 'unsupported_encoding')) return undefined;
    throw error;
  }
}

/** With `next`, the text that is to replace it, a frame that would be lost counts as a person's. */
export async function isOwnOutput(
  path: string,
  format: OutputFormat,
  next?: string,
): Promise<boolean> {
  const current = await readCurrent(path);
  if (!current) return false;
  const text = withLineEnds(current.text, '\n');
  return format.isOwn(text) && (next === undefined || !losesFrames(text, next));
}

/** Line ends, a BOM and the last line end do not count, since checkouts and editors change them. */
export async function isUpToDate({ path, text }: OutputFile): Promise<boolean> {
  const current = await readCurrent(path);
  return current !== undefined && withLineEnds(current.text, '\n').trimEnd() === text.trimEnd();
}

export async function writeOutput(file: OutputFile): Promise<void> {
  try {
    if (await isUpToDate(file)) return;
    const format = (await readCurrent(file.path))?.format;
    await mkdir(dirname(file.path), { recursive: true });
    await writeFile(file.path, encodeText(withLineEnds(file.text, format?.eol ?? '\n'), format));
  } catch (error) {
    throw forbidden('write_refused', `Cannot write ${file.path}: ${messageOf(error)}`);
  }
}

import { descendants, type Block } from '../prd/outline.js';
import type { Cited, Doubt, Drawing } from '../process.js';

/** A step as the PRD has it. */
export interface Written extends Cited {
  number: number;
  /** A When after a Then, which may go on from it or be another case. */
  mayRestart?: boolean;
  details: (Cited & { under?: string[] })[];
}

/** Something that the PRD itself puts in order. */
export interface Found {
  /** The block that it stands under, which gives its name and its other parts. */
  home: Block;
  /** The line that it is cut out of. */
  block?: Block;
  /** A name on its own line, as in "Sign-up: form → e-mail → done". */
  name?: string | undefined;
  steps: Written[];
  drawing?: Drawing;
  doubt?: Doubt | undefined;
  /** The sentences before and after a story's events. */
  background?: string[];
  /** A chain that is no flow by name, or only a part of one. The parts beside it are not its own. */
  isExcerpt?: boolean;
  /** Its line has other words too, so the line is still listed if it is a requirement. */
  saysMore?: boolean;
  /** For Given/When/Then. */
  given?: Cited[];
}

export function textsUnder(block: Block): string[] {
  return descendants(block).flatMap(({ kind, text }) => (kind === 'code' ? [] : text));
}

export function detailsOf({ children }: Block): Written['details'] {
  const prose = children.filter(({ kind }) => kind !== 'code');
  return prose.map((child) => ({ text: child.text, line: child.line, under: textsUnder(child) }));
}

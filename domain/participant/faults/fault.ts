import type { Page, Quote } from './page.js';

/** Something wrong with a document that can be shown. */
export interface Fault {
  topic: string;
  /** It names no line, so that it is known again after the text above it has changed. */
  question: string;
  blocking: boolean;
  places: Quote[];
}

/** What the repository shows about a document. */
export interface Surroundings {
  /** The document's own path. */
  path?: string | undefined;
  /** The template of the document's kind. */
  template?: { path: string; text: string } | undefined;
  /** The texts of the nearest numbered documents beside it, before and after its own number. */
  earlier?: string[];
  later?: string[];
  /** The number in its own file's name. */
  number?: number;
  /** The files that the document links to or names, by the link's target or by the name. */
  files: Map<string, LinkedFile>;
}

export interface LinkedFile {
  path: string;
  exists: boolean;
  /** Only for a Markdown file. */
  text?: string | undefined;
}

export type Check = (page: Page, surroundings: Surroundings) => Fault[];

export function openBranch(question: string, ...places: Quote[]): Fault {
  return { topic: 'Open branch', question, blocking: false, places };
}

/** One fault for the places of each section, so that one unfinished table is one finding. */
export function bySection<Place extends Quote>(
  places: Place[],
  faultIn: (where: string, places: Place[]) => Omit<Fault, 'places'>,
): Fault[] {
  const sections = new Map<string | undefined, Place[]>();
  for (const place of places) {
    const own = sections.get(place.section) ?? [];
    own.push(place);
    sections.set(place.section, own);
  }
  return [...sections].map(([section, own]) => ({
    ...faultIn(section ? `“${section}”` : 'the opening', own),
    places: own,
  }));
}

import { PlenumError } from '../errors.js';
import { folderOf, workspacePath } from '../paths.js';
import { NOTHING } from './handles.js';
import { documentStem, numberOfPath } from './kinds.js';
import type { Field } from './labels.js';

const LINK = String.raw`\[(?:\\.|[^\]\\])*\]\(<?((?:[^()<>\n]|\([^()\n]*\))+?)>?(?: "[^"]*")?\)`;
const ID = String.raw`(?:[A-Za-z]{2,5}[ #_-]{0,2}|#)?\d{1,8}(?![\w.-]*[\w/])`;
const FILE = String.raw`[^\s,;"'\x60*]+\.md\b|https?://[^\s,;"'>]+|[^\s,;"'\x60*]*/[\w./-]+|\d+-[\w-]+`;
/** One reference, with what joins it to the one before. */
const NEXT = new RegExp(
  String.raw`(?:[\s,;&*_\x60<]|and\s)*(?:${LINK}|\[?(${FILE}|${ID})\]?)`,
  'gy',
);
const PHRASES = {
  supersedes: /(?<!(?:partly|partially|part|not) )\b(?:super[sc]edes|replaces)[*_:]*\s/gi,
  superseded_by: /(?<!(?:partly|partially|part|not) )\b(?:super[sc]eded|replaced) by[*_:]*\s/gi,
};
const IN_PART = /^[\s(,]*(?:in part|partly|partially)/i;

export type Relation = keyof typeof PHRASES;

/** What a document names in its fields and beside its Status, as written, and what it only hints at. */
export function referencesIn(
  fields: Field[],
  relation: Relation,
): { references: string[]; unread: string[] } {
  const values = fields.flatMap(({ name, form, source, entries }) => {
    const texts = form === 'markdown' ? [source] : entries;
    if (name === relation) return texts;
    if (name !== 'status') return [];
    return texts.flatMap((text) =>
      Array.from(text.matchAll(PHRASES[relation]), (at) => text.slice(at.index + at[0].length)),
    );
  });
  const read = values
    .filter((value) => !NOTHING.test(value.trim()))
    .map((value) => ({ value: value.split('\n')[0] ?? '', found: referencesOpening(value) }));
  const unread = read.filter(({ found }) => found.length === 0).map(({ value }) => value.trim());
  return {
    references: [...new Set(read.flatMap(({ found }) => found))],
    unread: [...new Set(unread)],
  };
}

function referencesOpening(value: string): string[] {
  const [paragraph = ''] = value.split(/\n\s*\n/);
  return [...paragraph.matchAll(NEXT)]
    .filter((match) => !IN_PART.test(paragraph.slice(match.index + match[0].length)))
    .map(([, link, bare]) => (link ?? bare ?? '').trim());
}

/** The document that a link, a path, a folder or an id such as `ADR-4` names, if exactly one fits. */
export function resolveReference(
  reference: string,
  from: string,
  paths: ReadonlySet<string>,
): string | undefined {
  if (/^[a-z][a-z+.-]*:\/\//i.test(reference)) return undefined;
  const target = decoded(
    reference.replace(/(?<=.)[#?].*/, (end) => (/^#\d+$/.test(end) ? end : '')),
  );
  const places = [`${folderOf(from)}/${target}`.replace(/^\//, ''), target.replace(/^\//, '')];
  const exact = (target.startsWith('/') ? places.slice(1) : places)
    .flatMap(inWorkspace)
    .flatMap((place) => [place, `${place}.md`, `${place}/README.md`])
    .find((path) => paths.has(path));
  if (exact) return exact === from ? undefined : exact;

  const number = new RegExp(`^${ID}$`).test(target) ? Number(/\d+/.exec(target)?.[0]) : undefined;
  const top = (path: string): string => path.split('/')[0] ?? '';
  const fitting = [...paths].filter(
    (path) =>
      path !== from &&
      top(path) === top(from) &&
      (number === undefined ? documentStem(path) === target : numberOfPath(path) === number) &&
      isOfSeries(target, path, from),
  );
  const near = fitting.filter((path) => folderOf(path) === folderOf(from));
  const [only, second] = near.length > 0 ? near : fitting;
  return second === undefined ? only : undefined;
}

/** "RFC 12" in an ADR is not ADR 12. A bare number is one of the document's own series. */
function isOfSeries(id: string, path: string, from: string): boolean {
  const series = /^[a-z]+(?=[ #_-]*\d+$)/i.exec(id)?.[0].toLowerCase();
  const isSibling = folderOf(path) === folderOf(from);
  if (series === undefined)
    return isSibling || documentStem(path) !== path.split('/').at(-1)?.slice(0, -3);
  const isAdr = /adr|decision/i.test(path);
  return path.toLowerCase().includes(series) || (series === 'adr' ? isAdr : isSibling && !isAdr);
}

function decoded(link: string): string {
  try {
    return decodeURIComponent(link);
  } catch {
    return link;
  }
}

function inWorkspace(path: string): string[] {
  try {
    return [workspacePath(path)];
  } catch (error) {
    if (error instanceof PlenumError) return [];
    throw error;
  }
}

import type { Check, Fault, LinkedFile } from './fault.js';
import { quoteOf, readPage, sentencesIn, type Page, type Part } from './page.js';

const DECISION_NAME = /\b(ADR|RFC|KEP)[- ]?#?(\d{1,5})\b/g;
const UNDEFINED_LINK = /(?<![\w\]])\[[^[\]]{2,80}\]\[([^[\]\s][^[\]]{1,60})\]/;
const SUPERSEDED = /^\W*(?:superseded|superceded|deprecated|replaced|obsolete)/i;
const KNOWS_IT =
  /super[sc]ed|replac|deprecat|obsolet|previous|former|\bold\b|revers|revisit|amend|no longer|instead of/i;

function decoded(text: string): string {
  return text.replace(
    /(%[0-9a-f]{2})+/gi,
    (bytes) => new URLSearchParams(`a=${bytes}`).get('a') ?? bytes,
  );
}

/** The file that a link leads to. A target with no extension, or `.html`, may be a site's page. */
function fileOf(target: string): string | undefined {
  const path = decoded(target.replace(/[#?].*/, ''));
  const isLocal =
    !/^([a-z][a-z\d+.-]*:|\/\/|www\.)/i.test(path) &&
    (!path.startsWith('/') || path.endsWith('.md'));
  return isLocal && /\.(?!html?$|com$|org$|io$)[a-z]\w{0,4}$/i.test(path) ? path : undefined;
}

/** What to look up in the repository: the paths that are linked, and names such as "ADR-7". */
export function referencesOf({ parts }: Page): { paths: string[]; names: string[] } {
  const paths = parts.flatMap(({ links }) => links.flatMap(({ target }) => fileOf(target) ?? []));
  const names = parts.flatMap(({ prose }) => prose.match(DECISION_NAME) ?? []);
  return { paths: [...new Set(paths)], names: [...new Set(names)] };
}

/** Sites make anchors from headings in different ways, so only letters and digits are compared. */
function bare(anchor: string): string {
  return anchor.toLowerCase().replace(/^user-content-|[^\p{L}\p{N}]/gu, '');
}

function anchorsOf({ text, parts }: Page): Set<string> {
  const named = Array.from(
    text.matchAll(/\b(?:id|name)=["']?([^"'\s>]+)|\{#([^{}\s]+)\}/g),
    ([, id, own]) => id ?? own ?? '',
  );
  const headings = parts.filter(({ kind }) => kind === 'heading').map((heading) => heading.text);
  return new Set(['', 'top', ...named, ...headings].map(bare));
}

/** `#L10` is a line, and `#name-1` the second heading of that name. */
function hasAnchor(anchors: Set<string>, anchor: string): boolean {
  return (
    /^L\d/.test(anchor) ||
    [anchor, anchor.replace(/-\d+$/, '')].some((name) => anchors.has(bare(name)))
  );
}

export const brokenLinks: Check = (page, { files }) => {
  const own = anchorsOf(page);
  const pages = new Map(
    [...files].flatMap(([path, { text }]) =>
      text && page.text.includes(`${path}#`) ? [[path, anchorsOf(readPage(text))]] : [],
    ),
  );
  const faults = new Map<string, Fault>();
  const add = (question: string, part: Part, words: string): void => {
    const places = [...(faults.get(question)?.places ?? []), quoteOf(part, words)];
    faults.set(question, {
      topic: 'Broken link',
      question: `${question} Where should it lead?`,
      blocking: true,
      places,
    });
  };
  for (const part of page.parts) {
    for (const { target, text } of part.links) {
      const path = fileOf(target) ?? '';
      const anchor = decoded(target.split('#')[1] ?? '');
      const home = target.startsWith('#') ? own : pages.get(path);
      if (target === '') add(`The link “${text}” has no target.`, part, text);
      else if (files.get(path)?.exists === false) add(`There is no file ${path}.`, part, text);
      else if (home && !hasAnchor(home, anchor))
        add(`There is no heading for ${path}#${anchor}.`, part, text);
    }
    for (const name of part.prose.match(DECISION_NAME) ?? []) {
      if (files.get(name)?.exists === false)
        add(`There is no ${name} beside this document.`, part, name);
    }
    const [written, label] = UNDEFINED_LINK.exec(part.prose) ?? [];
    if (written && /\p{Ll}/u.test(written))
      add(`The link label [${label}] is not defined.`, part, written);
  }
  return [...faults.values()];
};

/** The words that give a document's status: in front matter, on a labelled line, or under a heading. */
function statusOf({ frontMatter = '', parts }: Page): string {
  const stated = [
    /^status:(.*)/im.exec(frontMatter)?.[1],
    ...parts.slice(0, 12).map(({ prose }) => /\bstatus ?[:|] ?(.*)/i.exec(prose)?.[1]),
    ...parts
      .filter(({ kind, section }) => kind !== 'heading' && /^status$/i.test(section ?? ''))
      .map(({ prose }) => prose),
  ].filter((text) => text !== undefined);
  // "Superseded by" may stand below an "Accepted" that nobody removed.
  return (stated.find((text) => SUPERSEDED.test(text)) ?? stated[0] ?? '').trim();
}

export const supersededDecisions: Check = (page, { files }) => {
  if (SUPERSEDED.test(statusOf(page))) return [];
  const statuses = [...files].map(([name, file]): [string, LinkedFile, string] => [
    name,
    file,
    statusOf(readPage(file.text ?? '')),
  ]);
  const faults = new Map<string, Fault>();
  for (const [name, { path }, status] of statuses.filter(([, , text]) => SUPERSEDED.test(text))) {
    const names = [...files].filter(([, file]) => file.path === path).map(([each]) => each);
    const mentions = page.parts.flatMap((part) => {
      const words =
        part.links.find(({ target }) => names.includes(fileOf(target) ?? ''))?.text ??
        part.prose.match(DECISION_NAME)?.find((each) => names.includes(each));
      return words === undefined ? [] : { part, words };
    });
    const isKnown = mentions.some(({ part, words }) =>
      KNOWS_IT.test(
        `${part.section} ${sentencesIn(part.text).find((each) => each.includes(words))}`,
      ),
    );
    if (isKnown || faults.has(path) || mentions.length === 0) continue;
    faults.set(path, {
      topic: 'Superseded decision',
      question: `This relies on ${name}, which no longer stands. Does it hold under the decision that does?`,
      blocking: true,
      places: [
        ...mentions.slice(0, 1).map(({ part, words }) => quoteOf(part, words)),
        { text: status, author: path },
      ],
    });
  }
  return [...faults.values()];
};

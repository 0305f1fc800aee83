import type { Page, Part } from './page.js';

/** After a possessive, as in "that team's ADR-3", the name is someone else's. */
const DECISION_NAME =
  /(?<!['’]s )\b(?:(?:ADR|RFC|KEP)(?:s |[-_ ])?|decision record |decision (?=0))#?\d{1,5}\b|\b0\d{2,3}\b(?<=\bADRs?[- ]\d{3,4}(?:, | and |\/)\d{3,4})/gi;
/** A file on a forge's site, which may be one of this repository's. */
const FORGE_FILE =
  /^https?:\/\/[^?#]{1,200}?\/(?:blob|tree|src\/branch)\/[^/]+\/([^?#]+\.md)(?:[?#]|$)/;
const NUMBERED_FILE = /(?<![\w-])(?:[a-z]+-)?\d{3,5}-[\w-]{1,100}\.md\b/gi;

/** A place where a document refers to another file. */
export interface Reference {
  /** A `link` is relative to the document, and an `address` gives a path from the root. */
  kind: 'link' | 'address' | 'name' | 'file';
  /** The path or the name, by which `Surroundings` has the file. */
  key: string;
  /** The words that stand for it in the text. */
  words: string;
}

/** The number that a file's name opens with, as in `adr-007-cache.md`. */
export function numberOf(path: string): number {
  return Number(/(?:^|\/)(?:[a-z]+[-_]?)?(\d+)[^/]*$/i.exec(path)?.[1]);
}

export function decoded(text: string): string {
  return text.replace(
    /(%[0-9a-f]{2})+/gi,
    (bytes) => new URLSearchParams(`a=${bytes}`).get('a') ?? bytes,
  );
}

/** The file that a link leads to. A target from the root, or with `.html`, may be a site's page, and one with a line number is for an editor. */
export function fileOf(target: string): string | undefined {
  const path = decoded(target.replace(/[#?].*/, ''));
  const isLocal =
    !/^([a-z][a-z\d+.-]*:|\/\/|www\.|[@{$])/i.test(path) &&
    (!path.startsWith('/') || path.endsWith('.md'));
  return isLocal && path !== '' && !/(?:\.(?:html?|com|org|io)|:\d+)$/i.test(path)
    ? path
    : undefined;
}

/** A site may serve a page under a name that has none, so such a link is less surely broken. */
export function hasExtension(path: string): boolean {
  return /\.[a-z]\w{0,4}$/i.test(path);
}

export function referencesIn({ links, prose, text }: Part): Reference[] {
  const linked = links.flatMap(({ target, text: words }): Reference[] => {
    const path = fileOf(target);
    if (path) return [{ kind: 'link', key: path, words }];
    return FORGE_FILE.test(target) ? [{ kind: 'address', key: target, words }] : [];
  });
  // The words of a link mean what it leads to, which may be another project's ADR.
  const unlinked = (kind: Reference['kind'], found: string[] | null): Reference[] =>
    [...new Set(found)]
      .filter((words) => !links.some((link) => link.text.includes(words)))
      .map((words) => {
        const key =
          kind === 'file'
            ? `file ${words}`
            : words.replace(/^(?:decision(?: record)? |ADRs |(?=\d))/i, 'ADR ');
        return { kind, key, words };
      });
  return [
    ...linked,
    ...unlinked('name', prose.match(DECISION_NAME)),
    ...unlinked('file', text.match(NUMBERED_FILE)),
  ];
}

export function referencesOf({ parts }: Page): Reference[] {
  return [...new Map(parts.flatMap(referencesIn).map((each) => [each.key, each])).values()];
}

export function pathInAddress(address: string): string {
  return decoded(FORGE_FILE.exec(address)?.[1] ?? '');
}

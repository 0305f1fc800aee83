import { NOTHING } from './handles.js';
import type { Field } from './labels.js';
import { ID, isOwnSeries } from './references.js';

/** Room for a list of links; what is longer is prose. */
const MAX_VALUE_LENGTH = 4000;

const LINK = String.raw`\[\]\(<?((?:[^()<>\n]|\([^()\n]*\))+?)>?(?: "[^"]*")?\)`;
const LINK_TEXT = /\[(?:\\.|[^\]\\]){0,500}\](?=\()/g;
const FILE = String.raw`(?=[\d./-]*[a-z])(?:[^\s,;"'\x60*]+\.md\b|https?://[^\s,;"'>]+|[^\s,;"'\x60*]*/[\w./-]+|\d+-[\w-]+)`;
/** One reference, with what joins it to the one before. */
const NEXT = new RegExp(
  String.raw`(?:[ ,;&*_\x60<]|and ){0,12}(?:${LINK}|\[?(${FILE}|${ID}(?![\w.-]*[\w/]))\]?)`,
  'giy',
);
const UNSAID = /<!--[^]*?(?:-->|$)|~~[^~]*~~/g;
const PHRASES = {
  supersedes: /(?<![a-z])(?:super[sc]edes|replaces)[*_:]*\s/gi,
  superseded_by: /(?<![a-z])(?:super[sc]eded|replaced) by[*_:]*\s/gi,
};
/** The words that may lead to the phrase if it is about this document, and all of the other. */
const LEADS = new Set(
  `this it adr rfc kep prd decision record document proposal one is was has been and but also now
  later since then hereby fully completely accepted approved status`.split(/\s+/),
);
const PART = /\bpart(?:ly|ial|ially)?\b/i;
const PART_AFTER = /^[\s(,*_—–-]*(?:in part|partly|partial|section|§|['’]s\b)/i;

export type Relation = keyof typeof PHRASES;

/** What a document names in its fields and beside its Status, as written, and what it only hints at. */
export function relationsIn(
  fields: Field[],
  relation: Relation,
  path = '',
): { references: string[]; unread: string[] } {
  const [references, unread] = [new Set<string>(), new Set<string>()];
  const read = (value: string): void => {
    const [line = ''] = value.trim().split('\n');
    if (NOTHING.test(line)) return;
    const named = referencesOpening(value, path);
    if (named.length === 0) unread.add(line);
    for (const { reference, isWhole } of named) if (isWhole) references.add(reference);
  };
  for (const { name, form, source, entries } of fields) {
    if (name === relation) entries.map(said).forEach(read);
    if (name !== 'status') continue;
    for (const text of (form === 'markdown' ? [source] : entries).map(said)) {
      for (const { 0: phrase, index } of text.matchAll(PHRASES[relation])) {
        const [clause = ''] = text
          .slice(Math.max(0, index - 200), index)
          .split(/[.,;(|\n—–]| - /)
          .slice(-1);
        const after = text.slice(index + phrase.length);
        // Plenum's own mark keeps the earlier Status, which may be a link, after a semicolon.
        const rest = relation === 'superseded_by' ? after.replace(/\); [^]*/, ')') : after;
        const words = clause.toLowerCase().match(/\p{L}+/gu) ?? [];
        if (words.every((word) => LEADS.has(word))) read(rest);
        else if (!PART.test(clause)) unread.add(`${clause}${phrase}${rest.split('\n')[0]}`.trim());
      }
    }
  }
  return { references: [...references], unread: [...unread] };
}

/** Without what is commented or struck out, and without links' titles, which may hold any word. */
function said(text: string): string {
  return text
    .slice(0, MAX_VALUE_LENGTH)
    .replace(UNSAID, '')
    .replace(LINK_TEXT, '[]')
    .replace(/\r\n?/g, '\n')
    .replace(/[^\S\n]+/g, ' ')
    .replace(/ ?\n ?(?=\p{Ll})/gu, ' ');
}

/** A line goes on in the next, or in the list below it. */
function referencesOpening(value: string, path: string): { reference: string; isWhole: boolean }[] {
  const text = value
    .replace(/(?:^|\n)\s*[-*+] /g, ', ')
    .replace(/\n(?! ?\n)/g, (end, at: number, all: string) => (all[at - 1] === '\n' ? end : ' '));
  const found = [];
  for (const { 0: whole, 1: link, 2: bare = '', index } of text.matchAll(NEXT)) {
    const rest = text.slice(index + whole.length);
    // "Replaces 3 cron jobs" and "Replaces Vue 2" name no document.
    const isAmount = /^[1-9]\d*$/.test(bare) && /^ (?!and )\p{L}/u.test(rest);
    if (isAmount || !isOwnSeries(bare, path)) break;
    found.push({ reference: (link ?? bare).trim(), isWhole: !PART_AFTER.test(rest) });
  }
  return found;
}

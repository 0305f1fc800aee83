import { PRODUCT, type Setting } from './convention.js';
import { HINT, NOTHING } from './handles.js';
import type { Field } from './labels.js';
import { ID, isOwnSeries } from './references.js';

/** Room for a list of links; what is longer is prose. */
const MAX_VALUE_LENGTH = 4000;

const LINK = String.raw`\[\]\(<?((?:[^()<>\n]|\([^()\n]*\))+?)>?(?: "[^"]*")?\)`;
const LINK_TEXT = /\[(?:\\.|[^\]\\]){0,500}\](?=\()/g;
const FILE = String.raw`(?=[\d./-]*[a-z])(?:[^\s,;"'\x60*]+\.md\b|https?://[^\s,;"'>]+|[^\s,;"'\x60*]*/[\w./-]+|\d+-[\w-]+|(?:[a-z]+-){2,4}0\d+\b)`;
/** One reference, with what joins it to the one before. */
const NEXT = new RegExp(
  String.raw`(?:[ ,;&*_\x60<]|and |(?<=. )\([^()]{1,200}\)){0,12}(?:${LINK}|\[?(${FILE}|${ID}(?![\w.-]*[\w/]))\]?)`,
  'giy',
);
const UNSAID = /<!--[^]*?(?:-->|$)|~~[^~]*~~/g;
const PHRASES = {
  supersedes: () => 'super[sc]edes|replaces',
  // A kind's words hold no marks, so they need no escaping.
  superseded_by: (own: string[]) => `(?:${['super[sc]eded|replaced', ...own].join('|')}) by`,
};
/** The words that may lead to the phrase if it is about this document, and all of the other. */
const LEADS = new Set(
  `this it adr rfc kep prd decision record document proposal one is was has been and but also now
  later since then hereby fully completely accepted approved status`.split(/\s+/),
);
const PART = /\b(?:partly|partial|partially|in part)\b/i;
/** What follows a reference, if that may be superseded only in some respect. */
const LIMITED = /^[ ,(]*(?:for|regarding|as to|sections?)\b|^ ?§|^['’]s\b|\b(?:only|except)\b/i;
const ANOTHER = /\[\]\(|\b(?:adr|rfc|kep)[ #_-]?\d/i;

export type Relation = keyof typeof PHRASES;

export interface Relations {
  /** As written. */
  references: string[];
  /** What only hints at a document. */
  unread: string[];
}

/** What a document names in its fields and beside its Status. */
export function relationsIn(fields: Field[], relation: Relation, setting: Setting): Relations {
  const { convention = PRODUCT, path = '' } = setting;
  const words = PHRASES[relation](convention.statuses.superseded ?? []);
  const phrase = new RegExp(String.raw`(?<!\p{L})(?:${words})[*_:]*\s`, 'giu');
  const found = fields.flatMap(({ name, form, source, entries }): Relations[] => {
    if (name === relation) return entries.map((entry) => listedIn(said(entry), path));
    const texts = name !== 'status' ? [] : form === 'markdown' ? [source] : entries;
    return texts.flatMap((text) => saidIn(said(text), phrase, path));
  });
  return {
    references: [...new Set(found.flatMap(({ references }) => references))],
    unread: [...new Set(found.flatMap(({ unread }) => unread))],
  };
}

function saidIn(text: string, phrase: RegExp, path: string): Relations[] {
  return [...text.matchAll(phrase)].flatMap(({ 0: words, index }) => {
    const sentence = /[^.;\n]*$/.exec(text.slice(Math.max(0, index - 200), index))?.[0] ?? '';
    if (PART.test(sentence)) return [];
    const clause = sentence.split(/[,(|—–]| - /).at(-1) ?? '';
    const after = text.slice(index + words.length);
    // Plenum's own mark keeps the earlier Status, which may be a link, after a semicolon.
    const rest = / by\W*$/i.test(words) ? after.replace(/\); [^]*/, ')') : after;
    const leads = clause.toLowerCase().match(/\p{L}+/gu) ?? [];
    if (leads.every((word) => LEADS.has(word))) return listedIn(rest, path);
    return { references: [], unread: [firstLine(clause + words + rest)] };
  });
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

/** The references that open a value. It goes on in the next line, or in the list below it. */
function listedIn(value: string, path: string): Relations {
  const line = firstLine(value);
  if (NOTHING.test(line.replace(/["“”]/g, '')) || (HINT.test(line) && !value.includes('[](')))
    return { references: [], unread: [] };
  const [paragraph = ''] = value.replace(/(?:^|\n)\s*[-*+] /g, ', ').split(/\n ?\n/);
  const text = paragraph.replaceAll('\n', ' ');
  const named: { reference: string; end: number }[] = [];
  for (const { 0: whole, 1: link, 2: bare = '', index } of text.matchAll(NEXT)) {
    const end = index + whole.length;
    // "Replaces 3 cron jobs" and "Replaces Vue 2" name no document.
    const isAmount = /^[1-9]\d*$/.test(bare) && /^ (?!and )\p{L}/u.test(text.slice(end));
    if (isAmount || !isOwnSeries(bare, path)) break;
    named.push({ reference: (link ?? bare).trim(), end });
  }
  let isClear = named.length > 0;
  const references = named.flatMap(({ reference, end }, at) => {
    const next = named[at + 1];
    const [remark = ''] = text.slice(end, next?.end).split(/\. |\b(?:super[sc]ed|amend)/i);
    const [own = ''] = next ? remark.split(/[,;] | and /) : [remark];
    if (PART.test(own)) return [];
    const isLimited = LIMITED.test(own) || /\.md#/i.test(reference);
    if (isLimited || (!next && ANOTHER.test(remark))) isClear = false;
    return isLimited ? [] : reference;
  });
  return { references, unread: isClear ? [] : [line] };
}

function firstLine(text: string): string {
  return text.trim().split('\n')[0]?.replaceAll('[](', '(') ?? '';
}

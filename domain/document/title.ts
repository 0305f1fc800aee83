import { PRODUCT, type Setting } from './convention.js';
import { withoutEmoji } from './heading.js';
import { documentStem, numberOfPath } from './kinds.js';
import { type Field, isOwnLabel, labelKey, labelsOf } from './labels.js';
import type { Heading, Outline } from './outline.js';

const TYPE_NAMES = [
  'product requirements? (?:document(?:ation)?|doc|specification|spec)',
  'product (?:requirements|specification|spec)',
  'requirements (?:document|specification)',
  'prd',
  'documento de requisitos (?:de|do|del) produ[c]?to',
  'produktanforderungsdokument',
].join('|');
const UNSPACED_TYPE_NAMES =
  '产品需求文档|产品需求说明书|需求文档|產品需求文件|產品需求文檔|製品要求仕様書|要件定義書|제품 요구사항 (?:문서|정의서|명세서)';
const TYPE = String.raw`(?:(?<![a-z\d])(?:${TYPE_NAMES})(?![a-z\d])|${UNSPACED_TYPE_NAMES})`;
const ID = String.raw`\b(?:prd|epic)[ _#-]{0,2}(?:[a-z]{1,6}-?)?\d+(?:[.-]\d+)*(?:[a-z](?= ?[:—–-]))?(?![a-z\d])`;
const VERSION = String.raw`(?: ?\(?v\d+(?:\.\d+)*\)?)?`;
const SEPARATOR = String.raw`[\s:：|·—–-]`;
const tag = (names: string): string => String.raw`(?:[(（[]\s*(?:${names})\s*[)）\]]|${names})`;
const TAG = tag(`${ID}|${TYPE}`);

const LEADING = new RegExp(
  // "Epic" alone may start a name, so it counts only before a separator.
  String.raw`^(?:${TAG}${VERSION}\.?(?: for\b)?|\[epic\]|epic(?= ?[:：|—–]| -|$))${SEPARATOR}*`,
  'i',
);
const TRAILING = new RegExp(
  String.raw`${SEPARATOR}*(?:${TAG}${VERSION}|\(epic\)|(?<=[:|—–-] )epic)$`,
  'i',
);

const SECTION =
  /^(?:(?:executive )?summary|motivation|abstract|overview|introduction|background|context|status|problem(?: statement)?|decision|proposal|(?:table of )?contents|history|notes?|update|metadata|release signoff checklist)(?: (?:and|&) .*)?$/;
const NO_NAME = /^(?:n\/?a|none|not applicable|tb[adc]|todo|fill me in)\b|^\W*$/i;
const NUMBER = String.raw`(?:\d[\d.-]*|N{3,}|X{3,})`;
/** `ADR-007:`, `[RFC 12]`, `KEP-42 -` or `RFC:`. */
const DECISION_TAG = new RegExp(
  String.raw`^\[?(?:(?:adr|rfc|rfd|kep|madr|architectur(?:e|al) decision(?: record)?|decision(?: record)?|proposal)(?:[ _#:-]{0,2}${NUMBER}(?![\p{L}\p{N}])|(?=\]| ?[:—–]| -|$))|[a-z]{1,5}[ -]?0\d+(?= ?[\]:.—–-]))\]?[\s:.|—–-]*`,
  'iu',
);

/** The heading that names the document, which one that opens with "Summary" lacks. */
export function titleHeading({ headings, blocks }: Outline): Heading | undefined {
  const [first, second] = headings;
  if (!first || SECTION.test(first.key)) return undefined;
  const isAboveRest = first.level === 1 || (second?.level ?? 0) > first.level;
  const opensFile =
    blocks[0] === first && SECTION.test(second?.key ?? '') && !/^this /.test(first.key);
  return isAboveRest || opensFile || DECISION_TAG.test(first.text) ? first : undefined;
}

export interface Title {
  /** Empty if the document has none. */
  title: string;
  /** False if it is made from the file's name. */
  isStated: boolean;
}

export function titleOf(outline: Outline, fields: Field[], setting: Setting): Title {
  const { convention = PRODUCT, path = '' } = setting;
  const valueOf = (field?: Field): string => field?.entries[0]?.slice(0, 300) ?? '';
  if (convention.family === 'product') {
    const isLabel = (text: string): boolean => labelsOf(convention)(labelKey(text)).length > 0;
    const [first = '', second = ''] = outline.headings.map(({ text }) =>
      isLabel(text) ? '' : text,
    );
    const named = valueOf(fields[0]);
    const candidates =
      outline.headings[0]?.level === 1 ? [first, named, second] : [named, first, second];
    const title = candidates.map(withoutTags).find((text) => text !== '') ?? '';
    return { title, isStated: title !== '' };
  }
  const own = fields.find(({ label }) => isOwnLabel(convention, 'title', label));
  const named = valueOf(own).replace(/^\((.*)\)$|\[\^\w+\]/g, '$1');
  const heading = titleHeading(outline)?.text ?? '';
  const title = [
    NO_NAME.test(named) ? '' : named,
    /^title$/i.test(heading) ? '' : heading,
    valueOf(fields.find((field) => field !== own && !/^pro[djy]/.test(field.label))),
  ]
    .map((text) => withoutNumber(withoutEmoji(text).replace(/^title: /i, ''), path))
    .find((text) => text !== '');
  return title ? { title, isStated: true } : { title: titleOfFile(path), isStated: false };
}

/** "2020 Roadmap" keeps its number, unless that is the file's own. */
function withoutNumber(title: string, path: string): string {
  const untagged = title.replace(DECISION_TAG, '');
  const [lead = '', digits = '', mark] =
    /^\[?(\d+)(\]|[.):](?!\d)| [—–-]|-(?=\D)|(?= ))\s*/.exec(untagged) ?? [];
  const isNumbering = /^0\d/.test(digits) || Number(digits) === numberOfPath(path);
  return isNumbering || (mark && mark !== '-') ? untagged.slice(lead.length) : untagged;
}

function titleOfFile(path: string): string {
  const stem = documentStem(path);
  const words = stem.replace(/^(?:[a-z]{1,5}[-_]?)?\d[\d-]*[-_ ]+/i, '').replace(/[-_]+/g, ' ');
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function withoutTags(heading: string): string {
  const title = withoutEmoji(heading);
  const shorter = title.replace(LEADING, '').replace(TRAILING, '');
  return shorter === title ? title : withoutTags(shorter);
}

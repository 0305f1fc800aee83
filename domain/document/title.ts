import { withoutEmoji } from './heading.js';
import type { Field } from './labels.js';
import type { Outline } from './outline.js';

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

/** The empty string if the document names none. */
export function titleOf({ headings }: Outline, field: Field | undefined): string {
  const [first = '', second = ''] = headings.map(({ text }) => text);
  const named = field?.entries[0]?.slice(0, 300) ?? '';
  const candidates = headings[0]?.level === 1 ? [first, named, second] : [named, first, second];
  return candidates.map(withoutTags).find((title) => title !== '') ?? '';
}

export function withoutTags(heading: string): string {
  const title = withoutEmoji(heading);
  const shorter = title.replace(LEADING, '').replace(TRAILING, '');
  return shorter === title ? title : withoutTags(shorter);
}

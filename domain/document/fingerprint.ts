import { unprocessable } from '../errors.js';
import { sha256 } from '../hash.js';
import { offsetOf } from '../markdown/reading.js';
import { withLineEnds } from '../text.js';
import type { SectionHash } from './changes.js';
import { fieldsOf } from './fields.js';
import { CURRENT_HASH_VERSION, type HashVersion } from './hash-version.js';
import type { Labels } from './labels.js';
import { outlineOf } from './outline.js';
import { sectionsOf } from './sections.js';

/** What stands above the first section: front matter, title and fields. */
export const TOP_OF_DOCUMENT = '(top of the document)';

const SECTION_HASH_LENGTH = 16;

/** The fields that each version leaves out. They are copies, so that the reader's labels can grow. */
const ROUND_LABELS: Record<HashVersion, Labels> = {
  1: [
    ['status', /^(?:(?:document|doc|prd|epic) )?status$|^(?:文档)?状态$|^(?:문서 )?상태$/],
    ['deadline', /^(?:feedback|review) (?:deadline|due)$/],
  ],
};

export interface Fingerprint {
  /** SHA-256, in hex. */
  hash: string;
  /** Each covers a heading and its text up to the next heading of any level. */
  sections: SectionHash[];
}

/** Records hold these hashes, so what goes into a version can never change. */
export function fingerprint(text: string, version: number = CURRENT_HASH_VERSION): Fingerprint {
  const labels = ROUND_LABELS[version as HashVersion];
  if (!labels) {
    throw unprocessable(
      'newer_record',
      `This Plenum knows no version ${version} of the content hash. Upgrade it.`,
    );
  }
  const content = withoutRoundFields(withLineEnds(text, '\n'), labels).trimEnd();
  const outline = outlineOf(content);
  const parts = [{ heading: TOP_OF_DOCUMENT, headingLine: 0 }, ...sectionsOf(outline)];
  const sections = parts.map(({ heading, headingLine }, index) => {
    const endLine = parts[index + 1]?.headingLine ?? outline.lineStarts.length;
    const own = content.slice(offsetOf(outline, headingLine), offsetOf(outline, endLine));
    return { heading, hash: sha256(own.trimEnd()).slice(0, SECTION_HASH_LENGTH) };
  });
  return { hash: sha256(content), sections };
}

/** Puts one mark in place of the values of Status and the deadline, and the spaces around them. */
function withoutRoundFields(text: string, labels: Labels): string {
  const { status, deadline } = fieldsOf(outlineOf(text), labels).fields;
  const lastFirst = [status, deadline]
    .filter((field) => field !== undefined)
    .sort((a, b) => b.start - a.start);
  return lastFirst.reduce((rest, field) => {
    let { start, end } = field;
    while (rest[start - 1] === ' ') start -= 1;
    while (rest[end] === ' ') end += 1;
    return `${rest.slice(0, start)} … ${rest.slice(end)}`;
  }, text);
}

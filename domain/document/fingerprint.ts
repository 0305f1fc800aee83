import { unprocessable } from '../errors.js';
import { sha256 } from '../hash.js';
import { offsetOf } from '../markdown/reading.js';
import { withLineEnds } from '../text.js';
import type { SectionHash } from './changes.js';
import { PRODUCT, type Setting } from './convention.js';
import { fieldsOf } from './fields.js';
import { leftOutOfVersion1 } from './hash-v1.js';
import { CURRENT_HASH_VERSION, type HashVersion } from './hash-version.js';
import { type Outline, outlineOf } from './outline.js';
import { sectionsOf } from './sections.js';
import { statusWordOf } from './status.js';
import { type Edit, edited, holdsDeadline } from './write.js';

/** What stands above the first section: front matter, title and fields. */
export const TOP_OF_DOCUMENT = '(top of the document)';

const SECTION_HASH_LENGTH = 16;

type Place = Omit<Edit, 'source'>;

/** What each version leaves out, because a round writes there. */
const LEFT_OUT: Record<HashVersion, (outline: Outline, setting: Setting) => Place[]> = {
  1: (outline) => leftOutOfVersion1(outline).map((span) => ({ ...span, form: 'markdown' })),
  2(outline, setting) {
    const { status, deadline } = fieldsOf(outline, setting).fields;
    const word = status && statusWordOf(status, setting.convention ?? PRODUCT);
    return [
      ...(word ? [{ ...word, form: status.form }] : []),
      ...(deadline && holdsDeadline(deadline) ? [deadline] : []),
    ];
  },
};

export interface Fingerprint {
  /** SHA-256, in hex. */
  hash: string;
  /** Each covers a heading and its text up to the next heading of any level, or the details file. */
  sections: SectionHash[];
}

/** Records hold these hashes, so what goes into a version can never change. */
export function fingerprint(
  text: string,
  version: number = CURRENT_HASH_VERSION,
  setting: Setting = {},
): Fingerprint {
  const leftOut = LEFT_OUT[version as HashVersion];
  if (!leftOut) {
    throw unprocessable(
      'newer_record',
      `This Plenum knows no version ${version} of the content hash. Upgrade it.`,
    );
  }
  const texts = {
    text: withLineEnds(text, '\n'),
    details: setting.details && withLineEnds(setting.details, '\n'),
  };
  const places = leftOut(outlineOf(texts.text), { ...setting, details: texts.details });
  const marks = places.map((place) => ({ ...place, source: ' … ' }));
  const marked = edited(texts, marks, putMark);
  const [content, details] = [marked.text.trimEnd(), marked.details?.trimEnd()];

  const outline = outlineOf(content);
  const parts = [{ heading: TOP_OF_DOCUMENT, headingLine: 0 }, ...sectionsOf(outline)];
  const sections = parts.map(({ heading, headingLine }, index) => {
    const endLine = parts[index + 1]?.headingLine ?? outline.lineStarts.length;
    const own = content.slice(offsetOf(outline, headingLine), offsetOf(outline, endLine));
    return sectionHash(heading, own);
  });
  if (details === undefined) return { hash: sha256(content), sections };
  sections.push(sectionHash(setting.convention?.details ?? '', details));
  return { hash: sha256(`${content}\0${details}`), sections };
}

function sectionHash(heading: string, text: string): SectionHash {
  return { heading, hash: sha256(text.trimEnd()).slice(0, SECTION_HASH_LENGTH) };
}

/** The mark also takes the place of the spaces around the value. */
function putMark(text: string, { start, end, source }: Edit): string {
  while (text[start - 1] === ' ') start -= 1;
  while (text[end] === ' ') end += 1;
  return text.slice(0, start) + source + text.slice(end);
}

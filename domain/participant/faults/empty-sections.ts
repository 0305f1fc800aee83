import { ID } from '../../workflow-docs/prd/labels.js';
import type { Check } from './fault.js';
import { isCore } from './missing-sections.js';
import { quoteOf, readPage, type Part } from './page.js';
import {
  hasSameName,
  mayBeNone,
  optionalSectionsOf,
  sectionsOf,
  type Section,
} from './sections.js';

const STATEMENT = new RegExp(String.raw`[:：] ?\S|[.!\]]$|。|\b${ID}$|^(?:\S+ ){7}|^end of\b`, 'i');

/** Under these, a heading alone can name an option. */
const NAMES_OPTIONS = /(?:alternatives|options)\W*$/i;

const NAMES_DOCUMENT = /\b(?:document|PRD|draft|v(?:ersion )?\d[\d.]*|20\d\d)$/i;

/** With more empty ones, the author writes lists as headings. */
const MOST_EMPTY = 12;

function isLabel({ isBold, text }: Part): boolean {
  return (isBold || text.endsWith(':')) && /^[\p{L} /&-]{1,30}:?$/u.test(text);
}

/** Dots, labels with nothing after them and a table's head are only the frame for content. */
function holdsNothing({ parts }: Section): boolean {
  const written = parts.filter(
    ({ kind, text, links }) => kind === 'other' || links.length > 0 || !/^[.…| -]*$/.test(text),
  );
  const [only] = written;
  if (written.length === 1 && only)
    return only.kind === 'row' || (only.text.endsWith(':') && isLabel(only));
  return written.every((part) => part.kind === 'paragraph' && isLabel(part));
}

/** A heading can stand over others of its own level, as "2 Modules" over "2.1 Rent". */
function standsOver({ heading }: Section, next: Part | undefined): boolean {
  if (next?.level !== heading.level) return false;
  const number = /^\d+(\.\d+)*/.exec(heading.text)?.[0];
  if (number === undefined) return /^(?:\w+ )?(?:1|A)[.:) ]/.test(next.text);
  return next.text.startsWith(`${number}.`) || !/^\d/.test(next.text);
}

export const emptySections: Check = (page, { template }) => {
  const sections = sectionsOf(page);
  const model = readPage(template?.text ?? '');
  const [known, optional] = [sectionsOf(model), optionalSectionsOf(model)];
  const firstText = page.parts.find(({ kind }) => kind !== 'heading')?.line ?? 0;
  const areItems = sections.filter(holdsNothing).length > MOST_EMPTY;
  return sections
    .filter((section, index) => {
      const { heading, name } = section;
      const next = sections[index + 1]?.heading;
      const isJoinedToTitle = heading.line - 1 === sections[0]?.heading.line;
      const isUsual =
        known.some((each) => hasSameName(each, section)) ||
        /^\d/.test(heading.text) ||
        name.split(' ').length <= (isCore(section) ? 4 : isJoinedToTitle ? 1 : 3);
      const isSubtitle =
        (index === 0 && !(isCore(section) && !name.includes(' '))) ||
        (heading.line < firstText &&
          (NAMES_DOCUMENT.test(name) ||
            (index === 1 && (next?.level !== heading.level || !isUsual))));
      // Numbered headings on lines that follow one another are a list.
      const touches = (other?: Part): boolean => Math.abs((other?.line ?? -1) - heading.line) === 1;
      const isItem = /^\d/.test(heading.text) && [sections[index - 1]?.heading, next].some(touches);
      return (
        holdsNothing(section) &&
        !isItem &&
        (!areItems || known.some((each) => hasSameName(each, section))) &&
        name !== '' &&
        !STATEMENT.test(name) &&
        !standsOver(section, next) &&
        !isSubtitle &&
        !heading.belowTitle.slice(0, -1).some((outer) => NAMES_OPTIONS.test(outer)) &&
        !mayBeNone(section) &&
        !optional.some((each) => hasSameName(each, section))
      );
    })
    .map(({ name, heading, parts }) => ({
      topic: 'Empty section',
      question: `“${name}” has a heading and ${parts.length === 0 ? 'nothing' : 'no content'} under it. What belongs there?`,
      blocking: true,
      places: [quoteOf(heading)],
    }));
};

import type { Check, Fault } from './fault.js';
import { quoteOf, readPage, type Page } from './page.js';
import {
  hasSameName,
  isAlike,
  mainSectionsOf,
  mayBeNone,
  optionalSectionsOf,
  sectionsOf,
  type Section,
} from './sections.js';

const LIST = new Intl.ListFormat('en', { type: 'conjunction' });
const ALTERNATIVES = /alternative|\boptions?\b|why not|rejected|other approaches/i;
/** The sections that a decision rests on, each with the headings that do its job. */
const SYNONYMS = [
  /summary|abstract|overview|introduction|tl;? ?dr/i,
  /motivation|problem|context|background|^why\W*$/i,
  ALTERNATIVES,
  /drawback|downside|disadvantage|trade-? ?offs?|\bcons\b|\brisks\b|limitations/i,
  /^(?:decision|proposal|resolution)\W*$/i,
  /consequences|implications|trade-? ?offs/i,
];
/** Authors put the design itself under headings of their own. */
const DESIGN =
  /design|specification|how it works|what it is|explanation|proposal|solution|implementation|example/i;
const ONE_STATUS = /^(?:this|the) \w+ is (?!.* or )[\w -]+\.?$/i;
const SHORTEST_SUMMARY = 100;
const FEWEST_NEIGHBOURS = 4;
const NEARLY_ALL = 0.75;

export function isCore({ name }: Section): boolean {
  return SYNONYMS.some((kind) => kind.test(name));
}

function shareWith(wanted: Section, documents: Section[][]): number {
  const having = documents.filter((sections) => sections.some((each) => isAlike(each, wanted)));
  return documents.length === 0 ? 1 : having.length / documents.length;
}

/** Whether the document says it in another way: under another heading, a label, or its title. */
function hasStandIn(wanted: Section, page: Page, known: Section[]): boolean {
  const own = mainSectionsOf(page).filter(
    (section) => !known.some((each) => hasSameName(each, section)),
  );
  const name = wanted.name.toLowerCase();
  const isLabelled = page.parts.some(({ text, isBold }) =>
    text.toLowerCase().startsWith(isBold ? name : `${name}:`),
  );
  const isRenamed = SYNONYMS.some(
    (kind) => kind.test(name) && own.some((each) => kind.test(each.name)),
  );
  if (isLabelled || isRenamed) return true;
  if (ALTERNATIVES.test(wanted.name)) {
    const weighed = page.parts.filter(({ text }) => /^(?:pros\b|good[,:]|option \w\b)/i.test(text));
    return new Set(weighed.map(({ headings }) => headings.join())).size > 1;
  }
  if (DESIGN.test(wanted.name)) return own.some((section) => !mayBeNone(section));
  const opening = page.parts[page.parts.findIndex(({ kind }) => kind === 'heading') + 1];
  return (
    /summary|abstract/i.test(wanted.name) &&
    opening?.kind === 'paragraph' &&
    !known.some((each) => each.name === opening.section) &&
    opening.text.length > SHORTEST_SUMMARY
  );
}

function lacking(required: Section[], page: Page, known: Section[]): Section[] {
  const own = sectionsOf(page);
  // "Decision drivers" is not "Decision" where the kind has both.
  const isFor = (section: Section, wanted: Section): boolean =>
    hasSameName(section, wanted) ||
    (isAlike(section, wanted) &&
      section !== own[0] &&
      !mayBeNone(section) &&
      !known.some((each) => hasSameName(each, section)));
  const missing = required.filter((wanted) => !own.some((section) => isFor(section, wanted)));
  // A document that shares so little with the others is of another kind.
  if (missing.length * 2 > required.length) return [];
  return missing.filter((wanted) => !mayBeNone(wanted) && !hasStandIn(wanted, page, known));
}

function namesOf(sections: Section[]): string {
  return LIST.format(sections.map(({ name }) => `“${name}”`));
}

const ASK = 'What belongs there, or why does it not apply?';

/** With no template, the kind's sections are those that every neighbour has, or nearly for a core one. */
function missingByCustom(page: Page, neighbours: string[]): Fault[] {
  const documents = neighbours.map((text) => mainSectionsOf(readPage(text)));
  if (documents.length < FEWEST_NEIGHBOURS) return [];
  const usual = documents
    .flat()
    .filter((wanted, index, all) => all.findIndex((each) => isAlike(each, wanted)) === index)
    .filter((wanted) => shareWith(wanted, documents) >= (isCore(wanted) ? NEARLY_ALL : 1));
  const missing = lacking(usual, page, usual);
  if (missing.length === 0) return [];
  const question = `Most documents numbered next to this one have ${namesOf(missing)}, and it has no such heading. ${ASK}`;
  const places = missing.map(({ heading }) => ({
    text: heading.text,
    author: 'the documents beside it',
  }));
  return [{ topic: 'Missing section', question, blocking: false, places }];
}

export const missingSections: Check = (page, { template, earlier = [], later = [] }) => {
  if (!template) return missingByCustom(page, [...earlier, ...later]);
  const model = readPage(template.text);
  const known = mainSectionsOf(model);
  const optional = optionalSectionsOf(model);
  const [before = [], after = []] = [earlier, later].map((texts) =>
    texts.map((text) => sectionsOf(readPage(text))),
  );
  // A section that its neighbours on both sides lack came into the template later, or is not in use.
  const isInUse = (wanted: Section): boolean =>
    shareWith(wanted, after) >= 0.5 || (before.length > 0 && shareWith(wanted, before) >= 0.5);
  const required = known.filter(
    (wanted) =>
      !/[{[<]|^\(/.test(wanted.heading.text) &&
      !optional.some((each) => hasSameName(each, wanted)) &&
      isInUse(wanted),
  );
  const isUsual = (wanted: Section): boolean => shareWith(wanted, after) === 1;
  const missing = lacking(required, page, known).filter((each) => isCore(each) || isUsual(each));
  if (missing.length === 0) return [];
  // Under a heading of the author's own, the content may be there after all.
  const followsTemplate = mainSectionsOf(page).every((section) =>
    known.some((each) => isAlike(each, section)),
  );
  return [
    {
      topic: 'Missing section',
      question: `The template has ${namesOf(missing)}, and this document has no such heading. ${ASK}`,
      blocking: followsTemplate && missing.some((each) => isCore(each) && isUsual(each)),
      places: missing.map(({ heading }) => ({
        text: heading.text,
        author: `${template.path}, line ${heading.line}`,
      })),
    },
  ];
};

export const unfilledSections: Check = (page, { template }) => {
  if (!template) return [];
  const known = mainSectionsOf(readPage(template.text));
  return sectionsOf(page).flatMap((section) => {
    const prompts = known.find((each) => hasSameName(each, section))?.parts.map(({ text }) => text);
    const written = section.parts.filter(({ kind }) => kind !== 'heading');
    const isUnfilled =
      written.some(({ text }) => text.length > 20) &&
      written.every(({ text }) => text !== '' && prompts?.includes(text));
    // A template may give the status that every document starts with.
    const isDefault =
      /^status$/i.test(section.name) && written.every(({ text }) => ONE_STATUS.test(text));
    if (!isUnfilled || isDefault) return [];
    return {
      topic: 'Unfilled section',
      question: `“${section.name}” still has the template's own words. What belongs there?`,
      blocking: !mayBeNone(section),
      places: written.slice(0, 1).map((part) => quoteOf(part)),
    };
  });
};

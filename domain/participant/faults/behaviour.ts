import { hasCode } from '../../errors.js';
import { deriveProcess } from '../../workflow-docs/derive/derive-process.js';
import { labelOf, tellerOf } from '../../workflow-docs/prd/labels.js';
import type { Workflow } from '../../workflow-docs/process.js';
import { openBranches } from '../../workflow-docs/review.js';
import { bySection, type Check } from './fault.js';
import { quoteOf, type Part } from './page.js';

const QUALITY =
  'fast|quick|responsive(?! (?:on|to|across|design|layout))|snappy|performant|efficient|scalable|reliable|robust|secure|stable|intuitive|user[ -]friendly|easy|simple|seamless|smooth|modern|clean|beautiful|delightful|pleasant|flexible|maintainable|highly available|good|great|nice';
const VAGUE = new RegExp(
  String.raw`\b(?:be|is|are|feels?|looks?|remains?|stays?) (?:\w+ly |very )?(?:${QUALITY})(?=$|[.,;]| (?:and|enough|to (?:use|understand|learn|navigate|maintain)|for|even|under|at)\b)` +
    String.raw`|\b(?:quickly|efficiently|seamlessly|smoothly|reliably|gracefully|appropriately|(?:load|respond|run)s? fast|(?:perform|scale|work)s? well|in a timely (?:manner|fashion)|as (?:fast|quickly|soon) as possible)(?=$|[.,;]| and\b)` +
    String.raw`|\b(?:a large (?:number|volume|amount) of|many (?:concurrent )?users)\b|^(?:${QUALITY})(?:$|[.,]| and (?:${QUALITY})\.?$)|\b(?:good|great|high|acceptable|reasonable|adequate|seamless|intuitive|user[ -]friendly) (?:performance|user experience|experience|interface|(?:amount of )?time|speed|availability)\b`,
  'i',
);
/** A figure, an example or a named means gives a tester something to hold on to. */
const CONCRETE = /\d|[(:…]|\b(?:using|via|by|such as|with)\b/;
const LONGEST_VAGUE_WORDS = 22;

function vagueWordsOf(
  { prose, kind, headings }: Part,
  next: Part | undefined,
  level: number,
): string | undefined {
  const label = labelOf(prose.replace(' | ', ': '));
  const cells = (label?.rest ?? prose).split(' | ');
  const longest = cells.reduce((a, b) => (b.length > a.length ? b : a));
  const statement = longest.replace(/^[^:]{1,40}: /, '');
  const isRequired = /\b(?:must|shall|should|needs? to|has to)\b/i.test(statement);
  const isListed =
    headings.some(
      (heading) =>
        /\b(?:requirements?|acceptance criteria)\W*$/i.test(heading) && heading !== headings[0],
    ) || /^(N?FR|REQ|AC)/.test(label?.id ?? '');
  // Elsewhere, only a sentence that is nothing but such a demand is a requirement.
  const isOfProduct =
    /^the (?:[\w-]+ ){1,3}(?:must|shall) [^.]*\.?$/i.test(statement) &&
    !headings.some((heading) => /motivation|background|alternative/i.test(heading));
  const isExplained = next !== undefined && next.kind === 'item' && next.level > level;
  if (
    kind === 'heading' ||
    isExplained ||
    tellerOf(statement) ||
    !(isOfProduct || (isListed && (isRequired || label || kind === 'item')))
  )
    return undefined;
  const isBare =
    !CONCRETE.test(statement) &&
    !cells.some((cell) => /(?<![A-Z-])\d/.test(cell)) &&
    statement.split(' ').length <= LONGEST_VAGUE_WORDS;
  return isBare ? VAGUE.exec(statement)?.[0] : undefined;
}

export const untestableRequirements: Check = ({ parts }) => {
  const places = parts
    .filter((part, index) => vagueWordsOf(part, parts[index + 1], part.level))
    .map((part) => quoteOf(part));
  return bySection(places, (where) => ({
    topic: 'Nothing to test',
    question: `A requirement in ${where} names a quality and no measure. Which figure or observation would show that it is met?`,
    blocking: false,
  }));
};

function workflowsOf(prd: string): Workflow[] {
  try {
    return deriveProcess({ prd, brief: undefined, fallbackName: '' }).workflows;
  } catch (error) {
    if (hasCode(error, 'limit_exceeded')) return [];
    throw error;
  }
}

/** The branches within a flow's steps. A table of edge cases is not expected to say more. */
export const openFlows: Check = ({ text, parts }) => {
  const lines = text.split(/\r\n?|\n/);
  return workflowsOf(text).flatMap((workflow) => {
    const open = openBranches(workflow).filter(({ isTied }) => isTied);
    if (open.length === 0) return [];
    const places = [...new Set(open.map(({ line = 0 }) => line))].map((line) => {
      const part = parts.findLast((each) => each.line <= line);
      return part?.line === line
        ? quoteOf(part)
        : { text: lines[line - 1]?.trim() ?? '', section: part?.section, line };
    });
    const question = open
      .slice(0, 3)
      .map((each) => each.text)
      .join(' ');
    return { topic: 'Open branch', question, blocking: false, places };
  });
};

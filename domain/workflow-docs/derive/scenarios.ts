import { SCENARIO_KEYWORD, type Block } from '../prd/outline.js';
import { splitAll, tidy } from '../prd/sentences.js';
import type { Cited } from '../process.js';
import type { Found, Written } from './found.js';

interface Clause extends Cited {
  keyword: string;
}

const TITLE = /^(?:scenario(?: outline)?|example)(?: \d+(?:\.\d+)*)?\s*[:–—-]\s*(.+)/i;
/** In lower case, "when" and "then" are keywords only after a comma. */
const NEXT_CLAUSE = /[,;.]? (?=(?:When|Then|And|WHEN|THEN|AND)\b)|[,;] (?=when |then )/;

function clausesOf({ text, line, cells, kind }: Block): Clause[] {
  const columns = cells?.filter(([column]) => /^(given|when|then)$/.test(column)) ?? [];
  if (columns.length > 0) return columns.map(([keyword, cell]) => ({ keyword, text: cell, line }));
  const own = text.replace(/^[^:]{1,40}(?::| ·) (?=Given )/i, '');
  if (kind === 'heading' || !SCENARIO_KEYWORD.test(own)) return [];
  const parts = splitAll(own, NEXT_CLAUSE);
  // "WHEN x THEN the system SHALL y" on one line is a requirement.
  if (/^when/i.test(own) && parts.length > 1 && /\bshall\b/i.test(own)) return [];
  return parts.map((part) => ({
    keyword: SCENARIO_KEYWORD.exec(part)?.[1]?.toLowerCase() ?? 'and',
    text: part.replace(SCENARIO_KEYWORD, ''),
    line,
  }));
}

/** Each Given/When/Then is a workflow of its own: the PRD does not say how two of them relate. */
export function scenariosIn(blocks: Block[]): Found[] {
  const found: (Found & { hasThen: boolean })[] = [];
  let open: (typeof found)[number] | undefined;
  let lastLine = 0;
  /** The latest When. An "And if …" is another outcome of it. */
  let trigger: Written | undefined;
  for (const [index, block] of blocks.entries()) {
    const clauses = clausesOf(block);
    const last = open?.steps.at(-1);
    const isDetail =
      block.kind === 'item' && (last?.text.endsWith(':') || block.parent?.line === lastLine);
    if (clauses.length === 0 && isDetail)
      last?.details.push({ text: block.text, line: block.line });
    else if (clauses.length === 0) open = undefined;
    for (const [position, { keyword, text, line }] of clauses.entries()) {
      // A later When goes on with a scenario that has a Given, and starts a new one otherwise.
      const goesOn =
        keyword === 'given'
          ? open?.steps.length === 0
          : open?.given?.length || open?.hasThen === false;
      if (position === 0 && (keyword === 'given' || keyword === 'when') && !goesOn) {
        const name = TITLE.exec(blocks[index - 1]?.text ?? '')?.[1];
        open = { home: block.parent ?? block, name, steps: [], given: [], hasThen: false };
        found.push(open);
        trigger = undefined;
      }
      if (!open) continue;
      lastLine = line;
      open.hasThen ||= keyword === 'then';
      const isGiven = open.steps.length === 0 && keyword !== 'when' && keyword !== 'then';
      const step: Written = { number: open.steps.length + 1, text, line, details: [] };
      if (keyword === 'when') trigger = step;
      if (isGiven) open.given?.push(tidy(text));
      else if (/^if .+, /i.test(text) && trigger) trigger.details.push({ text, line });
      else open.steps.push(step);
    }
  }
  return found.filter(
    ({ hasThen, steps, given = [] }) => hasThen && steps.length + given.length > 1,
  );
}

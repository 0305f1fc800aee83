import { clauseOf, FIRST_GIVEN, splitClauses } from '../prd/clauses.js';
import { labelOf } from '../prd/labels.js';
import { lineage, type Block } from '../prd/outline.js';
import type { Cited } from '../process.js';
import type { Found, Written } from './found.js';

const TITLE =
  /^(?:e?s?c[eé]n[aá]rio(?: outline)?|example|сценарий)(?: \d+(?:\.\d+)*)?\s*[:–—-]\s*(.+)/i;
const FEATURE = /^feature: /i;
/** More characters than this before a Given are no mere label. */
const LONGEST_LABEL = 40;

function clausesOf({ text, line, cells, kind }: Block): (Cited & { keyword: string })[] {
  const columns = cells?.flatMap(([column, cell]) => {
    const named = clauseOf(column);
    return named?.text === '' && named.keyword !== 'and' ? { ...named, text: cell, line } : [];
  });
  if (columns?.length) return columns;
  const own = text.slice(clauseOf(text) ? 0 : Math.max(0, text.search(FIRST_GIVEN)));
  if (kind === 'heading' || !clauseOf(own)) return [];
  const parts = splitClauses(own);
  // "WHEN x THEN the system SHALL y" on one line is a requirement.
  if (/^when/i.test(own) && parts.length > 1 && /\bshall\b/i.test(own)) return [];
  return parts.map((part) => ({ keyword: 'and', text: part, line, ...clauseOf(part) }));
}

function featureAbove(block: Block): string | undefined {
  const { children = [] } = lineage(block).find(({ kind }) => kind === 'code') ?? {};
  const named = children.findLast(({ text, line }) => line < block.line && FEATURE.test(text));
  return named?.text.replace(FEATURE, '');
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
      const takesWhen = open?.given?.length || open?.hasThen === false;
      const goesOn = keyword === 'given' ? open?.steps.length === 0 : takesWhen;
      if ((keyword === 'given' || (keyword === 'when' && position === 0)) && !goesOn) {
        const title = TITLE.exec(blocks[index - 1]?.text ?? '')?.[1];
        const name = labelOf(block.text)?.id ?? title ?? featureAbove(block);
        const saysMore = !clauseOf(block.text) && block.text.search(FIRST_GIVEN) > LONGEST_LABEL;
        const home = block.parent ?? block;
        open = { home, name, saysMore, steps: [], given: [], hasThen: false };
        found.push(open);
        trigger = undefined;
      }
      if (!open) continue;
      lastLine = line;
      open.hasThen ||= keyword === 'then';
      const isGiven = open.steps.length === 0 && keyword !== 'when' && keyword !== 'then';
      const step: Written = { number: open.steps.length + 1, text, line, details: [] };
      if (keyword === 'when') trigger = Object.assign(step, { mayRestart: open.hasThen });
      if (isGiven) open.given?.push({ text, line });
      else if (/^if .+, /i.test(text) && trigger) trigger.details.push({ text, line });
      else open.steps.push(step);
    }
  }
  return found.filter((each) => each.hasThen && each.steps.length + (each.given?.length ?? 0) > 1);
}

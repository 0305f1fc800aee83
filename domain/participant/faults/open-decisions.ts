import { openBranch, type Fault } from './fault.js';
import type { Part } from './page.js';

/** A decision's id and label, as in `B{Paid?}`. Two braces make a hexagon. */
const DECISION = /(?<![\w-])(\w+)\{(?!\{)"?([^{}"\n]+)"?\}/g;
const LABEL = /\[[^[\]\n]*\]|\{[^{}\n]*\}|\([^()\n]*\)|\|[^|\n]*\|/g;
const MOST_DECISIONS = 100;

/** The yes-or-no decisions of a Mermaid flowchart that have one way out, or none. */
export function openDecisions({ code, section, line }: Part): Fault[] {
  if (code?.language !== 'mermaid' || !/^[ \t]*(?:flowchart|graph)\b/m.test(code.source)) return [];
  const bare = code.source.replace(LABEL, '');
  return [...code.source.matchAll(DECISION)]
    .slice(0, MOST_DECISIONS)
    .flatMap(({ 0: text, 1: id, 2: label = '', index }) => {
      const exits =
        bare.match(new RegExp(String.raw`\b${id}(?::::\w+)?\s*(?:--|==|-\.|&).*`, 'g')) ?? [];
      // With no question mark, it takes an answer on the arrow to show that it is a decision.
      const answer = new RegExp(String.raw`\b${id}\b.{0,80}[-=|] ?"?(?:yes|no|true|false)\b`, 'i');
      const asks = label.trim().endsWith('?') || answer.test(code.source);
      if (!asks || exits.length > 1 || exits[0]?.includes('&')) return [];
      const lack = exits[0] ? 'one way out. Where does the other' : 'no way out. Where does each';
      const place = { text, section, line: line + code.source.slice(0, index).split('\n').length };
      return openBranch(`The decision “${label.trim()}” has ${lack} answer lead?`, place);
    });
}

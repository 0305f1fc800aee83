import { escapeMarkdown } from '../../markdown.js';
import { type TextFormat, withLineEnds } from '../../text.js';
import { nameTestOf, proposalPassages } from '../proposal.js';
import { isBlank } from './blocks.js';
import type { Passage } from './entry.js';
import { protectProposal, revealProposal } from './protect-proposal.js';
import { type Thread, trimPassage } from './thread.js';

/**
 * Puts the body above the first comment, below `heading` if there is one. In the line form, text
 * between the comments is part of the proposal too, and stays in place while the body ends with it.
 */
export function withProposal(
  text: string,
  thread: Thread,
  { heading, body }: { heading: string | undefined; body: string },
  eol: TextFormat['eol'],
): string {
  const isKnown = nameTestOf(thread);
  const [first = { lines: [], line: 1 }, ...later] = proposalPassages(thread);
  // The header's last line is also the first passage's first, so the head is cut off.
  const lines = text.slice(thread.head.end).split(/(?<=\n|\r(?!\n))/);
  const rangeOf = (passage: Passage): [number, number] => {
    const start = passage.line - first.line;
    return [start, start + passage.lines.length];
  };

  let lead = `\n\n${body}`;
  let staysInPlace = true;
  for (const passage of later.map(trimPassage).reverse()) {
    if (passage.lines.length === 0) continue;
    const ending = `\n\n${revealProposal(passage.lines.join('\n'), isKnown).trimEnd()}`;
    staysInPlace &&= lead.endsWith(ending);
    if (staysInPlace) lead = lead.slice(0, -ending.length);
    else lines.fill('', ...rangeOf(passage))[rangeOf(passage)[0]] = eol;
  }

  const written = [heading && `# ${escapeMarkdown(heading)}`, protectProposal(lead, isKnown)];
  const old = trimPassage(first);
  const [start, end] = old.lines.length > 0 ? rangeOf(old) : [0, 0];
  const above = text.slice(0, thread.head.end) + lines.slice(0, start).join('');
  const below = lines.slice(end);
  const gapAbove = start > 0 || above === '' ? '' : /[\r\n]$/.test(above) ? '\n' : '\n\n';
  const gapBelow = isBlank(below[0] ?? '') ? '\n' : '\n\n';
  const middle = gapAbove + written.filter(Boolean).join('\n\n') + gapBelow;
  return above + withLineEnds(middle, eol) + below.join('');
}

import { oneLine } from '../../markdown.js';
import { contextOf, isBranching, lineage, type Block } from '../prd/outline.js';
import { ARROW } from '../prd/sentences.js';
import {
  arrowedLines,
  chainFlows,
  chainsIn,
  chainsWithin,
  CONNECTOR,
  verticalChain,
} from './chains.js';
import { share } from './events.js';
import type { Found, Written } from './found.js';
import { doubtOf, isFlow, numberedRuns, stepsOf } from './numbered.js';
import { statesOrder } from './orders.js';
import { isTeamWork } from './places.js';
import { bulletFlow } from './unnumbered.js';
import { ownerOf } from './workflow.js';

const ART = /[\u2500\u2501\u2503-\u257F]|[+|]-{2}|\|.*\||[←↑↗↘↙↖]|↓.*↓|<-/;
const BOXES = /[┐┘╗╝╮╯]|-{2}\+|-{2}\|(?![^|\n]*\|)|^[ \t]*subgraph /m;
const MERMAID_FLOW = /^[ \t]*(flowchart|graph|sequenceDiagram|journey)\b/m;
const CODE = /[;{}]$|^[ \t]*(?:\/\/|\$ )/m;

function isChain(steps: Written[], home: Block): boolean {
  const links = steps.map(({ text }) => text);
  return statesOrder(links, home.text.slice(-60), home);
}

/** A fence is read as steps if it is one plain chain. Any other drawing is shown as it is. */
function flowsInFence(block: Block, home: Block): Found[] {
  const { source = '', line, children } = block;
  const context = contextOf(home) ?? '';
  // Among pictures of the system, one with boxes or groups shows its parts, and not steps.
  const showsParts = /design|criteria/.test(context) && BOXES.test(source);
  if (block.text === 'mermaid' && MERMAID_FLOW.test(source))
    return showsParts ? [] : [{ home, steps: [], drawing: { language: 'mermaid', source, line } }];
  // After Mermaid with no fence, or with an arrow first, it is the rest of what began outside it.
  const isRest = home.children.some(({ text }) => /^(?:flowchart|graph) [A-Z]{2}\b/.test(text));
  if (isRest || CONNECTOR.test(children[0]?.text ?? '')) return [];
  const runs = numberedRuns(block).filter((run) => isFlow(run, home));
  // Words beside an arrow between numbered steps say when it is taken.
  const isArt = ART.test(source) || (runs.length > 0 && /↓ +\S/.test(source));
  const [run] = runs;
  const isPartOf = (child: Block): boolean =>
    child.line < (run?.[0]?.line ?? 0) || run?.includes(child) || CONNECTOR.test(child.text);
  if (run && runs.length === 1 && !isArt && children.every(isPartOf))
    return [{ home, steps: stepsOf(run) }];

  const [across = []] = children.slice(0, 1).map((first) => chainsIn(first)[0]?.steps);
  const chain = children.length === 1 ? across : verticalChain(children);
  // Below a line that is a chain itself, an arrow leaves from the step that it stands under.
  const isWide = children.length > 1 && children.some((child) => chainsIn(child).length > 0);
  const steps = isArt || isWide ? [] : chain;
  const isLong =
    (BOXES.test(source) ? /↓[^]*↓/ : /([↓▼]| v$)[^]*\1/m).test(source) ||
    isChain(steps, home) ||
    (children.some((child) => chainsWithin(child).length > 0) &&
      share(children, ({ text }) => ARROW.test(text)) > 0.2);
  const isPlain = context !== 'states' && !showsParts;
  const isUnnamedFlow = isPlain && isLong && !CODE.test(source) && !isTeamWork(home);
  const isOrdered = context === 'flow' || runs.length > 0 || isUnnamedFlow;
  if (!isOrdered || children.length === 0) return [];
  if (steps.length > 0) return [{ home, steps }];
  const isDrawn =
    runs.length > 0 ||
    (isArt && home.role === 'flow') ||
    ARROW.test(oneLine(source)) ||
    /[▼►▶]|─>|^[ \t]*v[ \t]*$/m.test(source);
  return isDrawn ? [{ home, steps: [], drawing: { language: 'text', source, line } }] : [];
}

/** The numbered flows, chains of arrows and drawings under a block. */
export function flowsUnder(home: Block): Found[] {
  const runs = numberedRuns(home).filter((run) => isFlow(run, home));
  const taken = new Set(runs.flat());
  const found = runs.map((run): Found => ({
    home,
    steps: stepsOf(run),
    doubt: doubtOf(run, home),
  }));
  const chain = arrowedLines(
    home.children.filter((child) => child.kind === 'text' && !child.isTitle && !taken.has(child)),
  );
  const steps = verticalChain(chain);
  if (contextOf(home) === 'flow' ? steps.length > 0 : isChain(steps, home)) {
    found.push({ home, steps });
    for (const block of chain) taken.add(block);
  }
  const bullets = found.length === 0 ? bulletFlow(home) : undefined;
  if (bullets) found.push(bullets);
  const inBullets = new Set(bullets?.steps.map(({ line }) => line));
  const hasOwn = found.length > 0;
  const ownsParts = (flow: Found): boolean =>
    !flow.isExcerpt && lineage(home).includes(ownerOf(flow));
  for (const child of home.children) {
    // The edge cases of a flow are its branches, unless the heading holds several flows.
    const isPart =
      isBranching(child) && (hasOwn || (found.some(ownsParts) && !/: \S/.test(child.text)));
    if (taken.has(child) || inBullets.has(child.line) || child.role === 'aside' || isPart) continue;
    if (child.kind === 'code') found.push(...flowsInFence(child, home));
    else found.push(...chainFlows(child), ...flowsUnder(child));
  }
  return found.filter(({ steps: own, drawing }) => own.length > 1 || drawing);
}

// Bullets and paragraphs have no numbers to give an order, so their words must show one.
import { fieldOf } from '../prd/labels.js';
import { contextOf, type Block } from '../prd/outline.js';
import { endsInFlow } from '../prd/roles.js';
import { sentencesOf } from '../prd/sentences.js';
import { chainsIn } from './chains.js';
import { namesActor, saysOrder, share, tellsEvents } from './events.js';
import type { Found } from './found.js';
import { namesSeveral, stepsOf } from './numbered.js';
import { isTeamWork, placeOf } from './places.js';

const FEWEST_STEPS = 3;
/** It announces the steps, or sums them up. */
const ABOUT_STEPS =
  /\b(?:the following|as follows|these steps)\b|^(?:in (?:short|summary)|overall|(?:this|the (?:whole|entire)) (?:flow|journey|process))\b|siguientes|seguintes|suivantes|folgende|следующ|다음과 같|以下|如下/i;
const LABEL =
  /^(?:steps(?: \w+)?|(?:flu[xj]o|flusso|flux|parcours|alur|luồng) .{1,25}|.{0,10}(?:flow|流程|흐름|플로우|フロー))[:：]$/i;
const ACTION_COLUMN = /\b(?:a[ck]+[tc](?:ion|ión|ja|ivity)|ação|azione)$|действие|操作|动作/;

/** A bullet, or a row of a table of actions under the name of a flow. */
const isEntry = ({ kind, cells, parent }: Block): boolean =>
  kind === 'item' ||
  (parent?.role === 'flow' && !!cells?.some(([name]) => ACTION_COLUMN.test(name)));

function isOrdered(texts: string[], home: Block): boolean {
  const place = placeOf(home);
  if (place === 'barred' || isTeamWork(home) || texts.length < FEWEST_STEPS) return false;
  if (texts.filter(saysOrder).length > (place === 'named' ? 0 : 1)) return tellsEvents(texts);
  if (place === 'free' || namesSeveral(home)) return false;
  const { kind, role, text, parent = home, children } = home;
  const isName =
    role === 'flow' &&
    (kind === 'heading' || LABEL.test(text) || endsInFlow(fieldOf(text)?.name ?? text));
  // Bullets under the name of one flow need no known verbs, unless it is a feature's name too.
  const isFeature = /features|requirements/.test(contextOf(parent) ?? '') && !LABEL.test(text);
  if (isName && !isFeature && children.some(isEntry))
    return tellsEvents(texts, share(texts, fieldOf) === 1 ? 0.1 : 0);
  // A list of flows or of features has a name before each, where steps say what happens.
  if (share(texts, fieldOf) >= 0.5) return false;
  if (namesActor(texts[0] ?? '')) return tellsEvents(texts, 0.3);
  return (role === 'flow' || parent.role === 'flow') && tellsEvents(texts);
}

/** The bullets right under a block, or else its paragraphs, if they are one list and that is a flow. */
export function bulletFlow(home: Block): Found | undefined {
  const own = home.children.filter(({ role, isTitle }) => !isTitle && (role ?? 'flow') === 'flow');
  const isStory =
    home.role === 'flow' &&
    own.every(({ kind, text }) => kind === 'text' && sentencesOf(text).length < FEWEST_STEPS);
  const all = isStory ? own : own.filter(isEntry);
  const start = own.indexOf(all[0] ?? home);
  const isOneList = all.every(
    (each, at) => own[start + at] === each && !each.number && !each.isTask,
  );
  // What stands under an item describes it, unless the item names a flow.
  const isTitled = home.isTitle || home.role === 'flow' || namesSeveral(home.parent ?? home);
  // Among paragraphs, one chain of arrows is the flow, and the others speak of it.
  const chains = share(all, (each) => chainsIn(each).length);
  if (!isTitled || !isOneList || chains >= 0.5 || (chains > 0 && isStory)) return undefined;
  const ends = [...all.slice(0, 1), ...all.slice(-1)].filter(({ text }) => ABOUT_STEPS.test(text));
  const steps = stepsOf(all.filter((bullet) => !ends.includes(bullet)));
  const texts = steps.map(({ text }) => text);
  if (!isOrdered(texts, home)) return undefined;
  return { home, steps, doubt: 'unnumbered', background: ends.map(({ text }) => text) };
}

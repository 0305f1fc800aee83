// Bullets and sentences have no numbers to give an order, so their words must show one.
import { fieldOf } from '../prd/labels.js';
import { contextOf, type Block } from '../prd/outline.js';
import { sentencesOf, splitAll } from '../prd/sentences.js';
import { chainsIn } from './chains.js';
import { namesActor, readingOf, saysOrder, share, tellsEvents } from './events.js';
import type { Found } from './found.js';
import { namesSeveral, stepsOf } from './numbered.js';
import type { Parties } from './parties.js';
import { isTeamWork, placeOf } from './places.js';

const FEWEST_STEPS = 3;
const LONGEST_NAME = 8;
const THEN = /[,;] (?:and )?(?=then |finally )|[，；](?=然后|然後|接着|随后|最后)/;
/** "Mina signs in, opens the list, and picks a book" has one subject and three verbs. */
const NEXT_VERB =
  /, (?:and |then )*(?=[a-z/]+[^isu\W]s (?!(?:and|or|of|in|by|for|with|that|are) ))/;
/** It announces the steps, or sums them up. */
const ABOUT_STEPS =
  /\b(?:the following|as follows|these steps)\b|^(?:in (?:short|summary)|overall|(?:this|the (?:whole|entire)) (?:flow|journey|process))\b|siguientes|seguintes|suivantes|folgende|следующ|다음과 같|以下|如下/i;
const LABEL = /^(?:steps(?: \w+)?|.{0,10}(?:flow|流程|흐름|플로우|フロー))[:：]$/i;
const INLINE_NUMBER = /(?:^|(?<=\s))\(?\d\) |[①-⑨] ?/g;

function isOrdered(texts: string[], home: Block, parties: Parties): boolean {
  const place = placeOf(home);
  if (place === 'barred' || isTeamWork(home) || texts.length < FEWEST_STEPS) return false;
  if (texts.filter(saysOrder).length > (place === 'named' ? 0 : 1)) return tellsEvents(texts);
  if (parties.takeTurns(texts)) return tellsEvents(texts, place === 'free' ? 0.75 : 0.3);
  if (place === 'free' || namesSeveral(home)) return false;
  const { kind, role, text, parent = home } = home;
  // Bullets under the heading or label of one flow need no known verbs, unless it names a feature.
  const isFeature = /features|requirements/.test(contextOf(parent) ?? '');
  const isOwn = kind === 'heading' ? !isFeature : LABEL.test(text);
  if (isOwn && role === 'flow' && home.children.some((child) => child.kind === 'item'))
    return tellsEvents(texts, 0);
  // A list of flows has a name before each, where a list of steps says what happens.
  if (namesActor(texts[0] ?? '') && share(texts, fieldOf) < 0.5) return tellsEvents(texts, 0.3);
  // A long lead-in may hold a word such as "process" in passing.
  const isOwnName =
    role === 'flow' && (fieldOf(text)?.name ?? text).split(' ').length <= LONGEST_NAME;
  return (isOwnName || namesSeveral(parent)) && tellsEvents(texts, isOwnName ? 0.5 : 0.75);
}

/** The bullets right under a block, or else its paragraphs, if they are one list and that is a flow. */
export function bulletFlow(home: Block, parties: Parties): Found | undefined {
  const own = home.children.filter(({ role, isTitle }) => !isTitle && (role ?? 'flow') === 'flow');
  const items = own.filter(({ kind }) => kind === 'item');
  const isShort = ({ kind, text }: Block): boolean =>
    kind === 'text' && sentencesOf(text).length < FEWEST_STEPS;
  const all = items.length === 0 && home.role === 'flow' && own.every(isShort) ? own : items;
  const start = own.indexOf(all[0] ?? home);
  const isOneList = all.every(
    (each, at) => own[start + at] === each && !each.number && !each.isTask,
  );
  // What stands under an item describes it, unless the item names a flow.
  const isTitled = home.isTitle || home.role === 'flow' || namesSeveral(home.parent ?? home);
  // Among paragraphs, one chain of arrows is the flow, and the others speak of it.
  const chains = share(all, (each) => chainsIn(each).length);
  if (!isTitled || !isOneList || chains >= 0.5 || (chains > 0 && all !== items)) return undefined;
  const ends = [...all.slice(0, 1), ...all.slice(-1)].filter(({ text }) => ABOUT_STEPS.test(text));
  const steps = stepsOf(all.filter((bullet) => !ends.includes(bullet)));
  const texts = steps.map(({ text }) => text);
  if (!isOrdered(texts, home, parties)) return undefined;
  const background = ends.map(({ text }) => text);
  return { home, steps, doubt: 'unnumbered', background, isLiteral: placeOf(home) === 'free' };
}

/** A paragraph that tells a flow, by its sentences or by numbers such as "(1)" within it. */
export function proseFlow(block: Block, parties: Parties): Found | undefined {
  const { kind, text, line, isTitle, role, parent: home = block } = block;
  const isProse = (kind === 'text' || kind === 'item') && !isTitle && role !== 'aside';
  if (!isProse || chainsIn(block).length > 0) return undefined;
  const field = role === 'flow' || block.lead ? fieldOf(text) : undefined;
  const told = field?.value ?? text;
  const around = role ? block : home;
  const flowOf = (texts: string[]): Found => ({
    home,
    name: field?.name,
    steps: texts.map((step, index) => ({ number: index + 1, text: step, line, details: [] })),
  });
  const numbered = told.split(INLINE_NUMBER).slice(1);
  if (numbered.length >= FEWEST_STEPS) {
    const texts = numbered.map((part) => part.replace(/[,;]? (?:and |then )*$/, ''));
    if (placeOf(around) === 'barred' || /\bor \(?\d\)/.test(told)) return undefined;
    const isFlow = tellsEvents(texts, around.role === 'flow' ? 0 : 0.5);
    return isFlow ? { ...flowOf(texts), doubt: 'unnamed' } : undefined;
  }
  const joint = around.role === 'flow' ? new RegExp(`${THEN.source}|${NEXT_VERB.source}`) : THEN;
  const sentences = sentencesOf(told).map((sentence) => splitAll(sentence, joint));
  const isSeries =
    joint !== THEN && sentences.length === 1 && sentences.flat().length >= FEWEST_STEPS;
  const isTold = isOrdered(sentences.flat(), around, parties);
  if (!isTold && !(isSeries && !isTeamWork(around) && tellsEvents(sentences.flat(), 0.3)))
    return undefined;
  const isLiteral = !isTold || placeOf(around) === 'free';
  // A story opens with who someone is, and closes with what it is good for.
  const tells = (part: string): boolean =>
    !ABOUT_STEPS.test(part) && (saysOrder(part) || readingOf(part) === 'event');
  const start = sentences.findIndex((parts) => parts.some(tells));
  const end = sentences.findLastIndex((parts) => parts.some(tells)) + 1;
  const steps = sentences.splice(start, end - start).flat();
  return { ...flowOf(steps), background: sentences.flat(), doubt: 'unnumbered', isLiteral };
}

// A line of prose is drawn only where its own words, or the name of a flow, put its parts in order.
import { fieldOf } from '../prd/labels.js';
import type { Block } from '../prd/outline.js';
import { ARROW, masked, sentencesOf, splitAll } from '../prd/sentences.js';
import { namesActor, opensEvent, readingOf, saysOrder, share, tellsEvent } from './events.js';
import type { Found } from './found.js';
import { isPlan } from './orders.js';

const JOINT = /(?<=[,;]) |(?<=[，；])| (?=and then )/;
const AFTER = /^(?:upon|after|once) /i;
const MOMENT = /^(?:(?:up)?on(?! (?:the|this)\b)|after|once|when(?:ever)?) /i;
/** With a condition, a choice or a denial, not every part leads to the next. */
const FORKS =
  /\b(?:if|in (?:the )?case|unless|otherwise|else|either|not|never|instead|while|want|si|caso|wenn|jika)\b|, or [a-z]|n['’]t |если|如果|否则|[若或不]/i;

/** A comma ends a step only if another one opens after it, so a list of things stays whole. */
function clausesOf(sentence: string): string[] {
  const steps: string[] = [];
  for (const part of splitAll(sentence, JOINT)) {
    const [last = '', own] = [steps.at(-1), part.replace(/^(?:and|e|y|et|und|и|a(?= nast)) /, '')];
    const isLeadIn = steps.length === 1 && !last.includes(', ') && readingOf(last) === 'unknown';
    const opens = saysOrder(own) || /[;；]$/.test(last) || (opensEvent(own) && !isLeadIn);
    steps.push(opens ? own : [steps.pop() ?? [], part].flat().join(/，$/.test(last) ? '' : ' '));
  }
  return steps;
}

/** The sentences from the one that the first word of order goes on from, to the last such word. */
function orderedPart(sentences: string[][]): string[][] {
  const isOrdered = (steps: string[]): boolean =>
    steps.some(saysOrder) || (!!steps[2] && MOMENT.test(steps[0] ?? '') && steps.every(tellsEvent));
  const at = sentences.findIndex(isOrdered);
  const [first = ''] = sentences[at] ?? [];
  const start = at > 0 && saysOrder(first) && !/^first|^首?先/i.test(first) ? at - 1 : at;
  const last = sentences.findLastIndex((steps) => isOrdered(steps) || AFTER.test(steps[0] ?? ''));
  return at < 0 ? [] : sentences.slice(start, last + 1);
}

export function proseFlow(block: Block): Found[] {
  const { cells, text, line, role, isTitle, parent: home = block } = block;
  if (isTitle || cells || ARROW.test(text) || isPlan(block)) return [];
  const field = fieldOf(text);
  const all = sentencesOf(field?.value ?? text);
  const fork = all.findIndex((sentence) => FORKS.test(masked(sentence)));
  const sentences = all.slice(0, fork < 0 ? undefined : fork).map(clausesOf);
  const start = sentences.findIndex((steps) => steps.some(tellsEvent));
  const story = sentences.slice(start, sentences.findLastIndex((it) => it.some(tellsEvent)) + 1);
  const isTold =
    home.role === 'flow' && story.flat().some((step) => step.split(', ').some(namesActor));
  const isStory = (role === 'flow' || isTold) && share(story.flat(), tellsEvent) > 0.6;
  const told = isStory ? story : orderedPart(sentences);
  const texts = told.flat();
  const isStep = (step = ''): boolean => tellsEvent(step) || saysOrder(step);
  if (texts.length < 3 || share(texts, isStep) < 0.5 || !isStep(texts.at(-1))) return [];
  const steps = texts.map((step, at) => ({ number: at + 1, text: step, line, details: [] }));
  const doubt = texts.some(saysOrder) ? 'implied' : 'unnumbered';
  const saysMore = told.length < all.length;
  return [{ home, block, name: field?.name, steps, doubt, isExcerpt: true, saysMore }];
}

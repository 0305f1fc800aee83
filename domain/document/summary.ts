import { oneLine } from '../markdown.js';
import type { Convention } from './convention.js';
import { labelledValues } from './labelled-values.js';
import { ancestry, type Heading, type Outline, type Paragraph, plainText } from './outline.js';
import { scopesOf } from './scope.js';

const SUMMARY_LENGTH = 600;
const SHORT_VALUE = 80;

const VISION = /^(?:(?:the|our|product|project) )*vision\b|^(?:产品)?愿景/;
const PROBLEM = /^(?:(?:the|core|user|business) )*problems?\b|^问题(?:陈述|定义|描述|$)/;
const OVERVIEW =
  /^(?:(?:executive|product|project|feature|epic|introduction ?[/&]|introduction and) ?)?(?:overview|summary|goals?)\b|^(?:产品|项目)?(?:概述|简介|目标)|^(?:프로젝트 |제품 )?개요/;
const CONTEXT = /^(?:context|abstract)\b/;
const NO_PROSE = /^(?:(?:table of )?contents|status|release signoff checklist)$|^目录$/;
const ALERT = /^\[!\w+\](?![([])/;

/** Plain text: one paragraph for each section that it draws on. */
export function summaryOf(outline: Outline, { family }: Convention): string {
  const scopeOf = scopesOf(outline);
  const alerts = alertLines(outline);
  const prose = outline.blocks.filter(
    (block): block is Paragraph =>
      block.kind === 'paragraph' &&
      !alerts.has(block.line) &&
      scopeOf(block.heading) !== 'part' &&
      !NO_PROSE.test(block.heading?.key ?? ''),
  );
  // An RFC's Summary is meant as one, and its "Problem" may stand far down.
  const own = family === 'decision' ? textOf(sectionProse(prose, /^summary\b/, outline)) : '';
  if (own !== '') return cutAtWord(own, SUMMARY_LENGTH);
  const vision = sectionProse(prose, VISION, outline);
  const problem = sectionProse(prose, PROBLEM, outline).filter((block) => !vision.includes(block));
  const parts = [textOf(vision), textOf(problem)].filter((text) => text !== '');
  if (parts.length > 0) {
    return parts.map((text) => cutAtWord(text, SUMMARY_LENGTH / parts.length)).join('\n\n');
  }
  const overview =
    textOf(sectionProse(prose, OVERVIEW, outline)) || textOf(sectionProse(prose, CONTEXT, outline));
  return cutAtWord(overview || firstProse(prose), SUMMARY_LENGTH);
}

export function cutAtWord(text: string, length: number): string {
  if (text.length <= length) return text;
  const words = new Intl.Segmenter('en', { granularity: 'word' }).segment(
    text.slice(0, length + 50),
  );
  const end = words.containing(length - 1)?.index || length - 1;
  return `${text.slice(0, end).trimEnd()}…`;
}

/** An alert, such as `> [!WARNING]`, is an aside up to the end of its quote. */
function alertLines({ blocks, text, lineStarts }: Outline): Set<number> {
  const isQuoted = (line: number): boolean =>
    line < lineStarts.length && /^\s*>/.test(text.slice(lineStarts[line], lineStarts[line + 1]));
  const found = new Set<number>();
  for (const block of blocks) {
    if (block.kind !== 'paragraph' || !ALERT.test(block.source) || found.has(block.line)) continue;
    found.add(block.line);
    for (let line = block.end; isQuoted(line); line += 1) found.add(line);
  }
  return found;
}

/** The paragraphs of the first section so named that has any, its subsections included. */
function sectionProse(prose: Paragraph[], name: RegExp, { headings }: Outline): Paragraph[] {
  const isNamed = (heading: Heading): boolean =>
    name.test(heading.key) && (heading !== headings[0] || heading.level > 1);
  const sectionOf = (block: Paragraph): Heading | undefined =>
    ancestry(block.heading).findLast(isNamed);
  const first = prose.find(sectionOf);
  return first ? prose.filter((block) => sectionOf(block) === sectionOf(first)) : [];
}

function firstProse(prose: Paragraph[]): string {
  for (const { source } of prose) {
    const lines = source.split('\n').filter((line) => !isDetail(line));
    const text = oneLine(plainText(lines.join('\n')));
    if (text !== '') return text;
  }
  return '';
}

/** A line such as `**Date:** 2030-01-10`. */
function isDetail(line: string): boolean {
  const values = labelledValues(line.slice(0, 1000));
  return values.length > 0 && values.every(({ start, end }) => end - start <= SHORT_VALUE);
}

/** On one line, with a semicolon after each bullet or paragraph that ends in no mark. */
function textOf(paragraphs: Paragraph[]): string {
  let text = '';
  for (const { source } of paragraphs) {
    if (text.length > SUMMARY_LENGTH) break;
    const next = oneLine(plainText(source));
    const joint = /[\p{L}\p{N})]$/u.test(text) ? '; ' : ' ';
    if (next !== '') text = text === '' ? next : text + joint + next;
  }
  return text;
}

import DOMPurify from 'dompurify';
import MarkdownIt, { type Token } from 'markdown-it';
import { readSections } from '../../domain/document/sections.js';
import { pageOf } from '../links.js';

const HTML_COMMENT = /<!--(?:(?!<!--)[^])*?-->/g;
/** Tags that documents use for layout. Any other tag, or one with an attribute, stays text. */
const LAYOUT_TAG = /&lt;(\/?(?:br|details|summary|sub|sup|kbd))\s*\/?&gt;/gi;
const MARKER =
  /(?<![\p{L}\p{N}_])(?:DECISION|RATIONALE|SUPPORT|QUESTION|Q|PARTIAL|ANSWER|ACTION|TODO|ASSIGNED|DONE|CONCERN|RESOLVED|VOTE):/gu;
const TASK_BOX = /^\[([ x])\] /i;
const OUTSIDE_LINK = /^(https?|mailto):/i;
const SERVED_FILE = /\.(md|mmd|puml)$/i;
/** The page has an h1, and the card around the text an h2. */
const HEADING_SHIFT = 2;

const markdown = new MarkdownIt({ html: true, linkify: true });
// Otherwise a file name such as plan.md would link to a domain in Moldova.
markdown.linkify.set({ fuzzyLink: false });
const { escapeHtml } = markdown.utils;
const { rules } = markdown.renderer;

function htmlAsText(html = ''): string {
  return escapeHtml(html.replace(HTML_COMMENT, '')).replace(LAYOUT_TAG, '<$1>');
}

rules.html_inline = (tokens, index) => htmlAsText(tokens[index]?.content);
rules.html_block = (tokens, index) => {
  const html = htmlAsText(tokens[index]?.content).trim();
  return html === '' || html.startsWith('<') ? html : `<p>${html}</p>`;
};
rules.text = (tokens, index) =>
  escapeHtml(tokens[index]?.content ?? '')
    .replace(MARKER, '<b class="marker">$&</b>')
    .replace(TASK_BOX, (_box, mark) => (mark === ' ' ? '☐ ' : '☑ '));
// Wrapped prose flows on, but a new sentence or a bold label on its own line is meant to stay there.
rules.softbreak = (tokens, index) => {
  const endsSentence = /[.!?:]$/.test(tokens[index - 1]?.content ?? '');
  const next = tokens
    .slice(index + 1, index + 3)
    .find(({ type, content }) => type !== 'text' || content);
  return endsSentence || next?.type === 'strong_open' ? '<br>' : '\n';
};
// Loading an image would tell its host who is reading.
rules.image = (tokens, index) => `<i>[Image: ${escapeHtml(tokens[index]?.content ?? '')}]</i>`;
// What scrolls sideways must be reachable by keyboard.
rules.table_open = () => '<table tabindex="0">';
rules.fence = rules.code_block = (tokens, index) =>
  `<pre tabindex="0"><code>${escapeHtml(tokens[index]?.content ?? '')}</code></pre>`;

/** Where a link in the file at `path` leads, if it is somewhere that the dashboard can go. */
function linkTarget(href: string, path: string): string | undefined {
  if (OUTSIDE_LINK.test(href)) return href;
  if (href.startsWith('#') || href.startsWith('//') || href.includes(':')) return undefined;
  const { pathname } = new URL(href, `file://${pageOf.file(path).slice('/files'.length)}`);
  if (!SERVED_FILE.test(pathname)) return undefined;
  return (pathname.endsWith('.discussion.md') ? '/discussions' : '/files') + pathname;
}

function adapt(token: Token, path: string): void {
  if (token.type.startsWith('heading_')) {
    token.tag = `h${Math.min(Number(token.tag.slice(1)) + HEADING_SHIFT, 6)}`;
  }
  if (token.type === 'link_open') {
    const target = linkTarget(String(token.attrGet('href')), path);
    token.attrs = target ? [['href', target]] : [];
    if (target) token.attrSet('rel', 'noreferrer');
  }
  for (const child of token.children ?? []) adapt(child, path);
}

export type Part = { html: string } | { diagram: string };

function htmlPart(tokens: Token[]): Part {
  return { html: DOMPurify.sanitize(markdown.renderer.render(tokens, markdown.options, {})) };
}

/** Safe HTML, with the Mermaid diagrams between its parts. Links are relative to `path`. */
export function renderParts(text: string, path: string): Part[] {
  const tokens = markdown.parse(text, {});
  const parts: Part[] = [];
  let start = 0;
  for (const [index, token] of tokens.entries()) {
    adapt(token, path);
    if (token.type !== 'fence' || token.level > 0 || token.info.trim() !== 'mermaid') continue;
    parts.push(htmlPart(tokens.slice(start, index)), { diagram: token.content });
    start = index + 1;
  }
  return [...parts, htmlPart(tokens.slice(start))];
}

/** The sections, under the names that the service knows them by. */
export function sectionHeadings(text: string): string[] {
  return readSections(text).flatMap(({ heading }) => heading || []);
}

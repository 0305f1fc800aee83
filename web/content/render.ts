import Slugger from 'github-slugger';
import { splitFrontMatter } from '../../domain/markdown/front-matter.js';
import { humanize } from '../words.js';
import { safeHtml } from './safe-html.js';
import { anchorId, imageSource, linkTarget } from './targets.js';

const MARKER =
  /(?<![\p{L}\p{N}_])((?:DECISION|RATIONALE|SUPPORT|QUESTION|Q|PARTIAL|ANSWER|ACTION|TODO|ASSIGNED|DONE|CONCERN|RESOLVED|VOTE):)/u;
const TASK_BOX = /^\[([ x])\] /i;
const ALERT = /^\[!(note|tip|important|warning|caution)\][ \t]*(\n|$)/i;
const ALERT_TONES: Record<string, string> = {
  note: 'accent',
  tip: 'good',
  important: 'accent',
  warning: 'warn',
  caution: 'bad',
};
/** The page has its own first level. */
const FIRST_HEADING_LEVEL = 2;

/** Marks what the dashboard puts among a text's own words. No quote holds it. */
export const ADDED = 'data-added';

/** A text, ready for the page. */
export interface Rendering {
  root: HTMLElement;
  /** Where each Mermaid diagram is to be drawn. */
  diagrams: { host: HTMLElement; source: string }[];
  frontMatter?: string;
}

export function addedElement(tag: string, className: string, text = ''): HTMLElement {
  const element = Object.assign(document.createElement(tag), { className, textContent: text });
  element.setAttribute(ADDED, '');
  return element;
}

export function textNodesOf(root: Node): Text[] {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT, {
    acceptNode(node) {
      if (node instanceof Text) return NodeFilter.FILTER_ACCEPT;
      return (node as Element).hasAttribute(ADDED)
        ? NodeFilter.FILTER_REJECT
        : NodeFilter.FILTER_SKIP;
    },
  });
  const nodes: Text[] = [];
  while (walker.nextNode()) nodes.push(walker.currentNode as Text);
  return nodes;
}

function takeDiagrams(html: DocumentFragment): Rendering['diagrams'] {
  return [...html.querySelectorAll('pre > code[class="language-mermaid" i]')].map((code) => {
    const host = addedElement('div', 'embedded');
    code.parentElement?.replaceWith(host);
    return { host, source: code.textContent };
  });
}

/** A text's own classes could dress it up as a part of the dashboard. */
function nameParts(html: DocumentFragment): void {
  for (const element of html.querySelectorAll(`[class]:not([${ADDED}])`)) {
    if (element.matches('.footnote-ref, .footnote-backref') && !/\p{L}/u.test(element.textContent))
      element.setAttribute(ADDED, '');
    else if (element.className !== 'footnotes') element.removeAttribute('class');
  }
  for (const element of html.querySelectorAll('[id], [name]')) {
    element.id = anchorId(element.id || (element.getAttribute('name') ?? ''));
    element.removeAttribute('name');
  }
}

function placeHeadings(html: DocumentFragment, hasAnchors: boolean): void {
  const slugger = new Slugger();
  const above: string[] = [];
  for (const heading of html.querySelectorAll('h1, h2, h3, h4, h5, h6')) {
    // A screen reader gets levels without gaps, whichever ones the text uses.
    while ((above.at(-1) ?? '') >= heading.tagName) above.pop();
    const placed = html.ownerDocument.createElement(
      `h${Math.min(FIRST_HEADING_LEVEL + above.length, 6)}`,
    );
    above.push(heading.tagName);
    placed.className = `as-${heading.localName}`;
    if (hasAnchors) placed.id = heading.id || anchorId(slugger.slug(heading.textContent.trim()));
    placed.append(...heading.childNodes);
    heading.replaceWith(placed);
  }
}

function pointLinks(html: DocumentFragment, path: string): void {
  for (const link of html.querySelectorAll('a[href]')) {
    const target = linkTarget(link.getAttribute('href') ?? '', path);
    link.setAttribute('rel', 'noreferrer');
    if (target) link.setAttribute('href', target);
    else link.removeAttribute('href');
  }
}

function pointImages(html: DocumentFragment, path: string): void {
  for (const image of html.querySelectorAll('img')) {
    const src = image.getAttribute('src') ?? '';
    const source = imageSource(src, path);
    const isOutside = /^(https?:)?\/\//i.test(src);
    const describe = (why: string): void => {
      const isLink = isOutside && !image.closest('a');
      const text = `[${why}: ${image.alt || src.split('/').at(-1)}]`;
      const description = addedElement(isLink ? 'a' : 'span', 'unshown', text);
      if (isLink) Object.assign(description, { href: src, rel: 'noreferrer' });
      image.replaceWith(description);
    };
    if (source === undefined) {
      describe(isOutside ? 'Outside image' : 'Image not shown');
      continue;
    }
    image.setAttribute('src', source);
    if (!image.hasAttribute('alt')) image.alt = src.split('/').at(-1)?.slice(0, 100) ?? '';
    image.addEventListener('error', () => describe('Image not shown'));
  }
}

/** The text node that an element starts with, or that its first paragraph does. */
function openingOf(element: Element): Text | undefined {
  const paragraph = element.querySelector(':scope > p:first-child');
  const first = element.firstChild?.textContent?.trim()
    ? element.firstChild
    : paragraph?.firstChild;
  return first instanceof Text ? first : undefined;
}

function showAlertsAndTasks(html: DocumentFragment): void {
  for (const element of html.querySelectorAll('blockquote, li')) {
    const opening = openingOf(element);
    const [mark, word = ''] =
      (element.matches('li') ? TASK_BOX : ALERT).exec(opening?.data ?? '') ?? [];
    if (!opening || !mark) continue;
    opening.deleteData(0, mark.length);
    if (element.matches('li')) {
      opening.before(addedElement('span', 'task-box', word === ' ' ? '☐ ' : '☑ '));
    } else {
      element.className = `alert ${ALERT_TONES[word.toLowerCase()]}`;
      opening.before(addedElement('strong', 'alert-title', humanize(word)));
    }
  }
}

function showMarkers(html: DocumentFragment): void {
  for (const node of textNodesOf(html)) {
    if (!MARKER.test(node.data) || node.parentElement?.closest('code, pre')) continue;
    const parts = node.data.split(MARKER);
    node.replaceWith(
      ...parts.map((part, index) => (index % 2 ? addedElement('b', 'marker', part) : part)),
    );
  }
}

/** What a reader sees of a text, as GitHub would show it. Its links are relative to `path`. */
export function render(text: string, path: string, isDocument = false): Rendering {
  const { yaml, body } = isDocument ? splitFrontMatter(text) : { yaml: undefined, body: text };
  const html = safeHtml(body, isDocument);
  const diagrams = takeDiagrams(html);
  nameParts(html);
  placeHeadings(html, isDocument);
  pointLinks(html, path);
  pointImages(html, path);
  showAlertsAndTasks(html);
  if (!isDocument) showMarkers(html);
  // What scrolls sideways must be reachable by keyboard.
  for (const element of html.querySelectorAll<HTMLElement>('pre, table')) element.tabIndex = 0;
  // Made apart from the page, so that no image loads unless the text is shown.
  const root = Object.assign(html.ownerDocument.createElement('div'), {
    className: 'prose',
    dir: 'auto',
  });
  root.append(html);
  return { root, diagrams, frontMatter: yaml?.trimEnd() };
}

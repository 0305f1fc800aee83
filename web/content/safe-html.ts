import DOMPurify from 'dompurify';
import MarkdownIt from 'markdown-it';
import footnotes from 'markdown-it-footnote';

const TAGS = [
  'a abbr b bdo blockquote br caption center cite code col colgroup dd del details dfn div dl dt em',
  'figcaption figure h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p picture pre q rt ruby s',
  'samp section small source span strike strong sub summary sup table tbody td tfoot th thead tr',
  'tt u ul var wbr',
].flatMap((names) => names.split(' '));
const ATTRIBUTES =
  'align alt class colspan dir href id name open rowspan src start title type value width';
const HTML_COMMENT = /<!--(?:(?!<!--)[^])*?-->/g;
/** Any other tag, such as the one in `Vec<T>`, and any with a handler or an open quote, is something to read. */
const NO_LAYOUT_TAG = new RegExp(
  `<(?!/?(?:${TAGS.join('|')})(?=[\\s/>])(?![^<>]*\\son\\w+\\s*=)(?:[^<>"']|"[^<"]*"|'[^<']*')*>)`,
  'gi',
);

/** In a comment, "put this in a <table>" means the word. */
const NO_COMMENT_TAG = /<(?!\/?(?:br|details|summary|sub|sup|kbd)\s*\/?>)/gi;

const markdown = new MarkdownIt({ html: true, linkify: true }).use(footnotes);
// Otherwise a file name such as plan.md would link to a domain in Moldova.
markdown.linkify.set({ fuzzyLink: false });
// GitHub has no such notes, and `x^[2]` is no footnote there.
markdown.disable('footnote_inline');
const { rules } = markdown.renderer;

function layoutOnly(html = '', isDocument: unknown): string {
  return html
    .replace(HTML_COMMENT, '')
    .replace(isDocument ? NO_LAYOUT_TAG : NO_COMMENT_TAG, '&lt;');
}

rules.html_inline = (tokens, index, _options, env) =>
  layoutOnly(tokens[index]?.content, env?.isDocument);
rules.html_block = (tokens, index, _options, env) => {
  const html = layoutOnly(tokens[index]?.content, env?.isDocument);
  return html.trimStart().startsWith('&lt;') ? `<p>${html}</p>` : html;
};
rules.footnote_caption = (tokens, index) => `[${Number(tokens[index]?.meta?.id) + 1}]`;
rules.th_open = rules.td_open = (tokens, index) => {
  const side = String(tokens[index]?.attrGet('style') ?? '').split(':')[1];
  return `<${tokens[index]?.tag}${side ? ` align="${side}"` : ''}>`;
};
// Wrapped prose flows on. A bold label, or a comment's next sentence, is meant to start a line.
rules.softbreak = (tokens, index, _options, env) => {
  const endsSentence = !env?.isDocument && /[.!?:]$/.test(tokens[index - 1]?.content ?? '');
  const [open, label, , rest] = tokens
    .slice(index + 1, index + 6)
    .filter(({ type, content }) => type !== 'text' || content);
  const hasColon = label?.content.endsWith(':') || rest?.content.startsWith(':');
  return endsSentence || (open?.type === 'strong_open' && hasColon) ? '<br>\n' : '\n';
};

let textsRendered = 0;

/** Markdown as elements that run no script. They load nothing until they are put on the page. */
export function safeHtml(text: string, isDocument: boolean): DocumentFragment {
  // Several comments on one page may each have a first footnote.
  const docId = isDocument ? undefined : String((textsRendered += 1));
  const html = DOMPurify.sanitize(markdown.render(text, { isDocument, docId }), {
    ALLOWED_TAGS: TAGS.filter((tag) => tag !== 'source'),
    ALLOWED_ATTR: ATTRIBUTES.split(' '),
    ALLOW_DATA_ATTR: false,
    ALLOW_ARIA_ATTR: false,
    // Every id and name gets a prefix before the page has it.
    SANITIZE_DOM: false,
    RETURN_DOM_FRAGMENT: true,
  });
  return html ?? new DocumentFragment();
}

import { bySection, type Check } from './fault.js';
import { quoteOf, type Part } from './page.js';

const PLACEHOLDERS = [
  /\b(?:TBD|TBC|TBA|FIXME)\b|(?<![\w/=.-])XXX(?![\w/.-]\w)|\?\?\?/,
  /\bTODO(?=:|\(| [–—-] |[.\])]?$)|(?:^|[.!?] |[[(])TODO (?![Ll]ist|[Aa]pp|[Ii]tem|comment|marker|[|/→])|\| TODO\b/,
  /^(?:tbd|todo)\b[.:]?(?:$|(?<=:) )|(?<=^|[:|(] ?|\b(?:is|are|still|yet) )to be (?:determined|decided|defined|written|filled in)(?: later| by \w+)?(?=[.)]| \||$)|^(?:coming soon|placeholder|wip|to come)\.?$|\blorem ipsum\b|\bfill (?:me|this) in\b/i,
  /\{\{[^{}]+\}\}|\[(?:[A-Z]+ )+HERE\]|^<!-- (?:TODO|TBD|FIXME)\b/,
  /[[<](?:insert|describe|fill in|add|enter|your|placeholder)\b[^[\]<>]* [^[\]<>]*[a-z]{2}[^[\]<>]*[\]>](?=\.?$| \|)|\[(?:insert|describe|placeholder)\b[^[\]]*\]/i,
];

const OPEN_SECTION =
  /\b(?:open|unresolved|outstanding|unanswered|remaining|pending)\b.*\b(?:questions?|issues|points|items|decisions)\b|^[\d. ]*questions$/i;
const OPEN_MARK = /^(?:open question|question|Q\d*):/i;
const ANSWERED =
  /\b(?:answer(?:ed)?|resolved|resolution|decided|decision|closed|A)\b ?[:|)]|\| (?:resolved|closed|decided|answered)|^\[x\]|✅|\? *(?:→|->|[–—-] |Yes\b|No\b)/i;

function isInOpenSection({ headings, leadIn }: Part): boolean {
  if (leadIn !== undefined && leadIn.length < 40 && OPEN_SECTION.test(leadIn)) return true;
  return (
    headings.some((heading) => OPEN_SECTION.test(heading)) &&
    !/\b(?:resolved|answered|closed)\b/i.test(headings.at(-1) ?? '')
  );
}

export const placeholders: Check = ({ parts }) => {
  const places = parts.flatMap((part) => {
    const prose = part.prose.replace(/"[^"]*"|“[^“”]*”/g, '…');
    const mark = PLACEHOLDERS.map((pattern) => pattern.exec(prose)?.[0]).find(Boolean);
    return mark && !(isInOpenSection(part) && prose.includes('?'))
      ? quoteOf(part, mark.replace(/^\W+/, ''))
      : [];
  });
  return bySection(places, (where) => ({
    topic: 'Placeholder',
    question: `Something in ${where} is still to be filled in. What should it say?`,
    blocking: true,
  }));
};

/** What stands under a question, or right after one that is a paragraph or heading, is its answer. */
function isFollowedUp(part: Part, next: Part | undefined): boolean {
  if (!next || (next.kind === 'heading' && (part.kind !== 'heading' || next.level <= part.level)))
    return false;
  if (next.prose.endsWith('?')) return false;
  return part.kind === 'item'
    ? next.level > part.level || /^(A|Answer)\b ?:/i.test(next.prose)
    : part.kind !== 'row';
}

export const unansweredQuestions: Check = ({ parts }) => {
  const places = parts.filter((part, index) => {
    const { prose, kind, isQuoted, section = '' } = part;
    const asks =
      prose.includes('?') || (kind === 'item' && /^(whether|how|what|which|who)\b/i.test(prose));
    if (isQuoted || !asks || ANSWERED.test(prose)) return false;
    if (isInOpenSection(part))
      return !(prose.endsWith('?') && isFollowedUp(part, parts[index + 1]));
    const isMarked =
      OPEN_MARK.test(prose) ||
      /^should we\b[^.?]*\?$/i.test(prose) ||
      (kind === 'item' && /\brequirements$/i.test(section));
    return (
      isMarked &&
      prose.endsWith('?') &&
      (/^open/i.test(prose) || !isFollowedUp(part, parts[index + 1]))
    );
  });
  const quotes = places.map((part) => ({
    ...quoteOf(part, '?'),
    section: part.headings.find((heading) => OPEN_SECTION.test(heading)) ?? part.section,
  }));
  return bySection(quotes, (where) => ({
    topic: 'Unanswered question',
    question: `What ${where} asks has no answer yet. What is the answer, or who decides it and when?`,
    blocking: false,
  }));
};

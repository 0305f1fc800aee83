import { runInNewContext } from 'node:vm';
import { badRequest } from '../../../domain/errors.js';
import type { CodeownersRules } from '../../store/store.js';

const MATCHING_MS = 1000;
const WORD_OR_COMMENT = /(?:\\.|[^\\\s#])+|#.*/g;
const OWNER = /^[\w.-]+(\/[\w.-]+)?$/;
const IGNORES_CASE = '(?i)';
/** Gitea's expressions are Go's. These mean something else in JavaScript, or nothing. */
const ONLY_GO = /\\[aACpPQz]|\\x\{|\[:\^?[a-z]+:\]|\[\^?\]|\(\?(P<|[-imsU]+[:)])/;
/** Go has no lookaround and no backreference, so Gitea skips such a line. */
const ONLY_JAVASCRIPT = /\(\?<?[=!]|\\[1-9k]/;

/** Each line is a regular expression for the whole path. All lines that match count. */
export const giteaCodeowners: CodeownersRules = {
  places: ['CODEOWNERS', 'docs/CODEOWNERS', '.gitea/CODEOWNERS'],
  ownersOf(text, path) {
    const rules = text.split('\n').flatMap((line) => ruleOf(line) ?? []);
    const owners = withinTime(() =>
      rules.flatMap((rule) => (rule.expression.test(path) === rule.isNegated ? [] : rule.owners)),
    );
    return [...new Set(owners)];
  },
};

function ruleOf(
  line: string,
): { expression: RegExp; isNegated: boolean; owners: string[] } | undefined {
  // A backslash only protects the next sign, so the expression's own are written twice.
  const [first, ...names] = (line.match(WORD_OR_COMMENT) ?? [])
    .filter((word) => !word.startsWith('#'))
    .map((word) => word.replace(/\\(.)/g, '$1'));
  const owners = names.map((name) => name.replace(/^@/, '')).filter((name) => OWNER.test(name));
  if (!first || owners.length === 0) return undefined;
  const pattern = first.replace(/^!/, '');
  const ignoresCase = pattern.startsWith(IGNORES_CASE);
  const source = ignoresCase ? pattern.slice(IGNORES_CASE.length) : pattern;
  const signs = source.replaceAll('\\\\', '_');
  if (ONLY_JAVASCRIPT.test(signs)) return undefined;
  const [unread] = ONLY_GO.exec(signs) ?? [];
  if (unread) {
    // To skip the line would leave out owners whom Gitea asks.
    throw badRequest(
      'invalid_codeowners',
      `Plenum cannot read ${unread} in the pattern ${first} of CODEOWNERS. Write it without.`,
    );
  }
  try {
    // Go lets a leading `*` repeat the anchor, which makes `*.md` fit every Markdown file.
    const expression = new RegExp(`(?:^)${source}$`, ignoresCase ? 'i' : '');
    return { expression, isNegated: first !== pattern, owners };
  } catch {
    return undefined;
  }
}

/** A pull request chooses its paths, and one made for a careless pattern could take for ever. */
function withinTime<Result>(work: () => Result): Result {
  try {
    return runInNewContext('work()', { work }, { timeout: MATCHING_MS }) as Result;
  } catch {
    throw badRequest(
      'invalid_codeowners',
      'A pattern in CODEOWNERS takes too long to match. Write it without nested repetition, such as (a+)+.',
    );
  }
}

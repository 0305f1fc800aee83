import { RE2JS, RE2JSSyntaxException } from 're2js';
import type { CodeownersRules } from '../../store/store.js';

const WORD_OR_COMMENT = /(?:\\.|[^\\\s#])+|#.*/g;
const OWNER = /^[\w.-]+(\/[\w.-]+)?$/;

/** Each line is a regular expression of Go's for the whole path. All lines that match count. */
export const giteaCodeowners: CodeownersRules = {
  places: ['CODEOWNERS', 'docs/CODEOWNERS', '.gitea/CODEOWNERS'],
  ownersOf: (text, path) => [...new Set(text.split('\n').flatMap((line) => ownersBy(line, path)))],
};

function ownersBy(line: string, path: string): string[] {
  // A backslash only protects the next sign, so the expression's own are written twice.
  const [first = '', ...names] = (line.match(WORD_OR_COMMENT) ?? [])
    .filter((word) => !word.startsWith('#'))
    .map((word) => word.replace(/\\(.)/g, '$1'));
  const owners = names.map((name) => name.replace(/^@/, '')).filter((name) => OWNER.test(name));
  const pattern = first.replace(/^!/, '');
  try {
    const matches = RE2JS.compile(`^${pattern}$`).matcher(path).find();
    return matches === (first === pattern) ? owners : [];
  } catch (error) {
    if (error instanceof RE2JSSyntaxException) return [];
    throw error;
  }
}

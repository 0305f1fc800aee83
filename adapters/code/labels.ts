// Source text as the label of a frame.
import type { Node } from '@vscode/tree-sitter-wasm';
import { shorten } from '../../domain/words.js';
import { childrenOf, field } from './outline-builder.js';

const MAX_QUOTED = 60;

const LITERALS = ['string', 'template_string', 'regex'];
const IGNORED = ['comment', 'line_continuation'];

/** Stands for a literal while the text around it is tidied. */
const LITERAL_MARK = '\uFFFC';

const SINGLE_TERM = /^(identifier|attribute|call|subscript|(member|call|subscript)_expression)$/;

const PAIRS = [
  ['==', '!='],
  ['===', '!=='],
  ['is', 'is not'],
] as const;
const OPPOSITES = new Map(
  PAIRS.flatMap(([one, other]): [string, string][] => [
    [one, other],
    [other, one],
  ]),
);

function bare(node: Node | undefined): Node | undefined {
  return node?.type === 'parenthesized_expression' ? bare(childrenOf(node)[0]) : node;
}

/** The same however the lines are broken, and whatever comments they have. */
export function quote(source: Node | undefined): string {
  const node = bare(source);
  if (!node) return '';
  const { text, startIndex } = node;
  const literals: string[] = [];
  let code = '';
  let end = 0;
  for (const part of node.descendantsOfType([...LITERALS, ...IGNORED])) {
    if (!part || part.startIndex - startIndex < end) continue;
    const isLiteral = LITERALS.includes(part.type);
    if (isLiteral) literals.push(part.text.replace(/\s*\n\s*/g, ' '));
    code += text.slice(end, part.startIndex - startIndex) + (isLiteral ? LITERAL_MARK : ' ');
    end = part.endIndex - startIndex;
  }
  const tidied = (code + text.slice(end))
    .replace(/(?<=[([])\s+|,?\s+(?=[)\]])|\s+(?=\??\.\w)|;$/g, '')
    .replace(/\s+/g, ' ')
    .replaceAll(LITERAL_MARK, () => literals.shift() ?? '');
  return shorten(tidied.trim(), MAX_QUOTED);
}

/** `word` before a condition, in parentheses unless it is a single term. */
export function prefixed(word: string, source: Node | undefined): string {
  const node = bare(source);
  return SINGLE_TERM.test(node?.type ?? '') ? `${word} ${quote(node)}` : `${word} (${quote(node)})`;
}

export function negate(source: Node | undefined): string {
  const node = bare(source);
  const isDenial = node?.type === 'not_operator' || field(node, 'operator')?.text === '!';
  if (isDenial) return quote(field(node, 'argument'));
  const [left, operator, right, ...more] = node?.children ?? [];
  const opposite = more.length === 0 && OPPOSITES.get(operator?.type ?? '');
  if (!opposite || !left || !right || bare(left) !== left || bare(right) !== right)
    return prefixed('not', node);
  return shorten(`${quote(left)} ${opposite} ${quote(right)}`, MAX_QUOTED);
}

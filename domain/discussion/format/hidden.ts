import type { Token } from '../../markdown.js';
import { blockTokens, closerOf, isBlank, missingCloser, openingAt } from './blocks.js';
import type { Passage, Warning } from './entry.js';
import { isRecordStart } from './records.js';

const SPOKEN_VOTE = /^[^:]{1,60}: .*\bVOTE:/;

/** Comments that a slip in hand-written Markdown has turned into code or HTML. */
export function hiddenByMarkdown(passage: Passage, precedesRecord: boolean): Warning[] {
  if (!passage.lines.some((text) => /^ {0,3}(```|~~~|<)/.test(text))) return [];
  const blocks = blockTokens(passage.lines).filter(({ level, map }) => level === 0 && map);
  return commentsInLastBlock(blocks.at(-1), passage, precedesRecord);
}

/** Plenum closes an open block before it appends, so one that ends at a record may have been open. */
function commentsInLastBlock(
  block: Token | undefined,
  { lines, line }: Passage,
  precedesRecord: boolean,
): Warning[] {
  if (!block?.map || closerOf(block) === undefined) return [];
  const inside = lines.slice(...block.map).filter((text) => !isBlank(text));
  if (inside.length < 2 || inside.some(isRecordStart)) return [];
  const holdsComment = inside.some(
    (text, index) => openingAt(inside, index) !== undefined || SPOKEN_VOTE.test(text),
  );
  if (!holdsComment || !(precedesRecord || missingCloser(lines))) return [];
  return [
    {
      line: line + block.map[0],
      message:
        'the code or HTML that opens here hides a comment; if that one is meant to count, close this above it',
    },
  ];
}

import type { ReadComment } from './comments.js';
import type { Warning } from './format/entry.js';
import { fullName } from './full-name.js';
import type { Roster } from './roster.js';

const CAPITALIZED = /^\p{Lu}.*\p{Ll}/u;
/** Words that often start a sentence after a mention. */
const NO_SURNAMES = new Set(
  `please thanks thank can could would should shall do does did is are was have has what why how
  when where who which the this that these it we you your our my if any let yes no good see
  and but`.split(/\s+/),
);

/** `@Ann Lee` goes to Ann if nobody is known as Ann Lee, and that may be another Ann. */
export function doubtfulNames(comments: ReadComment[], roster: Roster): Warning[] {
  return comments.flatMap(({ mentions, markers, bodyLine }) =>
    mentions.flatMap(({ to, nextWords, line }) => {
      // A mere mention is too often followed by a sentence, as in "@bo Agreed".
      if (!markers.some((one) => one.line === line && /^(?:ACTION|TODO)$/.test(one.word)))
        return [];
      const [next = ''] = nextWords;
      const isSurname =
        CAPITALIZED.test(next) && !NO_SURNAMES.has(next.toLowerCase()) && !roster.knows(next);
      const isPerson = to.toLowerCase() !== 'all' && !roster.isAgent(to);
      if (!isSurname || !isPerson || fullName(to, nextWords, roster.knows) !== to) return [];
      return {
        line: bodyLine + line,
        message: `"@${to} ${next}" goes to ${to}, since nobody is known as ${to} ${next}; if that is someone else, list them as a participant or under people`,
      };
    }),
  );
}

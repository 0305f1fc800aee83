import type { Check, Fault } from './fault.js';
import { isUnder, quoteOf, readPage, type Page, type Quote } from './page.js';
import { referencesIn } from './references.js';

const ENDED = /^\W*(?:super[sc]eded|deprecated|replaced|obsoleted?|withdrawn|retired|rejected)\b/i;
const SUCCESSOR =
  /^\W*(?:(?:note|warning|update)\W+)?(?:(?:accepted|approved)\W+(?:now |later )?|this \w+ (?:is|was|has been) )?(?:super[sc]eded|replaced|obsoleted)[ _-]by\b:? (?!\W*(?:n\/a|none|null|$))/i;
const ENDED_ON = /^(?:super[sc]eded|deprecated|withdrawn|rejected)(?: on)?: \d{4}-/i;
const PARTLY =
  /\b(?:in part|partly|partially|remains? (?:valid|in force)|still (?:applies|stands|holds))\b/i;
/** Anywhere in a sentence, these show that the author knows. */
const KNOWS_IT =
  /super[sc]ed|replaced|deprecated|obsolet|no longer|withdr[ae]w|rejected|revisit|amend|revers/i;
/** These are everyday words, so they count only in the citation's own clause. */
const LOOKS_BACK =
  /replac|deprecat|previous|former|\bold\b|instead of|retire|reject|original|earlier|unlike|\bbefore\b|started out|used to|\bwas\b/i;
/** With these, the past is still in force. */
const STILL =
  /\b(?:still|as before|unchanged|continues? to|remains?|rel(?:y|ies) on|builds on|depends on|as (?:decided|agreed))\b/i;
const RELIES =
  /\b(?:follows?|following|per|rel(?:y|ies)|builds? on|based on|depends? on|according to|in line with|under|uses?|using|(?:defined|described|decided|set out|specified|established|required|agreed|chosen) (?:in|by)|requires|mandates|prescribes|governs|applies|laid (?:down|out) in|keeps? to|conforms? to)\b/i;
const ONLY_MENTIONS = /prior art|alternative|history|references|related|see also|links/i;
const CUE_REACH = 60;
const PARTS_OF_THE_HEAD = 16;

/** The words that say that a document no longer stands: in front matter, a field or a section. */
function endOf({ frontMatter = '', parts }: Page): string | undefined {
  const head = [
    ...frontMatter.split('\n'),
    ...parts.slice(0, PARTS_OF_THE_HEAD).map(({ prose }) => prose),
  ];
  const statuses = [
    ...head.flatMap((line) => /\bstatus ?[:|] ?["']?([^"|]*)/i.exec(line)?.[1] ?? []),
    ...parts
      .filter(({ kind, section }) => kind !== 'heading' && /^status\W*$/i.test(section ?? ''))
      .map(({ prose }) => prose),
  ];
  // "Superseded by" may stand below an "Accepted" that nobody removed.
  const ends = [
    ...statuses.filter((text) => ENDED.test(text) || SUCCESSOR.test(text)),
    ...head.filter((text) => SUCCESSOR.test(text) || ENDED_ON.test(text)),
  ];
  return (ends.find((text) => /[ _-]by\b/i.test(text)) ?? ends[0])?.trim();
}

function knowsOfEnd({ section = '', text }: Quote, words: string): boolean {
  const clause =
    text.split(/[,;] (?=and |but |which |so )/).find((each) => each.includes(words)) ?? text;
  return (
    KNOWS_IT.test(`${section} ${text}`) ||
    (LOOKS_BACK.test(`${section} ${clause}`) && !STILL.test(text))
  );
}

export const supersededDecisions: Check = (page, { files, number = Infinity }) => {
  if (endOf(page)) return [];
  const references = page.parts.flatMap((part) =>
    referencesIn(part).map((each) => ({ ...each, part })),
  );
  const byPath = new Map([...files.values()].map(({ path, text = '' }) => [path, text]));
  return [...byPath].flatMap(([path, text]): Fault[] => {
    const cited = readPage(text);
    const status = endOf(cited);
    if (!status) return [];
    const mentions = references
      .filter(({ key }) => files.get(key)?.path === path)
      .map(({ part, words }) => ({ part, words, place: quoteOf(part, words) }));
    if (mentions.some(({ place, words }) => knowsOfEnd(place, words))) return [];
    const uses = mentions.filter(({ part }) => !isUnder(part, ONLY_MENTIONS));
    const reliance = uses.find(({ place: { text }, words }) => {
      const at = text.indexOf(words);
      return RELIES.test(
        text.slice(Math.max(0, at - CUE_REACH), at + words.length + CUE_REACH / 4),
      );
    });
    const standsInPart = cited.parts
      .slice(0, PARTS_OF_THE_HEAD)
      .some(({ prose }) => /super[sc]ed/i.test(prose) && PARTLY.test(prose));
    // A record may mention in passing what stood when it was written.
    const stoodThen = Number(/\bby\b\D{0,12}(\d+)/i.exec(status)?.[1]) > number;
    const place = (reliance ?? (stoodThen ? undefined : uses[0]))?.place;
    if (!place || (standsInPart && !reliance)) return [];
    return [
      {
        topic: 'Superseded decision',
        question: `This cites ${path}, whose status says that it no longer stands. Does the point hold without it?`,
        blocking: reliance !== undefined && !standsInPart && !stoodThen,
        places: [place, { text: status, author: path }],
      },
    ];
  });
};

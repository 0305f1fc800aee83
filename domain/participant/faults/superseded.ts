import type { Check, Fault } from './fault.js';
import { isUnder, quoteOf, readPage, type Page } from './page.js';
import { numberOf, referencesIn } from './references.js';

const ENDED =
  /^[\W\d]*(?:super[sc]eded|deprecated|replaced|obsoleted?|withdrawn|retired|rejected|no longer (?:in (?:effect|force|use)|valid|current))\b/i;
const SUCCESSOR =
  /^\W*(?:(?:note|warning|update)\W+)?(?:(?:accepted|approved)\W+(?:[\d-]{10}\W+)?(?:now |later )?|this \w+ (?:is|was|has been) )?(?:super[sc]eded|replaced|obsoleted)[ _-]by\b:? (?!\W*(?:n\/a|none|null|$))/i;
/** A sentence says it in place of a status. */
const NOTICE =
  /^\W*(?:(?:note|warning|update)\W+)?this (?:ADR|RFC|decision|document|record|proposal) (?:is|was|has (?:now |since )?been)(?: (?:now|since|later|hereby))? (?:super[sc]eded|deprecated|withdrawn|retired|obsolete|replaced by|no longer (?:in (?:effect|force|use)|valid|current))\b/i;
/** The bare word says it only where it is set off: in a list or a heading, it names a subject. */
const BANNER =
  /^\W*(?:(?:note|warning|update)\W+)?(?:super[sc]eded|deprecated|withdrawn|retired|obsolete)(?:$|[.!]| [–—(|]|: (?:see|use|do not)\b)/i;
const ENDED_ON =
  /^(?:super[sc]eded|deprecated|withdrawn|rejected)(?: on)?: \d{4}-|^(?:super[sc]eded|deprecated|withdrawn) \| \d{4}-/i;
/** Some projects give a status by a mark in the title, or by the folder that they move a file to. */
const MARKED = /[[(](?:super[sc]eded|deprecated|withdrawn|obsolete|rejected)\b[^\])]{0,200}[\])]/i;
const SHELVED = /(?<=^|\/)(?:super[sc]eded|deprecated|withdrawn|obsolete|rejected)\/(?=[^/]+$)/i;
const PARTLY =
  /\b(?:in part|partly|partially|remains? (?:valid|in force)|still (?:applies|stands|holds))\b/i;
/** Anywhere in a sentence, these show that the author knows. */
const KNOWS_IT = /super[sc]ed|deprecated|obsolet|no longer|withdr[ae]w|revisit|amend|revers/i;
/** These are everyday words, so they count only right beside the citation, which `\0` stands for. */
const LOOKS_BACK =
  /\b(?:replac\w+|previous\w*|former\w*|old|instead of|retire\w*|original\w*|unlike|used to|deprecat\w+|see also|related)\b\S*(?: \S+){0,3} \W?\0|\0\W*(?:\S+ ){0,2}(?:had|previously|originally|used to|replaced|rejected|retired)\b/i;
/** However it looks back, the sentence takes the decision to stand. */
const INSISTS =
  /\b(?:because|since|as \w+ly \w+ (?:in|by)) \W?\0(?!\S* (?:is|was|has|had)\b)|\0\W*(?:\S+ )?still\b|\bwe (?:extend|(?:re)?use|keep|follow|(?:build|rely) on) the (?:old|previous|original|former) \w+(?:,| of| from| in)? \W?\0/i;
const RELIES =
  /\b(?:follows?|following|per|rel(?:y|ies)|builds? on|based on|depends? on|according to|in line with|under|uses?|using|(?:defined|described|decided|specified|established|required|agreed|chosen|(?:set|laid) (?:down|out)) (?:in|by)|keeps? to|conforms? to):?(?: \S+){0,4} \W?\0|\0 (?:requires|mandates|prescribes|governs|applies)/i;
const ONLY_MENTIONS = /prior art|alternative|history|references|related|see also|links/i;
const PARTS_OF_THE_HEAD = 16;

/** The words that say that a document no longer stands: in front matter, a field or a section. */
function endOf({ frontMatter = '', parts }: Page): string | undefined {
  const opening = parts.slice(0, PARTS_OF_THE_HEAD);
  const head = [...frontMatter.split('\n'), ...opening.map(({ prose }) => prose)];
  const statuses = [
    ...head.flatMap((line) => /(?:\bstatus|^state) ?[:|–—] ?["']?([^"|]*)/i.exec(line)?.[1] ?? []),
    ...parts
      .filter(({ kind, section }) => kind !== 'heading' && /^status\W*$/i.test(section ?? ''))
      .map(({ prose }) => prose),
  ];
  // "Superseded by" may stand below an "Accepted" that nobody removed.
  const ends = [
    ...statuses.filter((text) => ENDED.test(text) || SUCCESSOR.test(text)),
    ...head.filter((text) => [SUCCESSOR, NOTICE, ENDED_ON].some((way) => way.test(text))),
    ...opening
      .filter(({ kind, isQuoted, isBold }) => kind === 'paragraph' && (isQuoted || isBold))
      .map(({ prose }) => prose)
      .filter((text) => BANNER.test(text)),
    ...(MARKED.exec(parts.find(({ kind }) => kind === 'heading')?.text ?? '') ?? []),
  ];
  return (ends.find((text) => /[ _-]by\b/i.test(text)) ?? ends[0])?.trim();
}

/** Files that are named by their date share their number, the year, so there it takes the name. */
function isSuccessor(status: string, path: string, number = numberOf(path)): boolean {
  const [, digits, rest] = /\bby\b\D{0,12}(\d+)(-\d\d-\d\d[\w-]*)?/i.exec(status) ?? [];
  return rest ? path.includes(`${digits}${rest}`) : Number(digits) === number;
}

export const supersededDecisions: Check = (page, { files, number, path: ownPath = '' }) => {
  if (endOf(page) || SHELVED.test(ownPath)) return [];
  const citations = page.parts.flatMap((part) =>
    referencesIn(part).map(({ key, words }) => {
      const place = quoteOf(part, words);
      return {
        part,
        place,
        path: files.get(key)?.path ?? '',
        around: place.text.replace(words, '\0'),
      };
    }),
  );
  const byPath = new Map([...files.values()].map(({ path, text = '' }) => [path, text]));
  return [...byPath].flatMap(([path, text]): Fault[] => {
    const cited = readPage(text);
    const status = endOf(cited) ?? (text ? SHELVED.exec(path)?.[0] : undefined);
    const own = citations.filter((each) => each.path === path);
    const isKnown = own.some(({ place }) => KNOWS_IT.test(`${place.section} ${place.text}`));
    if (!status || isKnown || isSuccessor(status, ownPath, number)) return [];
    const withSuccessor = citations.filter((each) => isSuccessor(status, each.path));
    const uses = own.filter(
      ({ part, around }) =>
        !isUnder(part, ONLY_MENTIONS) &&
        (INSISTS.test(around) || !LOOKS_BACK.test(around)) &&
        !withSuccessor.some((each) => each.part === part),
    );
    const reliance = uses.find(({ around }) => RELIES.test(around));
    const standsInPart = cited.parts
      .slice(0, PARTS_OF_THE_HEAD)
      .some(({ prose }) => /super[sc]ed/i.test(prose) && PARTLY.test(prose));
    // What was rejected is mostly cited to show that it was weighed.
    const use = reliance ?? (PARTLY.test(status) || /rejected/i.test(status) ? undefined : uses[0]);
    if (!use) return [];
    return [
      {
        topic: 'Superseded decision',
        question: `This cites ${path}, whose status says that it no longer stands${PARTLY.test(status) ? ' in full' : ''}. Does the point hold without it?`,
        blocking: reliance !== undefined && !standsInPart,
        places: [use.place, { text: status, author: path }],
      },
    ];
  });
};

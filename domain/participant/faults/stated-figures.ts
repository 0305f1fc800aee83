import { keywordsOf } from '../../workflow-docs/derive/words.js';
import { sentencesOf } from '../../workflow-docs/prd/sentences.js';
import { isUnder, type Part } from './page.js';
import { NUMBER_WORDS, quantitiesIn, type Quantity } from './quantities.js';

/** A quantity, with what its clause says that it is of. */
export interface Figure extends Quantity {
  /** Whether it is a lead time, a floor, a rate, a lifetime or a limit. Empty if its clause does not say. */
  role: string;
  /** The other words of its clause, in their order. */
  words: Set<string>;
  /** The words of its sentence, of its list's lead-in and of its heading. */
  context: Set<string>;
  /** What it is counted per, or else the file, symbol or code, such as p95, that its clause names. */
  name: string;
  /** It says by how much something changes, and not what it comes to. */
  isChange: boolean;
  /** It counts all that there are, as in "each of the 9 desks". */
  isTotal: boolean;
  /** Whether it tells how things are without the plan, or what the plan wants. */
  time: 'before' | 'after' | undefined;
  part: Part;
}

const ROLES = Object.entries({
  lead: /\b(?:minute|hour|day|week)s? (?:before|ahead|in advance)\b/i,
  least: /\b(?:at least|min(?:imum)? (?=\D))/i,
  rate: /\b(?:per|once a|\d\S* (?:\w+ )?an?) (?:second|minute|hour|day|month)\b|\b(?:every(?= (?:\S+ )?(?:ms|sec|min|hour|day|night|week|month|year)| \d)|interval|(?:hour|dai|night|week|month|year)ly)\b|\bper \d|\/(?:s|sec(?:ond)?|min(?:ute)?|hour|day|mo|month)\b/i,
  lifetime:
    /\b(?:expir\w+|time[sd]? ?out|ttl|valid|lasts?|ret(?:ain\w*|ention)|ke(?:eps?|pt)|stored|deleted?|purged?|pruned?|discard\w*|removed|period|trial|window)\b/i,
  limit:
    /\b(?:max|maximum|limit(?:s|ed)?|up to|at most|exceeds?|cap(?:ped)?|(?:larger|more|longer) than|within|under|latency|less than)\b|</i,
});

/** These say how a figure bounds something, not what it is the figure of. */
const BOUNDS = keywordsOf(
  `within after before under up least most max maximum minimum less more than over per each every all only about
   limit exceed exceeds later cap may take long longer kept keep last set expire expiry expiration valid ttl stay retain retention
   stored deleted purged removed old because since automatically size target reach achieve allow support default time second minute out timeout
   also but which there these those at roughly around approximately just still currently does do use used get need
   via you your alway always never no finish give go goes dur during stop once larger bigger smaller above below ms hour week month year mb gb kb length new run taken
   without good bad neutral us older already here ${[...NUMBER_WORDS.keys()].join(' ')}`,
);
/** The sentence is a formula, an example, or about a change or another version. */
const SUPPOSES =
  /\b(?:instead|e\.g|example|for instance|if (?:we|you)|suppose|assuming|imagine|let['’]s say|versus|vs|times \w+er|v[2-9]|I want|wants to|(?:tier|phase|year) \d|the (?:first|second) [a-z]+ \w+s|estimat\w+|from \W?\d\S*(?: \w+)? to)\b|\$\$|\d [+*×] \d+ = |^(?:for|given|consider|take) an? [^,]*\d|^\d[^,]{0,40} (?:means?|equals?|is equal to) \d/i;
/** Near a figure, these make it one of another time. */
const THEN =
  /\b(?:currently|we can see|today|previously|was|were|took|ago|measured|peak(?:ed|s)|observed)\b/i;
const NEAR = 40;
const BACKGROUND = /\b(?:(?<!goals (?:and|&) )background|(?<!context and )problem|^before)\b/i;
const WANTS =
  /\b(?:must|shall|should|will|would|targets?|goals?|aims?|want|new|now|only \d|just|this (?:change|proposal|rfc)|reduc\w+|increas\w+|metrics|success|requirements)\b|[<>≤≥]/i;
const PER = /(?:\bper |\w\/)(sec|min|hour|day|week|mo|year)/;
const CHANGE =
  /\bby ~?\0|\0 (?:\w+ )?(?:increase|reduction|improvement|growth|more|less|fewer|faster|higher|lower)/;
const CODE_NAME =
  /\b[a-zP]\d+\b|\b[a-z][\w-]+\.[a-z]{2,4}\b|\b[a-z]+(?:_[a-z]+|[A-Z][a-z]+)+\b|\b[A-Z][a-z]+(?:[A-Z][a-z]+){2,}|(?<=[a-z] )[b-zB-HJ-Z]['′]?(?=[ ,]|\.?$)/;
/** A figure in a message that the product shows is only a sample. */
const SAMPLE_TEXT = /"\S[^"]*\d[^"]*"|“[^“”]*\d[^“”]*”/g;
const EXAMPLE = / \(e\.g\.[^()]*\)/g;
const CLAUSE_END =
  /; | and (?=(?:\S+ ){0,3}\d)(?<=\d\S* \S+ .*)|, (?=.*\d)(?<=\d.*)|, (?=and |but |so |which )| \| (?<=\d\S*(?: [a-z]+){3,9} \| )/;
const LONGEST_SENTENCE = 500;
/** How many words on each side of a figure are taken to say what it is of. */
const REACH = 10;

/** A setting such as `lease_seconds: float = 60` has its unit in its name. */
const SETTING =
  /\b((?:[a-z]{1,20}_){1,6})([a-z]+s)(?:: \w+)? ?[=:] ?(\d+(?:\.\d+)?)(?![\w ]*[a-z])/gi;

function spelledOut(text: string): string {
  return text.replace(SETTING, (_, name: string, unit: string, value: string) =>
    `${name.replaceAll('_', ' ')}${value.replace(/\.0$/, '')} ${unit}`.toLowerCase(),
  );
}

/** Cut short, so that "available" and "availability" agree. Empty for a word that tells nothing. */
export function rootOf(word: string): string {
  const plain = word
    .replace(/^(?:re)?tr(?:y|ies|ied)$|^times$/i, 'attempt')
    .replace(/^inactiv.*/i, 'idle')
    .replace(/^chars?$/, 'character')
    .replace(/^repos?$/, 'repository')
    .replace(/^(?:cost|priced?)s?$/i, 'pricing')
    .replace(/^uptime$/i, 'available');
  const [stem = ''] = keywordsOf(plain);
  return BOUNDS.has(stem) ? '' : stem.slice(0, 5);
}

function rootsOf(text: string): string[] {
  const plain = text.replace(/(?:without|no) activity/g, 'idle');
  return (plain.match(/\p{Script=Latin}+|[^\s-]/gu) ?? []).map(rootOf);
}

function wordsAround(clause: string, { index, written, noun }: Quantity): Figure['words'] {
  const roots = [
    ...rootsOf(clause.slice(0, index)).slice(-REACH - 2),
    // What is counted is also what the figure is of.
    ...(noun && !/^char/.test(noun) ? rootsOf(written) : []),
    ...rootsOf(clause.slice(index + written.length)).slice(0, REACH),
  ];
  // Nearly every share in a PRD is one of users.
  return new Set(roots.filter((root) => root && (noun || root !== 'user')));
}

/** Three figures of one measure set out a scale, such as the price of each plan. */
function isScale(sentence: string): boolean {
  const measures = quantitiesIn(sentence).map(({ measure, noun }) => noun ?? measure);
  return measures.some((one) => measures.filter((each) => each === one).length >= 3);
}

export function figuresIn(part: Part): Figure[] {
  const text = spelledOut(part.current).replace(SAMPLE_TEXT, '…').replace(EXAMPLE, '');
  const clauses = sentencesOf(text)
    .filter((each) => each.length < LONGEST_SENTENCE && !SUPPOSES.test(each) && !isScale(each))
    .flatMap((sentence) =>
      sentence
        .replace(/^[A-Z]+[-\w.]*\d\S*/, '')
        .split(CLAUSE_END)
        .map((clause) => ({ sentence, clause })),
    );
  return clauses.flatMap(({ sentence, clause }) => {
    const quantities = quantitiesIn(clause).filter(({ measure }) => measure !== 'share range');
    const roleOf = ({ measure }: Quantity): string =>
      ROLES.find(
        ([role, cue]) => cue.test(clause) && (role !== 'lifetime' || measure === 'time'),
      )?.[0] ?? '';
    const name = PER.exec(clause)?.[1] ?? CODE_NAME.exec(clause)?.[0] ?? '';
    // With two of a measure in one clause, the words do not say which is of what.
    const isAlone = ({ measure, noun, value }: Quantity): boolean =>
      quantities.every(
        (each) => each.measure !== measure || each.noun !== noun || each.value === value,
      );
    return quantities.filter(isAlone).flatMap((each) => {
      const words = wordsAround(clause, each);
      // "It answers in 200 ms" does not say what does.
      if (words.size <= 1 && /^it\b/i.test(clause)) return [];
      const { index, written, noun = '' } = each;
      const before = clause.slice(Math.max(0, index - NEAR), index);
      const isPast =
        THEN.test(before + clause.slice(index, index + NEAR)) || isUnder(part, BACKGROUND);
      const isWanted = WANTS.test(`${part.section} ${clause}`);
      const around = `${sentence} ${part.leadIn?.slice(-NEAR) ?? ''} ${part.section?.slice(-NEAR) ?? ''}`;
      const context = new Set(rootsOf(around).filter(Boolean));
      const time = isPast ? 'before' : isWanted ? 'after' : undefined;
      const isTotal = noun !== '' && /\b(?:all|each of|all of)(?: the)? $/i.test(before);
      const isChange = CHANGE.test(clause.replace(written, '\0')) && each.measure === 'share';
      return { ...each, role: roleOf(each), name, isChange, isTotal, time, part, words, context };
    });
  });
}

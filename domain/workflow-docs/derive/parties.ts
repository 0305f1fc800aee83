import { fieldOf } from '../prd/labels.js';
import { SYSTEM, type Action, type Cited, type Integration, type Persona } from '../process.js';

const SYSTEM_NAMES = ['system', 'app', 'application', 'platform'];
const COMMON_PARTIES = 'user customer admin visitor server backend frontend browser client';

/** A party is the subject only if a verb follows: not in "User profile is saved". */
const VERB =
  /^(?!\S+ (?:is|are|has|appears?|opens?|shows?|loads?)\b)(?:\w+ly |then |also )?(?:[a-z-]+[^s\W]s|[a-z]+sses|can|may|must|shall|should|will)\b/i;
const ADDRESSED =
  /\b(?:to|from|through|via|asks|tells|notifies|sends|e-?mails|texts|alerts|calls) (?:the |an? )?$/;

/** "A volunteer conductor who wants to plan" is called "Volunteer conductor". */
export function shortName(text: string): string {
  const [name = text] = (fieldOf(text)?.name ?? text).split(
    / (?:who|that|which|with|in|at|for|(?:seek|look|want|need)ing)\b|[(,.]/,
  );
  // "Gamers looking for a break" are not "Gamers looking".
  const isCut = / (?:with|in|at|for)\b/.test(text.slice(name.length, name.length + 6));
  const head = isCut ? name.replace(/(?<!\bof) [a-z]+(?:ing|ed)$/, '') : name;
  const bare = head.trim().replace(/^(an?|the) /i, '');
  return bare.charAt(0).toUpperCase() + bare.slice(1);
}

export function partyKey(name: string): string {
  return shortName(name).toLowerCase().replace(/s$/, '');
}

/** Who a sentence names. It never infers a party from the steps around it. */
export class Parties {
  /** Each party by the words that can name it, the longest first. */
  private readonly names: [words: string, party: string][];

  constructor(product: string, personas: Persona[], integrations: Integration[]) {
    const heads = personas.map(({ name }) => partyKey(name).split(' ').at(-1) ?? '');
    const names = new Map<string, string>([
      ...COMMON_PARTIES.split(' ').map((name) => [name, shortName(name)] as const),
      // "The attendant" is the "Shop attendant", unless there are two kinds of attendant.
      ...personas.flatMap(({ name }, index) => {
        const head = heads[index] ?? '';
        const isClear = heads.indexOf(head) === heads.lastIndexOf(head) && head !== 'user';
        return isClear ? [[head, name] as const] : [];
      }),
      ...[...personas, ...integrations].map(({ name }) => [partyKey(name), name] as const),
      ...[...SYSTEM_NAMES, product.toLowerCase()].map((name) => [name, SYSTEM] as const),
    ]);
    this.names = [...names]
      .filter(([words]) => words !== '')
      .sort(([a], [b]) => b.length - a.length);
  }

  actorOf(text: string): string | null {
    const start = text.toLowerCase().replace(/^(the|an?) /, '');
    const named = this.names.find(([words]) => {
      const rest = start.startsWith(words) ? start.slice(words.length) : '';
      return /^s?: /.test(rest) || (rest.startsWith(' ') && VERB.test(rest.slice(1)));
    });
    return named?.[1] ?? null;
  }

  action({ text, line }: Cited): Action {
    const actor = this.actorOf(text);
    const lower = text.toLowerCase();
    const addressed = this.names.filter(([words, party]) => {
      const at = lower.indexOf(words);
      const isWhole = /^s?(?:$|[.,;]| (?:an?|the|for|to|that|and|by|in|with|why)\b)/.test(
        lower.slice(at + words.length),
      );
      return party !== actor && at > 0 && isWhole && ADDRESSED.test(lower.slice(0, at));
    });
    const [receiver = null, ...others] = new Set(addressed.map(([, party]) => party));
    const isClear = actor !== null && others.length === 0;
    return { actor, text, receiver: isClear ? receiver : null, async: false, source: '', line };
  }
}

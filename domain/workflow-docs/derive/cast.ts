import { tidy } from '../prd/sentences.js';
import { SYSTEM, type Action, type Integration, type Persona } from '../process.js';

const SYSTEM_NAMES = [
  'system',
  'app',
  'application',
  'platform',
  'backend',
  'server',
  'service',
  'site',
  'website',
  'page',
  'job',
];
const HUMAN_ROLES =
  /^(user|customer|admin|administrator|manager|operator|member|guest|visitor|buyer|seller|owner|employee|agent|student|teacher|patient|driver|courier|reviewer|approver|author|editor|shopper|recipient|sender|clerk)s?$/;
const SPEAKER = /^(i|we|they|he|she|you|users?|actor)$/;
const USER_COMMAND =
  /^(select|choose|pick|enter|click|tap|press|open|submit|fill|scan|pay|browse|search|sign|log|type|upload|go|navigate|visit|review|view)s?$/;
const HUMAN_VERB =
  /^(select|choose|pick|enter|click|tap|press|scan|fill|submit|upload|approve|mark)s?$/;
const MODAL = /^(shall|must|should|can|will|may)$/;
const SYSTEM_COMMAND = /^(show|display|send|notify|store|save|validate|create|generate|redirect)$/;
const TELLS =
  /\b(shows?|shown|displays?|displayed|sends?|sent|notif(y|ies|ied)|tells?|asks?|prompts?|offers?|e-?mails|texts|alerts?|warns?|lists?|presents?|redirects?|reminds?|suggests?)\b/i;
const RECEIVES =
  /\b(sees?|receives?|gets?|(am|is|are) (shown|told|notified|asked|prompted|presented|redirected))\b/i;
const ASYNC =
  /\b(e-?mails?|e-?mailed|sms|texts|text message|notif\w+|webhooks?|queue[sd]?|background|asynchronous\w*|reminders?)\b/i;

const OPENING_PHRASE =
  /^((after|before|on|upon|at|for|every|each|within|during) [^,]*, |(then|next|finally),? )/i;

/** In "a user account is created", the user does nothing. */
const PASSIVE_COMPOUND =
  /^(\S+ ){1,2}(account|record|profile|data|list|name|session)s? (is|are|be) /;

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+(?:['’]s)?/gu) ?? [];
}

function singular(word: string): string {
  return word.replace(/ies$/, 'y').replace(/(?<=..[^s])s$/, '');
}

/** "Beach visitors who want to fly" is about a "beach visitor". */
export function shortName(name: string): string {
  const [head = ''] = name.split(
    / (?:who|whose|that|with|without|at|in|on|of|\p{L}{3,}ing (?:an?|the|to|for)) |[(,:]| [–—-] /u,
  );
  return head.trim() || name;
}

export function personaKey(name: string): string {
  return wordsOf(shortName(name)).map(singular).join(' ') || name;
}

function inBrackets(name: string): string[] {
  return /\(([^()]{1,30})\)/.exec(name)?.slice(1) ?? [];
}

/** A "shop attendant" is also "the attendant". */
function personaAliases(name: string): string[] {
  return [...inBrackets(name).map(personaKey), ...personaKey(name).split(' ').slice(-1)];
}

/** "Payments: ShellPay" and "Payments (ShellPay)" are also "ShellPay". */
function serviceAliases(name: string, purpose: string | null): string[] {
  const brand = purpose !== null && /^\S+$/.test(purpose) ? [purpose] : [];
  return [...inBrackets(name), ...brand].map(personaKey);
}

/** Who takes part in the product, and which of them a sentence is about. */
export class Cast {
  private readonly names = new Map<string, string>();
  private readonly people = new Set<string>();
  private readonly onlyPersona: string | undefined;

  constructor(product: string, personas: Persona[], integrations: Integration[]) {
    for (const name of [...SYSTEM_NAMES, personaKey(product)]) this.names.set(name, SYSTEM);
    const named = [
      ...personas.map(({ name }) => ({ name, aliases: personaAliases(name) })),
      ...integrations.map(({ name, purpose }) => ({
        name,
        aliases: serviceAliases(name, purpose),
      })),
    ];
    this.onlyPersona = personas.length === 1 ? personas[0]?.name : undefined;
    for (const { name } of personas) this.people.add(name);
    for (const { name } of named) this.names.set(personaKey(name), name);
    for (const { name, aliases } of named) {
      for (const alias of aliases) if (!this.names.has(alias)) this.names.set(alias, name);
    }
  }

  isPerson(name: string | null): name is string {
    return name !== null && (this.people.has(name) || HUMAN_ROLES.test(name.toLowerCase()));
  }

  /** The persona of that name, else the name itself. */
  persona(name: string): string {
    const persona = this.names.get(personaKey(name)) ?? tidy(shortName(name));
    if (persona !== SYSTEM) this.people.add(persona);
    return persona;
  }

  /** The longest name that starts at a word. */
  private nameAt(words: string[], start: number): string | undefined {
    for (let length = 4; length > 0; length--) {
      const name = this.names.get(
        words
          .slice(start, start + length)
          .map(singular)
          .join(' '),
      );
      if (name) return name;
    }
    return undefined;
  }

  mentions(text: string): string[] {
    const words = wordsOf(text);
    const found = new Set<string>();
    for (let index = 0; index < words.length; index++) {
      const name = this.nameAt(words, index);
      const word = words[index] ?? '';
      if (!name && HUMAN_ROLES.test(word) && !SPEAKER.test(word)) found.add(tidy(singular(word)));
      if (!name) continue;
      found.add(name);
      // The last word of "shop manager" is no second mention, of another manager.
      if (words[index] === personaKey(name).split(' ')[0])
        index += personaKey(name).split(' ').length - 1;
    }
    return [...found];
  }

  /** `lead` is the persona that "I" and "the user" stand for. */
  subjectOf(text: string, lead: string | undefined): string | null {
    const all = wordsOf(text.replace(OPENING_PHRASE, ''));
    const hasArticle = /^(the|an?|each)$/.test(all[0] ?? '');
    const words = all.slice(hasArticle ? 1 : 0).filter((word) => !MODAL.test(word));
    const [first = '', second = ''] = words;
    const speaker = lead ?? this.onlyPersona ?? 'User';
    if (PASSIVE_COMPOUND.test(words.join(' '))) return null;
    if (SPEAKER.test(first) || (!hasArticle && USER_COMMAND.test(first))) return speaker;
    const named = this.nameAt(words, 0);
    if (named) return named;
    if ((!hasArticle && SYSTEM_COMMAND.test(first)) || first === 'it') return SYSTEM;
    if (HUMAN_ROLES.test(first) || HUMAN_VERB.test(second)) return this.persona(singular(first));
    const afterAdjective = /^(new|\w+ed|\w+ing)$/.test(first) ? this.nameAt(words, 1) : undefined;
    return afterAdjective ?? (second === 'user' ? speaker : null);
  }

  actionOf(text: string, lead: string | undefined): Action {
    const subject = this.subjectOf(text, lead);
    const async = ASYNC.test(text);
    if (this.isPerson(subject) && RECEIVES.test(wordsOf(text).slice(0, 6).join(' '))) {
      return { actor: SYSTEM, text, receiver: subject, async };
    }
    const others = this.mentions(text).filter((name) => name !== subject);
    if (this.isPerson(subject)) {
      return { actor: subject, text, receiver: others[0] ?? SYSTEM, async: false };
    }
    if (subject !== null && subject !== SYSTEM) {
      return { actor: subject, text, receiver: others[0] ?? SYSTEM, async };
    }
    const service = others.find((name) => name !== SYSTEM && !this.isPerson(name));
    const told = TELLS.test(text)
      ? (others.find((name) => this.isPerson(name)) ?? lead)
      : undefined;
    const receiver = service ?? told ?? null;
    return {
      actor: receiver ? SYSTEM : subject,
      text,
      receiver,
      async: async && receiver !== null,
    };
  }
}

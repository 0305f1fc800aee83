/** What a heading, or the label before a colon, says about the lines under it. */
export type Role =
  | 'summary'
  | 'goals'
  | 'personas'
  | 'features'
  | 'requirements'
  | 'criteria'
  | 'flows'
  | 'steps'
  | 'decisions'
  | 'exceptions'
  | 'preconditions'
  | 'postconditions'
  | 'integrations'
  | 'states'
  | 'constraints'
  | 'quality'
  | 'title'
  | 'ignored';

const ROLE_NAMES: [Role, string][] = [
  ['title', 'title|name'],
  ['summary', 'summary|overview|vision|introduction|description|purpose|solution|in short|tl;dr'],
  ['goals', 'goals?|objectives?'],
  ['personas', 'personas?|audience|users?|actors?|roles?|user (types|groups|classes)|customers'],
  ['features', 'features?|capabilities|in[ -]scope|scope|feature (list|set|overview)'],
  ['quality', 'non-? ?functional( requirements?)?|nfrs?|(performance|timing)( \\w+)?|slas?'],
  ['requirements', '(functional )?requirements?|stor(y|ies)|use cases|epics|scenarios'],
  ['criteria', '((acceptance|success) )?criteri(a|on)|acceptance( scenarios?| tests?)?|acs?'],
  ['criteria', '(business )?rules|independent test|definition of done'],
  ['flows', '(work)?flows|journeys?|user flow|processes'],
  ['steps', '(work)?flow|steps|(happy )?path|success scenario|triggers?'],
  ['decisions', 'alternat(e|ives?)( \\w+)?|decisions?( points)?|variations|extensions'],
  ['exceptions', '(exception|error|failure)s?( (handling|cases|paths|flows?|scenarios|states))?'],
  ['exceptions', '(edge|corner) cases?|unhappy paths?|failure modes|error handling strategy'],
  ['preconditions', 'pre-?conditions?|prerequisites?|background'],
  ['postconditions', 'post-?conditions?|(expected )?(results?|outcomes?)|end state'],
  ['integrations', 'integrations?( points)?|(external|third[ -]party) (systems|services|apis)'],
  ['states', '(\\w+ ){0,2}(states|statuses|life ?cycle|(state|status) (machine|transitions|flow))'],
  ['constraints', 'constraints?|limits|limitations'],
  ['ignored', '(out of|not in)[ -]scope.*|non-?goals|boundaries|future.*|later|won.t have.*'],
  ['ignored', '(open )?questions|risks?|assumptions|dependencies|glossary|references|appendix.*'],
  ['ignored', 'document (control|info\\w*)|(version|revision) history|change ?log|sign-?off.*'],
  ['ignored', '(table of )?contents|timeline|milestones|roadmap|(success )?metrics|kpis|notes?'],
  ['ignored', 'problem( statement)?|(implementation|testing) (decisions|plan|notes|strategy)'],
  ['ignored', '(use case |story )?id|(data )?entities|data (model|requirements|retention)'],
  ['ignored', '(why this )?priority|status|estimate|effort|(story )?points|owner|examples|tags'],
];

const ROLES = ROLE_NAMES.map(([role, names]) => [role, new RegExp(`^(${names})$`)] as const);

const QUALIFIER =
  /^(key|core|main|basic|normal|primary|secondary|target|external|third[ -]party|executive|product|project|business|technical|system|user|detailed|mvp|proposed|further) /;

const NUMBERING = /^[^\p{L}\p{N}["“']*(\d+(\.\d+)*[.)]?\s+)?/u;

export function withoutNumbering(title: string): string {
  return title.replace(NUMBERING, '');
}

function roleOfName(name: string): Role | undefined {
  const role = ROLES.find(([, names]) => names.test(name))?.[0];
  return role ?? (QUALIFIER.test(name) ? roleOfName(name.replace(QUALIFIER, '')) : undefined);
}

/** The whole title must name the role: "Error handling" does, "Error report export" does not. */
export function roleOf(title: string): Role | undefined {
  const name = withoutNumbering(title)
    .toLowerCase()
    .replace(/\([^()]*\)/g, '')
    .replace(/:\s*$/, '')
    .trim();
  const [first = ''] = name.split(/ (?:&|and|\/) |, /);
  return roleOfName(name) ?? (first === 'user' ? undefined : roleOfName(first));
}

/** "Preconditions: signed in" gives the role and what follows the colon. */
export function fieldOf(text: string): { role: Role; value: string } | undefined {
  const [, label, value = ''] = /^([^:]{1,60})(?::\s*(.*))?$/.exec(text) ?? [];
  const role = label === undefined || labelOf(text) ? undefined : roleOf(label);
  return role && { role, value };
}

export interface Label {
  id: string;
  /** What the id says that it names. */
  kind: 'flow' | 'story' | 'feature' | 'requirement';
  rest: string;
}

const SEPARATOR = String.raw`(?:\s*[:.)\]–—-]+\s*|\s+|$)`;
const CODE = new RegExp(
  String.raw`^(?:ID:?\s*)?\[?((?:[A-Z]{1,5}(?:[-_][A-Z]{1,10})*[-_]|FR|NFR|REQ|US|UC|AC|[FRGC])\d+(?:[.-]\d+)*)${SEPARATOR}(.*)$`,
);
const NAMED = new RegExp(
  String.raw`^(?:user )?(flow|workflow|journey|use case|story|feature|epic|requirement)\s+#?([A-Z]{0,3}-?\d+(?:\.\d+)*)${SEPARATOR}(.*)$`,
  'i',
);

const KINDS: [Label['kind'], RegExp][] = [
  ['flow', /^(flow|workflow|journey|use case|uc|uj)(?![a-z])/i],
  ['story', /^(story|us)(?![a-z])/i],
  ['feature', /^(feature|feat|epic|f|ep?)(?![a-z])/i],
];

/** The id that leads a line, as in "FR-3: …", "US-001 …" or "Flow 2: …". */
export function labelOf(text: string): Label | undefined {
  const bare = withoutNumbering(text);
  const [, word, number = '', namedRest] = NAMED.exec(bare) ?? [];
  const [, code, codeRest] = CODE.exec(bare) ?? [];
  const lead = word ?? code;
  if (lead === undefined) return undefined;
  return {
    id: code ?? (/^\d/.test(number) ? `${lead} ${number}` : number),
    kind: KINDS.find(([, pattern]) => pattern.test(lead))?.[0] ?? 'requirement',
    rest: namedRest ?? codeRest ?? '',
  };
}

const TAG_GROUP = /\[([FGC]\d+(?:\s*[,/]\s*[FGC]\d+)*)\]|\((F\d+(?:\s*[,/]\s*F\d+)*)\)/g;

/** Takes tags such as `[F1]` and `[G2, F3]` out of a line, and keeps those of features. */
export function splitTags(text: string): { text: string; tags: string[] } {
  const tags = [...text.matchAll(TAG_GROUP)].flatMap(([group]) => group.match(/F\d+/g) ?? []);
  const untagged = text
    .replace(TAG_GROUP, '')
    .replace(/ {2,}/g, ' ')
    .replace(/ (?=[.,:]( |$))/g, '')
    .replace(/^[\s:–—]+/, '');
  return { text: untagged.trim(), tags };
}

export interface Story {
  persona: string;
  want: string;
}

const STORY =
  /^as (?:an?|the) (.{2,120}?),? (?:I|we) (?:want|need|would like|can|should|must)(?: to)?(?: be able to)?:? (.+?)(?:,? (?:so that|so I|so we|in order to)\b.*|\.)?$/i;

export function storyOf(text: string): Story | undefined {
  const [, persona, want] = STORY.exec(text) ?? [];
  return persona && want ? { persona, want } : undefined;
}

export function scenarioNameOf(text: string): string | undefined {
  const match = /^(?:scenario(?: outline)?|example)(?: \d+(?:\.\d+)*)?\s*[:–—-]\s*(.*)$/i.exec(
    text,
  );
  return match?.[1];
}

import { fieldOf } from '../prd/labels.js';
import { contextOf, lineage, type Block } from '../prd/outline.js';

/** What the titles above a block allow: they name a flow, rule one out, or leave it to the lines. */
export type Place = 'named' | 'barred' | 'free';

/** A list right under such words is one of things, even among flows. */
const THINGS =
  /\b(?:ways|options|types|kinds|methods|modes|models|screens|pages|inventory|endpoints|triggers|priorit(?:y|ies)|precedence|(?:feature|site) map|components|elements|rules|principles|considerations|decisions|requirements|features|benefits|improvements|entry points|examples|actions|one of(?: the following)?)(?: (?:to|of|in|for) [\w ]+| \(.*\))?\W*$/i;
/** Steps under such words are the team's work, or what is wrong today. */
const TEAM_WORK =
  /\b(?:plan(?:ning|o)?|sprint|week \d|roadmap|critical path|priority order|rollout|migration|(?:development|implementation|remaining|key) (?:tasks|steps)|action items|checklist|test(?:s|ing)?|verification|root cause|problems?|current (?:state|behaviou?r)|tareas|tarefas)\b|^(?:[\d. ]*)(?:implementation|development|tasks|to-?dos?)\W*$|计划|规划|实现要点|测试|계획|計画/i;

/** A line that leads in to what happens at some moment, or says that what follows is in order. */
const LEADS_IN =
  /^(?:when(?:ever)?|(?:up)?on(?! (?:the|this)\b)|after|once|for each|(?:each|every) time|cuando|después|quando|após|lorsque|après|wenn|nach|gdy|kiedy|ketika|setelah|когда|после|при|для каждо\p{L}+|нажатие) (?!.*\b(?:can|may)\b).*:$|\b(?:in (?:this |the following )?(?:order|sequence)|step[ -]by[ -]step|(?:\d|multi)[ -]?step|wizard|onboarding|logic(?=\W*$)|(?:guides|walks|takes) .* through)\b(?! (?:of|to)\b)|依次|(?:[时時后後]| 시| 후)(?:，.*)?[:：]$/iu;

export function leadsIn({ text }: Block): boolean {
  return LEADS_IN.test(text.slice(-200));
}

export function isTeamWork(home: Block): boolean {
  // The document's title names the product, whatever words it has.
  const titles = lineage(home).filter(
    ({ kind, level, isTitle }) => isTitle && (kind !== 'heading' || level > 1),
  );
  // A phase lists work, but a section within it is about a feature.
  const nearest = titles.slice(0, titles.findIndex(({ kind }) => kind === 'heading') + 1);
  return (
    titles.some(({ text }) => TEAM_WORK.test(text.slice(-80))) ||
    nearest.some(({ text }) => /\b(?:ph|f)ases? \d/i.test(text))
  );
}

export function placeOf(home: Block): Place {
  const context = contextOf(home);
  // What someone can do is a list of abilities, unless it stands right under the name of a flow.
  const isAbilities = /\bcan\W*$/i.test(home.text) && home.parent?.role !== 'flow';
  if (isAbilities) return 'barred';
  if (THINGS.test(home.text) && !/\b(?:flow|journey|case|scenario|steps)\b.*\s/i.test(home.text))
    return 'barred';
  // A long sentence may hold a word such as "workflow" in passing, and a bullet is about its own matter.
  const isInPassing =
    home.role === 'flow'
      ? home.kind === 'text' &&
        home.text.split(' ').length > 8 &&
        contextOf(home.parent ?? home) === 'features' &&
        !/steps|follow/i.test(home.text)
      : home.kind === 'item' && home.number === undefined && fieldOf(home.text)?.value;
  if (context === 'flow' && !isInPassing) return 'named';
  const isBarred =
    ['criteria', 'goals', 'personas', 'constraints', 'preconditions', 'postconditions'].includes(
      context ?? '',
    ) ||
    ['requirements', 'features', 'exceptions', 'alternatives'].includes(home.role ?? '') ||
    isTeamWork(home);
  return isBarred ? 'barred' : 'free';
}

// Arrows state an order in any language. Here is what else they are used for.
import { contextOf, type Block } from '../prd/outline.js';
import { masked } from '../prd/sentences.js';
import { isTeamWork } from './places.js';

/** The words of a schedule for building the product. */
export const PLAN =
  /\b(?:mvp\d?|v\d[\d.]*|q[1-4]|[mp]\d|20\d\d|(?:week|month|sprint|phase|milestone)s? \d|roadmap|rollout|alpha|beta|poc|prototype|(?:build|implementation|delivery|priority|cut) order)\b/i;
/** What holds, contains or looks like something else. */
const STRUCTURE =
  /\b(?:hierarch\w+|layer(?:s|ing|ed)?|sorting|ordering|precedence|priorit\w+|(?:lookup|resolution|sort) order|highest|fallbacks?|nest(?:ed|ing)|breadcrumbs?|gradients?|colou?rs?|relation(?:s|al|ships?)?|inherit\w*|dependenc\w+|structure|taxonomy|edges|fk|jerarquía|hierarquia|capas|camadas)\b|层级|分层|层次|계층|우선 ?순위|优先级|優先順位|階層|иерарх/i;
const MENU =
  /\b(?:settings|preferences|menu|options|tools|account|console|configuración|configurações|paramètres|einstellungen|pengaturan)\W*$|^(?:file|edit|view|help)$|设置|設定|설정|настройки|\b(?:go(?:es)? to|navigates? to|under|in|via) ["“]?\p{Lu}\S*(?: \S+)?$/iu;
const TYPE =
  /::|\w<\w|\[\]|^\w*\(.*\)$|^"\w+"$|^(?:string|str|int|number|bool(?:ean)?|float|void|bytes|[a-z])$/i;
/** In "a → b, c → d", each arrow joins only its own pair. */
const NEXT_PAIR = /[,;，；、|]| \/ | (?:and|or|[iyeи]|et|und) /;

/** An end this long, beside short links, is a sentence in which the chain only describes something. */
const LONGEST_END = 8;

function isPlan(block: Block): boolean {
  // A task is about building the product, but a criterion with a box is about using it.
  return isTeamWork(block) || (block.isTask === true && contextOf(block) !== 'criteria');
}

/** Whether a chain is one of steps, where nothing calls it a flow. `around` is what is said of it. */
export function statesOrder(links: string[], around: string, block: Block): boolean {
  const [inner, last = ''] = [links.slice(1, -1), links.at(-1)];
  const areNames = inner.every((link) => link.split(' ').length <= 3 && !/^\p{Ll}/u.test(link));
  const { text: title = '' } = block.parent ?? {};
  const isLong = (link = ''): boolean => masked(link).split(' ').length > LONGEST_END;
  const isInPassing =
    inner.every((it) => it.split(' ').length <= 2) && [links[0], last].some(isLong);
  const isMenu =
    areNames &&
    [around.trim() + ' ' + links[0], ...links.slice(0, -1)].some((link) => MENU.test(link));
  return !(
    links.length < 3 ||
    isPlan(block) ||
    isMenu ||
    // Names in the plural are kinds of things, each of which holds the next.
    links.slice(1).every((link) => /^\p{Lu}\p{Ll}+[^isu]s\W*$/u.test(link)) ||
    /[?？](?:$| ?[(（])/.test(last) ||
    isInPassing ||
    // A figure that changes.
    /\d\p{L}{0,2}→\d/u.test(links.join('→')) ||
    inner.some((link) => /, (?:and|but|so) |[;；↔←]/.test(masked(link))) ||
    PLAN.test(around) ||
    links.filter((link) => PLAN.test(link)).length > 1 ||
    STRUCTURE.test(`${around} ${title.slice(-60)} ${last}`) ||
    links.filter((link) => TYPE.test(link)).length > 1 ||
    inner.every((link) => NEXT_PAIR.test(masked(link)))
  );
}

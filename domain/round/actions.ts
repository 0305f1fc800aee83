import { fullName } from '../discussion/full-name.js';
import { type Marker, readMarkup } from '../discussion/markers.js';
import { conflict, forbidden, notFound } from '../errors.js';
import { includesPerson, type People, personFinder, samePerson } from '../people.js';
import { withLineEnds } from '../text.js';
import type { RoundRecord } from './record-schema.js';
import type { Round, RoundAction } from './schemas.js';

/** Parsing Markdown is slow, and few texts hold either word. */
const MAY_HOLD_ACTION = /action|todo/i;
/** A marker alone on its line, with the list or the line below it. */
const HEADED = /^[*_]*(?:action|todo)s?[*_]*:[*_ ]*\n+((?:(?:[-*+]|\d+\.) .*\n?)+|(?![`~>]).+)/gim;
const EVERYONE = /^(?:all|here|everyone|channel)$/i;

interface Remark {
  text: string | undefined;
  from: string;
  item?: string;
}

/**
 * What a closed round left to do, read as in a discussion. Stored files name an action by its
 * number, so the order must never change: the decisions' notes, and then the deferred items.
 */
export function actionsOf(record: RoundRecord, people: People): RoundAction[] {
  const { owner, stakeholders, items } = record;
  const remarks: Remark[] = [
    ...stakeholders.map(({ login, note }) => ({ text: note, from: login })),
    ...items
      .filter(({ status }) => status === 'deferred')
      .flatMap(({ id, author, text, reason, resolved_by = owner }) => [
        { text, from: author, item: id },
        { text: reason, from: resolved_by, item: id },
      ]),
  ];
  return remarks
    .flatMap(({ text = '', ...source }) => {
      return actionMarkers(text).map((marker) => {
        const assignee = assigneeOf(marker, record, people);
        return { text: marker.text, assignee, ...source };
      });
    })
    .map((action, index) => ({ id: `A${index + 1}`, ...action, done: null }));
}

export function actionMarkers(text: string): Marker[] {
  if (!MAY_HOLD_ACTION.test(text)) return [];
  const spelledOut = withLineEnds(text, '\n').replace(HEADED, (_, below: string) =>
    below.replace(/^(?:[-*+] |\d+\. )?(?=.)/gm, '- ACTION: '),
  );
  return readMarkup(spelledOut).markers.filter(
    (marker) => ['ACTION', 'TODO'].includes(marker.word) && marker.text !== '',
  );
}

function assigneeOf(
  { mention, nextWords = [] }: Marker,
  { owner, stakeholders, items }: RoundRecord,
  people: People,
): string {
  // No inbox belongs to everyone, so the owner looks after such an action.
  if (mention === undefined || EVERYONE.test(mention)) return owner;
  const inRound = [
    owner,
    ...stakeholders.map(({ login }) => login),
    ...items.map(({ author }) => author),
  ];
  const find = personFinder(people);
  const isKnown = (name: string): boolean => !!find(name).aliases || includesPerson(inRound, name);
  const { login } = find(fullName(mention, nextWords, isKnown));
  return inRound.find((name) => samePerson(name, login)) ?? login;
}

/** The action that someone asks to mark as done. It throws the refusal, if there is one. */
export function actionToMark(
  { permanent_id, number, owner, actions }: Round,
  id: string,
  { by, admins, people }: { by: string; admins: string[]; people: People },
): RoundAction {
  const earlier = number > 1 ? ' For an earlier round, give its id as <kind>:<key>:<n>.' : '';
  if (!actions) {
    throw conflict(
      'round_open',
      `Round ${permanent_id} is still open, and has actions only once it has closed.${earlier}`,
    );
  }
  const action = actions[Number(/^A?(\d+)$/i.exec(id)?.[1]) - 1];
  if (!action) {
    const known = ['It has none.', 'It has only A1.'][actions.length];
    throw notFound(
      'action_not_found',
      `Round ${permanent_id} has no action ${id.slice(0, 20)}. ${known ?? `It has A1 to A${actions.length}.`}${earlier}`,
    );
  }
  const find = personFinder(people);
  if (includesPerson([action.assignee, owner, ...admins].map(find), find(by))) return action;
  throw forbidden(
    'not_assignee',
    `Only its assignee (${action.assignee}), the round's owner (${owner}) or an admin can mark ${action.id} as done.`,
  );
}

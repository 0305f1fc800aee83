import pLimit from 'p-limit';
import type { Access } from '../../adapters/forge/forge.js';
import { codeownersOf } from '../../adapters/store/codeowners.js';
import type { DocumentInfo } from '../../domain/document/read.js';
import { unprocessable } from '../../domain/errors.js';
import {
  agentKey,
  distinctPeople,
  includesPerson,
  type Person,
  personNamed,
  personFinder,
  samePerson,
} from '../../domain/people.js';
import type { AnswerTo } from '../../domain/round/events.js';
import { CODEOWNERS } from '../../domain/round/rule.js';
import { assertRosterSize } from '../../domain/round/rules/roster.js';
import type { RoundSettings } from '../../domain/round/state.js';
import { listed } from '../../domain/words.js';
import type { RoundContext } from './context.js';
import type { RoundHead } from './document.js';

/** Plenum's own rule for a name on a roster. Whether such a login can exist is for the forge to say. */
const HANDLE = /^[a-z\d][\w.-]*(?:\/[\w.-]+)?$/i;
const LOOKUPS_AT_ONCE = 5;
const NAMELESS_OWNER = 'owner';

export async function rosterFor(
  { forge, people: configured }: RoundContext,
  { agents }: RoundSettings,
  names: string[],
): Promise<AnswerTo['roster']> {
  const find = personFinder(configured, agents);
  const isAgent = (login: string): boolean => find(login).agent === true;
  const isTeam = (handle: string): boolean => handle.includes('/');
  const spellings = [...new Set(names.map((name) => find(name).login))];
  assertRosterSize(new Set(spellings.map((name) => name.toLowerCase())).size);
  const all = distinctPeople(spellings);
  const own = all.filter((name) => isAgent(name) && agents.includes(agentKey(name)));
  // Someone else who has an account is never an agent for their name.
  const handles = all.filter((name) => HANDLE.test(name) && !own.includes(name));
  const { people, unknown } = (await forge?.resolveRoster(handles)) ?? {
    people: handles
      .filter((one) => !isTeam(one) && !isAgent(one))
      .map((login): Person => ({ login })),
    unknown: handles.filter((one) => isTeam(one) || isAgent(one)),
  };
  const bots = people.filter(({ agent }) => agent).map(({ login }) => login);
  const leftOut: [string, string[]][] = [
    ['Not a handle', all.filter((name) => !HANDLE.test(name))],
    ['An agent cannot be a stakeholder', [...own, ...unknown.filter(isAgent), ...bots]],
    [
      forge ? `Not found on ${forge.name}` : 'A team needs a forge',
      unknown.filter((one) => !isAgent(one)),
    ],
  ];
  return {
    people: people.filter(({ agent }) => !agent),
    warnings: leftOut
      .filter(([, who]) => who.length > 0)
      .map(([why, who]) => `${why}, so left out: ${listed(who)}.`),
  };
}

/** Whom each of a rule's logins and teams stands for. */
export async function expandHandles(
  context: RoundContext,
  { document, settings }: Omit<RoundHead, 'uid'>,
  handles: string[],
): Promise<AnswerTo['people']> {
  const found = await pLimit(LOOKUPS_AT_ONCE).map(handles, async (handle) => {
    if (!samePerson(handle, CODEOWNERS)) return rosterFor(context, settings, [handle]);
    const owners = await codeownersOf(context.store, document.path);
    return ownersRoster(context, settings, document.path, owners);
  });
  return {
    named: Object.fromEntries(handles.map((handle, at) => [handle, found[at]?.people ?? []])),
    warnings: found.flatMap(({ warnings }) => warnings),
  };
}

export async function ownersRoster(
  context: RoundContext,
  settings: RoundSettings,
  path: string,
  { owners, file }: { owners: string[]; file?: string },
): Promise<AnswerTo['roster']> {
  if (owners.length > 0) return rosterFor(context, settings, owners.map(loginByEmail(context)));
  const why = file ? `${file} gives ${path} no owner.` : 'There is no CODEOWNERS file.';
  return { people: [], warnings: [why] };
}

/** A new round's owner and admins, with the accounts that keep their powers through a new login. */
export async function leadersOf(
  context: RoundContext,
  { info, author, access }: { info: DocumentInfo; author?: string; access?: Access },
  known: Person[],
): Promise<{ owner: Person; admins: Person[] }> {
  const { people, admins } = context;
  const written = info.owner && personNamed(info.owner, people).login;
  // On a forge, a made-up name could be a stranger's login.
  const owner = written || (author ?? admins[0] ?? (access ? access.login : NAMELESS_OWNER));
  if (owner === undefined) {
    throw unprocessable(
      'owner_required',
      'The round needs an owner. Give `author`, or name an owner by @handle in the document.',
    );
  }
  const [found, ...others] = await withAccounts(context, [owner, ...admins], known);
  return { owner: found ?? { login: owner }, admins: others };
}

export async function withAccounts(
  { forge }: RoundContext,
  logins: string[],
  known: Person[] = [],
): Promise<Person[]> {
  const asked = distinctPeople(logins).filter(
    (login) => !includesPerson(known, login) && HANDLE.test(login),
  );
  const accounts = [...known, ...((await forge?.resolveRoster(asked))?.people ?? [])];
  return logins.map((login) => ({
    login,
    id: accounts.find((account) => samePerson(account, login))?.id,
  }));
}

function loginByEmail({ people }: RoundContext): (owner: string) => string {
  return (owner) =>
    Object.entries(people).find(
      ([, { email }]) => email?.toLowerCase() === owner.toLowerCase(),
    )?.[0] ?? owner;
}

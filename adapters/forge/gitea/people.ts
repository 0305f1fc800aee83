import pLimit from 'p-limit';
import { z } from 'zod';
import { distinctPeople, type Person } from '../../../domain/people.js';
import type { Roster } from '../forge.js';
import type { GiteaClient } from './client.js';
import { noneIf } from './failures.js';
import { accountSchema, personOf } from './payloads.js';

const CONCURRENT_LOOKUPS = 5;
const HANDLE = /^(\w[\w.-]*)(?:\/([\w.-]+))?$/;
/** A name that was given up answers with a redirect. */
const NO_SUCH_NAME = [301, 307, 404];

const named = z.object({ id: z.number(), name: z.string() });

export async function resolveRoster(client: GiteaClient, handles: string[]): Promise<Roster> {
  const found = await pLimit(CONCURRENT_LOOKUPS).map(handles, (handle) => {
    const [, name, team] = HANDLE.exec(handle) ?? [];
    if (!name) return undefined;
    return team ? membersOf(client, name, team) : userNamed(client, name);
  });
  return {
    people: distinctPeople(found.flatMap((people) => people ?? [])),
    unknown: handles.filter((_, index) => !found[index]),
  };
}

async function userNamed(client: GiteaClient, name: string): Promise<Person[] | undefined> {
  const user = await client.get(`/users/${name}`, accountSchema).catch(noneIf(...NO_SUCH_NAME));
  // Gitea gives an organization as a user too.
  const organization = user && (await client.get(`/orgs/${name}`, named).catch(noneIf(403, 404)));
  return user && !organization ? [personOf(user)] : undefined;
}

/** Gitea shows a team only to those in it, so Plenum's account may be there just to look. */
async function membersOf(
  client: GiteaClient,
  organization: string,
  name: string,
): Promise<Person[] | undefined> {
  const unseen = noneIf(403, ...NO_SUCH_NAME);
  const teams = await client.list(`/orgs/${organization}/teams`, named).catch(unseen);
  const team = teams?.items.find((each) => each.name.toLowerCase() === name.toLowerCase());
  if (!team) return undefined;
  const members = await client.list(`/teams/${team.id}/members`, accountSchema).catch(unseen);
  const isPlenum = await client.isPlenum();
  return members?.items.filter((member) => !isPlenum(member)).map(personOf);
}

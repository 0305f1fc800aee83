import pLimit from 'p-limit';
import { distinctPeople, type Person } from '../../../domain/people.js';
import type { Roster } from '../forge.js';
import type { GithubClient } from './client.js';
import { noneIf } from './failures.js';
import { accountSchema, type IssuePayload, issuePayload, personOf } from './payloads.js';

const CONCURRENT_LOOKUPS = 5;
const MAX_ASSIGNEES = 10;
const MAX_ASSIGN_REQUESTS = 10;
const HANDLE = /^(\w[\w-]*)(?:\/(\w[\w.-]*))?$/;

export async function resolveRoster(client: GithubClient, handles: string[]): Promise<Roster> {
  const found = await pLimit(CONCURRENT_LOOKUPS).map(handles, async (handle) => {
    // GitHub ignores case in a name, but not every server with its API does.
    for (const spelling of new Set([handle, handle.toLowerCase()])) {
      const people = await peopleOf(client, spelling);
      if (people) return people;
    }
    return undefined;
  });
  return {
    people: distinctPeople(found.flatMap((people) => people ?? [])),
    unknown: handles.filter((_, index) => !found[index]),
  };
}

async function peopleOf(client: GithubClient, handle: string): Promise<Person[] | undefined> {
  const [, name, team] = HANDLE.exec(handle) ?? [];
  if (!name) return undefined;
  if (team) {
    const path = `/orgs/${name}/teams/${team.toLowerCase()}/members`;
    const members = await client.list(path, accountSchema).catch(noneIf(403, 404));
    return members?.items.map(personOf);
  }
  const user = await client.get(`/users/${name}`, accountSchema).catch(noneIf(404));
  return user?.type === 'User' ? [personOf(user)] : undefined;
}

export function unassigned(issue: IssuePayload, logins: string[]): string[] {
  const assigned = new Set(issue.assignees?.map(({ login }) => login.toLowerCase()));
  return logins.filter((login) => !assigned.has(login.toLowerCase()));
}

/** One login that cannot be assigned may fail its whole request, so a refused batch is halved. */
export async function assignAsManyAsFit(
  client: GithubClient,
  before: IssuePayload,
  logins: string[],
): Promise<IssuePayload> {
  const path = `${client.repoPath}/issues/${before.number}/assignees`;
  const waiting = unassigned(before, logins);
  let issue = before;
  let batchSize = MAX_ASSIGNEES;
  for (let requests = 0; requests < MAX_ASSIGN_REQUESTS; requests += 1) {
    const room = MAX_ASSIGNEES - (issue.assignees?.length ?? 0);
    const assignees = waiting.slice(0, Math.max(0, Math.min(room, batchSize)));
    if (assignees.length === 0) break;
    const after = await client.post(path, issuePayload, { assignees }).catch(noneIf(403, 404, 422));
    if (!after && assignees.length > 1) {
      batchSize = Math.ceil(assignees.length / 2);
      continue;
    }
    // Without push access, GitHub takes the request and assigns nobody.
    if (after && unassigned(after, assignees).length === assignees.length) break;
    if (!after) batchSize = MAX_ASSIGNEES;
    waiting.splice(0, assignees.length);
    issue = after ?? issue;
  }
  return issue;
}

import { z } from 'zod';
import { CHECK_NAME } from '../../../domain/pull-request.js';
import { listed } from '../../../domain/words.js';

import { type Finding, ok, type SetupFinding, type SetupWanted, unknown, wrong } from '../setup.js';
import { encodePath, type GiteaClient } from './client.js';
import { noneIf, refusedWith, saidIn } from './failures.js';
import { listOf } from './payloads.js';

const WEBHOOK_PATH = '/v1/webhooks/gitea';
/** By Gitea's names, with those that its settings page shows. */
const ISSUE_EVENTS = {
  issues: 'Issues',
  issue_label: 'Issue Labeled',
  issue_comment: 'Issue Comment',
};
const PULL_EVENTS = {
  pull_request: 'Pull Request',
  pull_request_comment: 'Pull Request Comment',
  pull_request_review: 'Pull Request Reviewed',
  pull_request_sync: 'Pull Request Synchronized',
};

const hookPayload = z.object({
  active: z.boolean(),
  events: listOf(z.string()),
  config: z.object({ url: z.string() }),
});
const branchPayload = z.object({
  enable_status_check: z.boolean(),
  status_check_contexts: listOf(z.string()),
  user_can_push: z.boolean(),
});

export async function setupFindings(
  client: GiteaClient,
  wanted: SetupWanted,
  hasSecret: boolean,
): Promise<SetupFinding[]> {
  const findings: SetupFinding[] = [
    { name: 'permissions', ...(await permissions(client, wanted)) },
    { name: 'webhook', ...(await webhook(client, wanted, hasSecret)) },
  ];
  if (!wanted.branch) return findings;
  return [...findings, { name: 'required check', ...(await requiredCheck(client, wanted.branch)) }];
}

async function permissions(
  client: GiteaClient,
  { isStore, branch }: SetupWanted,
): Promise<Finding> {
  // A token cannot read its own scopes. Number 0 never exists, so an edit of it changes nothing.
  const probes = {
    'write:issue': () => client.write('PATCH', 'issues/0', {}),
    ...(isStore || branch
      ? { 'write:repository': () => client.write('PATCH', 'pulls/0', {}) }
      : { 'read:repository': () => client.repository() }),
    'read:user': () => client.account(),
    'read:organization': () => client.get(`/orgs/${client.owner}`, z.unknown()),
  };
  const missing: string[] = [];
  for (const [scope, probe] of Object.entries(probes)) {
    await probe().catch((error: unknown) => {
      if (!refusedWith(error, 403, 404, 422, 423)) throw error;
      if (/scope/.test(saidIn(error))) missing.push(scope);
    });
  }
  if (missing.length > 0) {
    return wrong(
      `The token lacks ${listed(missing)}. Make one with ${listed(Object.keys(probes))} under Settings, Applications, and put it in GITEA_TOKEN.`,
    );
  }
  const [repository, { login }] = [await client.repository(), await client.account()];
  const repo = repository.full_name;
  if (!repository.permissions.push) {
    return wrong(
      `${login} cannot write to ${repo}. Give that account write access under the repository's Settings, Collaborators.`,
    );
  }
  if (branch && !repository.has_pull_requests) {
    return wrong(`${repo} has pull requests turned off. Turn them on in its settings.`);
  }
  return ok(`${login} can write to ${repo}, and the token has its scopes.`);
}

async function webhook(
  client: GiteaClient,
  { webhookUrl, branch }: SetupWanted,
  hasSecret: boolean,
): Promise<Finding> {
  const events = Object.entries({ ...ISSUE_EVENTS, ...(branch && PULL_EVENTS) });
  const titles = (some: typeof events): string => listed(some.map(([, title]) => title));
  const recipe = `a Gitea webhook to ${webhookUrl ?? `Plenum's ${WEBHOOK_PATH}`}, with the secret in GITEA_WEBHOOK_SECRET and the events ${titles(events)}`;
  if (!hasSecret)
    return wrong(
      `GITEA_WEBHOOK_SECRET is not set, so news waits for the next poll. Set it, and under Settings, Webhooks, add ${recipe}.`,
    );
  const hooks = await client.list('hooks', hookPayload).catch(noneIf(403, 404));
  if (!hooks) {
    return unknown(
      `Only an admin of the repository sees its webhooks. Under Settings, Webhooks, check that there is ${recipe}.`,
    );
  }
  const ours = hooks.items.filter(({ config: { url } }) =>
    webhookUrl ? url === webhookUrl : url.endsWith(WEBHOOK_PATH),
  );
  const active = ours.filter((hook) => hook.active);
  if (ours.length === 0) {
    return wrong(
      `The repository has no webhook to Plenum, so news waits for the next poll, unless its organization has one. Under Settings, Webhooks, add ${recipe}.`,
    );
  }
  if (!active[0]) return wrong('The webhook is turned off. Under Settings, Webhooks, tick Active.');
  const sent = active.flatMap((hook) => hook.events);
  const missing = events.filter(
    ([name]) => !sent.includes(name) && !sent.includes(`${name}_approved`),
  );
  if (missing.length === 0) return ok(`It goes to ${active[0].config.url}.`);
  return wrong(`The webhook leaves events out. Under Settings, Webhooks, tick ${titles(missing)}.`);
}

async function requiredCheck(client: GiteaClient, name: string): Promise<Finding> {
  const branch = await client
    .get(`branches/${encodePath(name)}`, branchPayload)
    .catch(noneIf(403, 404));
  if (!branch) {
    return unknown(`Plenum sees no branch ${name}. Check gitea.branch, and the token's access.`);
  }
  // A pattern is not enough: any other status that fits it would do in place of Plenum's.
  if (!branch.enable_status_check || !branch.status_check_contexts.includes(CHECK_NAME)) {
    return wrong(
      `A pull request can be merged into ${name} without approval. Under Settings, Branches, give ${name} a rule with Enable Status Check and the pattern ${CHECK_NAME}.`,
    );
  }
  const records = branch.user_can_push
    ? ''
    : ' Plenum cannot push there, so records come as pull requests.';
  return ok(`${CHECK_NAME} is required on ${name}.${records}`);
}

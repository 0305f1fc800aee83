import { z } from 'zod';
import { CHECK_NAME } from '../../../domain/pull-request.js';

import { type Finding, ok, type SetupFinding, type SetupWanted, unknown, wrong } from '../setup.js';
import type { GithubClient } from './client.js';
import type { App } from './credentials.js';
import { noneIf } from './failures.js';
import { text } from './payloads.js';
import { readRepository } from './repository.js';

const WEBHOOK_PATH = '/v1/webhooks/github';
const ISSUE_EVENTS = ['issues', 'issue_comment'];
const PULL_EVENTS = ['pull_request', 'pull_request_review', 'pull_request_review_comment'];
/** As GitHub's settings call them. */
const PERMISSION_NAMES = {
  issues: 'Issues',
  contents: 'Contents',
  pull_requests: 'Pull requests',
  statuses: 'Commit statuses',
};

const hookSchema = z.object({
  active: z.boolean(),
  events: z.array(z.string()),
  config: z.object({ url: text }),
  last_response: z.object({ code: z.number().nullable() }).optional(),
});
const branchSchema = z.object({
  protection: z
    .object({
      required_status_checks: z
        .object({
          enforcement_level: z.string().optional(),
          contexts: z.array(z.string()),
          checks: z
            .array(z.object({ context: z.string(), app_id: z.number().nullable() }))
            .default([]),
        })
        .optional(),
    })
    .optional(),
});
const ruleSchema = z.object({
  type: z.string(),
  parameters: z
    .object({
      required_status_checks: z
        .array(z.object({ context: z.string(), integration_id: z.number().nullish() }))
        .optional(),
    })
    .optional(),
});

type Rule = z.infer<typeof ruleSchema>;

/** It only reads. */
export async function setupFindings(
  client: GithubClient,
  wanted: SetupWanted,
  hasSecret: boolean,
): Promise<SetupFinding[]> {
  const { branch } = wanted;
  const app = await client.app();
  const rules = branch ? await rulesOf(client, branch) : [];
  const events = [
    ...ISSUE_EVENTS,
    ...(branch ? PULL_EVENTS : []),
    // GitHub sends it only to an App.
    ...(app?.webhookUrl && rules.some(({ type }) => type === 'merge_queue') ? ['merge_group'] : []),
  ];
  const findings: SetupFinding[] = [
    { name: 'permissions', ...(await permissions(client, wanted, app)) },
    {
      name: 'webhook',
      ...(await webhook(client, { url: wanted.webhookUrl, events, hasSecret }, app)),
    },
  ];
  if (!branch) return findings;
  return [
    ...findings,
    { name: 'required check', ...(await requiredCheck(client, branch, rules, app)) },
  ];
}

/** Rulesets are missing from some plans, and from older servers. */
async function rulesOf(client: GithubClient, branch: string): Promise<Rule[]> {
  const path = `${client.repoPath}/rules/branches/${encodeURIComponent(branch)}`;
  return (await client.list(path, ruleSchema).catch(noneIf(403, 404)))?.items ?? [];
}

async function permissions(
  client: GithubClient,
  { isStore, branch }: SetupWanted,
  app?: App,
): Promise<Finding> {
  const needed: (keyof typeof PERMISSION_NAMES)[] = ['issues'];
  if (isStore) needed.push('contents');
  if (branch) needed.push('pull_requests', 'statuses');
  const named = (keys: typeof needed): string =>
    keys.map((key) => PERMISSION_NAMES[key]).join(', ');
  if (app) {
    const missing = needed.filter((key) => app.permissions[key] !== 'write');
    if (missing.length === 0) return ok(`The App may write ${named(needed)}.`);
    return wrong(
      `The App may not write ${named(missing)}. Grant that under Permissions & events in the App's settings, and accept the change in its installation.`,
    );
  }
  const repository = await readRepository(client);
  if (repository.permissions?.pull && !repository.permissions.push) {
    return wrong(
      `The token's account may only read ${repository.full_name}. Give it the Write role there.`,
    );
  }
  const scopes = await client.scopes();
  if (!scopes) {
    return unknown(
      `GitHub does not say what this token may do. See that it has read and write access to ${named(needed)}.`,
    );
  }
  const enough = repository.private ? ['repo'] : ['repo', 'public_repo'];
  if (enough.some((scope) => scopes.includes(scope)))
    return ok(`The token may write ${named(needed)}.`);
  return wrong("The token lacks the scope repo. Add it in the token's settings.");
}

async function webhook(
  client: GithubClient,
  { url, events, hasSecret }: { url?: string; events: string[]; hasSecret: boolean },
  app?: App,
): Promise<Finding> {
  const target = url ?? `https://<your host>${WEBHOOK_PATH}`;
  const recipe = `a webhook to ${target} with the secret in GITHUB_WEBHOOK_SECRET and the events ${events.join(', ')}`;
  if (!hasSecret)
    return wrong(
      `GITHUB_WEBHOOK_SECRET is not set, so changes wait for the next poll. Set it, and add ${recipe}.`,
    );

  const isOurs = (address = ''): boolean =>
    url ? address === url : address.endsWith(WEBHOOK_PATH);
  const hooks = await client.list(`${client.repoPath}/hooks`, hookSchema).catch(noneIf(403, 404));
  const own = hooks?.items.filter(({ config }) => isOurs(config.url)) ?? [];
  const active = own.filter((hook) => hook.active);
  const appEvents = app && isOurs(app.webhookUrl) ? app.events : undefined;
  if (active.length === 0 && !appEvents) {
    if (own.length > 0)
      return wrong(
        "The webhook is turned off. Tick Active in the repository's settings, under Webhooks.",
      );
    if (!hooks)
      return unknown(`Plenum may not list the repository's webhooks. See that there is ${recipe}.`);
    return wrong(
      `The repository has no webhook for Plenum. Unless its organization has one, add ${recipe}.`,
    );
  }
  const sent = [...(appEvents ?? []), ...active.flatMap((hook) => hook.events)];
  const missing = sent.includes('*') ? [] : events.filter((event) => !sent.includes(event));
  if (missing.length > 0)
    return wrong(
      `The webhook does not send ${missing.join(', ')}. Choose those events too in its settings.`,
    );
  const failed = active
    .map(({ last_response }) => last_response?.code ?? 0)
    .find((code) => code >= 300);
  if (failed) {
    return wrong(
      `The webhook's last delivery got ${failed}. See that GitHub reaches ${target}, and that the secret is the one in GITHUB_WEBHOOK_SECRET.`,
    );
  }
  return ok(`GitHub sends ${events.join(', ')}.`);
}

async function requiredCheck(
  client: GithubClient,
  branch: string,
  rules: Rule[],
  app?: App,
): Promise<Finding> {
  const mend = `Require the status check ${CHECK_NAME} in a ruleset or a branch protection rule for ${branch}.`;
  const path = `${client.repoPath}/branches/${encodeURIComponent(branch)}`;
  const found = await client.get(path, branchSchema).catch(noneIf(403, 404));
  const classic = found?.protection?.required_status_checks;
  const required = [
    ...rules.flatMap(({ parameters }) => parameters?.required_status_checks ?? []),
    ...(classic?.enforcement_level === 'off' ? [] : (classic?.contexts ?? [])).map((context) => ({
      context,
      integration_id: classic?.checks.find((check) => check.context === context)?.app_id,
    })),
  ].filter(({ context }) => context.toLowerCase() === CHECK_NAME);
  if (required.length === 0) {
    if (!found) return unknown(`Plenum may not read the protection of ${branch}. ${mend}`);
    return wrong(`A pull request can be merged into ${branch} without approval. ${mend}`);
  }
  // -1 stands for any source.
  const sources = required.flatMap(({ integration_id: id }) => (id && id > 0 ? [id] : []));
  const isRequired = `${branch} requires ${CHECK_NAME}`;
  if (sources.length === 0) {
    const how = app
      ? 'choose the App as its source'
      : 'run Plenum as an App, and choose that as its source';
    return ok(
      `${isRequired}. Anyone with write access can set that status; to prevent it, ${how}.`,
    );
  }
  const other = sources.find((id) => id !== app?.id);
  if (!other) return ok(`${isRequired}, and takes it from the App alone.`);
  const detail = `${isRequired} from the App with the id ${other} alone. Run Plenum as that App, or change the check's source.`;
  // An installation token does not say which App it belongs to.
  return (await client.login()) ? wrong(detail) : unknown(detail);
}

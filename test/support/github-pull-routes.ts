import { CHECK_NAME } from '../../domain/pull-request.js';
import type { Answer, Fault, SeenRequest } from './fault-proxy.js';
import { type Git, type Json, patchOf } from './github-git.js';
import type { Pull, PullState } from './github-pulls.js';

type Forward = () => Promise<Answer>;
type Route = (request: SeenRequest, forward: Forward, name: string) => Answer | Promise<Answer>;

interface Parts {
  state: PullState;
  git: Git;
  /** Reads a whole list from the emulator. */
  all(path: string): Promise<Json[]>;
  accountOf(request: SeenRequest): Promise<Json>;
}

const STATES = ['error', 'failure', 'pending', 'success'];

const invalid = (why: string): Answer => ({
  status: 422,
  body: { message: 'Validation Failed', errors: [why] },
});

function page({ query }: SeenRequest, items: Json[]): Answer {
  const size = Math.min(Number(query.get('per_page') ?? 30), 100);
  const start = (Number(query.get('page') ?? 1) - 1) * size;
  return { status: 200, body: items.slice(start, start + size) };
}

const asIssue = (pull: Json) => ({ ...pull, pull_request: { url: pull.url } });

/** What GitHub answers about pull requests and statuses, where the emulator does not. */
export function pullRoutes({ state, git, all, accountOf }: Parts): Fault {
  const { pulls, statuses } = state;
  const known = (list: Json[]) =>
    list.filter(({ number }) => pulls.has(number)).map((one) => state.shown(one));

  const onPull =
    (
      route: (pull: Pull, request: SeenRequest, forward: Forward) => Answer | Promise<Answer>,
    ): Route =>
    (request, forward, number) => {
      const pull = pulls.get(Number(number));
      return pull ? route(pull, request, forward) : forward();
    };

  const routes: Record<string, Route> = {
    async 'GET issues'(request, forward) {
      const { query } = request;
      if (pulls.size === 0 || query.get('labels')) return forward();
      const filter = `state=${query.get('state') ?? 'open'}&`;
      const both = [
        ...(await all(`issues?${filter}`)),
        ...known(await all(`pulls?${filter}`)).map(asIssue),
      ];
      const stamp = `${query.get('sort') ?? 'created'}_at`;
      const found = both
        .filter(({ updated_at }) => updated_at >= (query.get('since') ?? ''))
        .sort((a, b) => a[stamp].localeCompare(b[stamp]));
      return page(request, query.get('direction') === 'asc' ? found : found.reverse());
    },
    'GET issues/(\\d+)': onPull(async (pull) => ({
      status: 200,
      body: asIssue(await state.payloadOf(pull)),
    })),
    'GET issues/(\\d+)/timeline': onPull((pull, request) => page(request, pull.timeline)),
    'POST issues/(\\d+)/comments': onPull((pull, _, forward) =>
      forward().finally(() => (pull.updatedAt = new Date().toISOString())),
    ),

    async 'GET pulls'(_, forward) {
      const reply = await forward();
      return reply.status === 200 ? { ...reply, body: known(reply.body as Json[]) } : reply;
    },
    async 'POST pulls'({ body: { head, base } }, forward) {
      const [from, into] = [await git.tip(`heads/${head}`), await git.tip(`heads/${base}`)];
      if (!from || !into) return invalid('The head or the base is invalid');
      if ((await git.mergeBase(into, from)) === from)
        return invalid(`No commits between ${base} and ${head}`);
      const twins = await all(`pulls?head=${head}&base=${base}&`);
      if (twins.length > 0) return invalid(`A pull request already exists for ${head}.`);
      const pull = await state.open(`heads/${head}`, base, async () => (await forward()).body);
      return { status: 201, body: await state.payloadOf(pull) };
    },
    'GET pulls/(\\d+)': onPull(async (_, __, forward) => {
      const reply = await forward();
      return reply.status === 200 ? { ...reply, body: state.shown(reply.body) } : reply;
    }),
    'GET pulls/(\\d+)/files': onPull(async (pull, request) => {
      const changes = await state.changesOf(pull);
      return page(
        request,
        changes.map((change) => ({ filename: change.path, patch: patchOf(change) })),
      );
    }),
    'GET pulls/(\\d+)/comments': onPull((pull, request) => page(request, pull.lineComments)),
    'GET pulls/(\\d+)/reviews': onPull(async ({ movedApprovals }, _, forward) => {
      const reply = await forward();
      for (const review of reply.status === 200 ? (reply.body as Json[]) : []) {
        review.commit_id = movedApprovals.get(review.id) ?? review.commit_id;
      }
      return reply;
    }),
    'POST pulls/(\\d+)/reviews': onPull(async (pull, request, forward) => {
      const given = request.body;
      const review = await state.review(pull, given, async (plain) => {
        request.body = plain;
        return (await forward().finally(() => (request.body = given))).body;
      });
      return review ? { status: 200, body: review } : invalid('Line could not be resolved');
    }),
    'POST pulls/(\\d+)/requested_reviewers': onPull(({ author }, { body }, forward) =>
      body.reviewers.includes(author.login)
        ? invalid('Review cannot be requested from pull request author.')
        : forward(),
    ),
    /** Only for forced pushes. Plenum does without an answer about edited comments. */
    'POST /graphql'({ body }, forward) {
      if (!body.query.includes('HeadRefForcePushedEvent')) return forward();
      const entries = [...pulls.values()].flatMap(({ timeline }) => timeline);
      const { commit_id, before } = entries.find(({ node_id }) => node_id === body.variables.id);
      const node = { beforeCommit: { oid: before }, afterCommit: { oid: commit_id } };
      return { status: 200, body: { data: { node } } };
    },

    'GET commits/(\\w+)/statuses': (request, _, sha) =>
      page(request, (statuses.get(sha) ?? []).toReversed()),
    async 'POST statuses/(\\w+)'(request, _, sha) {
      const {
        state: said,
        context = 'default',
        description = null,
        target_url = null,
      } = request.body;
      if (!(await git.has(sha))) return invalid(`No commit found for SHA: ${sha}`);
      if (!STATES.includes(said)) return invalid('state is not included in the list');
      if (description?.length > 140)
        return invalid('description is too long (maximum is 140 characters)');
      if (/[^\0-\uFFFF]/u.test(description))
        return invalid("description doesn't accept 4-byte Unicode");
      const creator = await accountOf(request);
      const earlier = statuses.get(sha) ?? [];
      if (earlier.filter((one) => one.context === context).length >= 1000) {
        return invalid('This SHA and context has reached the maximum number of statuses.');
      }
      const status = { id: state.nextId(), state: said, context, description, target_url, creator };
      statuses.set(sha, [...earlier, status]);
      return { status: 201, body: status };
    },

    async 'GET branches/main'(_, forward) {
      const reply = await forward();
      if (!state.protection) return reply;
      const checks = [{ context: CHECK_NAME, app_id: null }];
      const required_status_checks = {
        enforcement_level: 'non_admins',
        contexts: [CHECK_NAME],
        checks,
      };
      const protection = { enabled: true, required_status_checks };
      return { ...reply, body: { ...(reply.body as object), protected: true, protection } };
    },
    async 'PATCH git/refs/(.+)'({ body }, forward, ref) {
      if (ref === 'heads/main' && state.protection?.allowPushes === false) {
        const message = `Required status check "${CHECK_NAME}" is expected.`;
        return { status: 422, body: { message } };
      }
      const reply = await forward();
      if (reply.status === 200) await state.pushed(ref, body.sha);
      return reply;
    },
  };

  const patterns = Object.entries(routes).map(([name, route]) => ({
    pattern: new RegExp(`^${name}$`),
    route,
  }));
  return (request, forward) => {
    const asked = `${request.method} ${request.path.replace(/^\/repos\/acme\/docs\//, '')}`;
    const found = patterns.find(({ pattern }) => pattern.test(asked));
    return found ? found.route(request, forward, found.pattern.exec(asked)![1]!) : forward();
  };
}

import { hasCode, notFound, TransientError, upstreamRefused } from '../../../domain/errors.js';
import type { Issue, IssueComment, Markup, PollCursor } from '../../../domain/forge.js';
import { includesPerson } from '../../../domain/people.js';
import { listed } from '../../../domain/words.js';
import type { Access, Forge, IssueContent, IssueUpdate, Roster, Written } from '../forge.js';
import { editFor, includesLabel, written } from '../issue-edit.js';
import { fitBody, fitLabel, MENTIONS_PER_COMMENT } from '../limits.js';
import { withMarker } from '../marker.js';
import type { PullRequests } from '../pulls.js';
import type { SetupFinding, SetupWanted } from '../setup.js';
import { cursorAfter, earliestStampOf } from '../stamps.js';
import {
  GiteaClient,
  type GiteaEnvironment,
  type GiteaOptions,
  type GiteaSettings,
  type Query,
} from './client.js';
import { InternalError, noneIf, refusedWith } from './failures.js';
import { Labels } from './labels.js';
import { giteaMarkup, giteaTitle } from './markup.js';
import {
  accountSchema,
  commentOf,
  commentPayload,
  issueOf,
  type IssuePayload,
  issuePayload,
  listOf,
  namesOf,
} from './payloads.js';
import { resolveRoster } from './people.js';
import { GiteaPulls } from './pulls.js';
import { setupFindings } from './setup.js';
import { lastOf, timelineOf } from './timeline.js';

export class GiteaForge implements Forge {
  readonly name = 'Gitea';
  readonly mentionsPerComment = MENTIONS_PER_COMMENT;
  readonly markup: Markup;
  readonly pulls: PullRequests;
  private readonly client: GiteaClient;
  private readonly labels: Labels;

  constructor(
    settings: GiteaSettings,
    private readonly env: GiteaEnvironment,
    options?: GiteaOptions,
  ) {
    this.markup = giteaMarkup(settings);
    this.client = new GiteaClient(settings, env, options);
    this.labels = new Labels(this.client);
    this.pulls = new GiteaPulls(this.client);
  }

  refusesContent(error: unknown): boolean {
    return hasCode(error, 'gitea_refused', 'gitea_forbidden');
  }

  async check(): Promise<Access> {
    const repository = await this.client.repository();
    const { full_name: repo, archived, has_issues, external_tracker, permissions } = repository;
    if (archived || !has_issues || external_tracker) {
      const state = archived ? 'is archived' : "has Gitea's own issues turned off";
      throw upstreamRefused('gitea_refused', `${repo} ${state}. Change that in its settings.`);
    }
    const warning = `Plenum has no write access to ${repo}, so Gitea will drop labels and assignees.`;
    const { login } = await this.client.account();
    return { repo, login, warnings: permissions.push ? [] : [warning] };
  }

  setup(wanted: SetupWanted): Promise<SetupFinding[]> {
    return setupFindings(this.client, wanted, Boolean(this.env.GITEA_WEBHOOK_SECRET));
  }

  resolveRoster(handles: string[]): Promise<Roster> {
    return resolveRoster(this.client, handles);
  }

  async issue(number: number): Promise<Issue | undefined> {
    try {
      const issue = issueOf(await this.read(number), await this.client.isPlenum());
      if (issue.state === 'open') return issue;
      const closing = lastOf(await timelineOf(this.client, number), 'close');
      return { ...issue, closedBy: closing?.user.login };
    } catch (error) {
      if (await this.meansGone(error, number)) return undefined;
      throw error;
    }
  }

  async findIssues(given: string[], state: 'open' | 'all'): Promise<Issue[]> {
    const labels = given.map(fitLabel);
    // Gitea leaves a label that it does not know out of the filter, and would list every issue.
    for (const label of labels) if (!(await this.labels.idOf(label))) return [];
    const issues = await this.listIssues({ labels: labels.join(','), state });
    return issues.filter((issue) => labels.every((label) => includesLabel(issue.labels, label)));
  }

  async comments(number: number): Promise<IssueComment[]> {
    const isPlenum = await this.client.isPlenum();
    const { items } = await this.onIssue(number, () =>
      this.client.list(`issues/${number}/comments`, commentPayload),
    );
    return items.sort((a, b) => a.id - b.id).map((comment) => commentOf(comment, isPlenum));
  }

  async poll({ since }: PollCursor): ReturnType<Forge['poll']> {
    const query = { state: 'all', since };
    const { items, readAtMs } = await this.client.list('issues', issuePayload, query);
    const changes = items.reverse().map(({ number, labels, pull_request }) => ({
      number,
      labels: namesOf(labels),
      ...(Boolean(pull_request) && { isPull: true as const }),
    }));

    return { changes, cursor: cursorAfter({ since }, { items, readAtMs }) };
  }

  async createIssue(key: string, content: IssueContent, notBefore: string): Promise<Written> {
    const labels = content.labels.map(fitLabel);
    const since = earliestStampOf(notBefore);
    const { login } = await this.client.account();
    const recent = await this.listIssues({ state: 'all', since, created_by: login });
    const earlier = recent.find(({ ownKey }) => ownKey === key);
    if (earlier) return written(this.name, earlier, labels);
    const request = {
      title: giteaTitle(content.title),
      body: withMarker(key, fitBody(content.body)),
      labels: await this.labels.ensure(labels),
    };
    const created = await this.client.write('POST', 'issues', request, issuePayload);
    return written(this.name, issueOf(created, await this.client.isPlenum()), labels);
  }

  async updateIssue(number: number, update: IssueUpdate): Promise<Written> {
    const isPlenum = await this.client.isPlenum();
    const wanted = update.labels?.map(fitLabel) ?? [];
    return this.onIssue(number, async () => {
      let payload = await this.read(number);
      const current = issueOf(payload, isPlenum);
      const asked = {
        ...update,
        title: update.title && giteaTitle(update.title),
        labels: wanted,
        state: update.state === 'abandoned' ? 'completed' : update.state,
      } as const;
      const { labels, state, ...words } = editFor(current, asked);
      if (labels) payload = await this.relabel(payload, labels);
      if (state || Object.keys(words).length > 0) {
        const edit = { ...words, state: state && (state === 'open' ? 'open' : 'closed') };
        payload = await this.client.write('PATCH', `issues/${number}`, edit, issuePayload);
      }
      return written(this.name, issueOf(payload, isPlenum), wanted);
    });
  }

  async assign(number: number, logins: string[]): Promise<Written> {
    const issue = await this.reassign(number, async (assigned) => {
      const waiting = logins.filter((login) => !includesPerson(assigned, login));
      if (waiting.length === 0) return assigned;
      // One login that cannot be assigned would fail the whole request.
      const assignable = await this.client.get('assignees', listOf(accountSchema));
      const added = assignable.filter(({ login }) => includesPerson(waiting, login));
      return [...assigned, ...added.map(({ login }) => login)];
    });
    const left = logins.filter((login) => !includesPerson(issue.assignees, login));
    const warning = `Not assigned to the issue: ${listed(left)}. Gitea assigns only those with write access to the repository.`;
    return { issue, warnings: left.length > 0 ? [warning] : [] };
  }

  async unassign(number: number, logins: string[]): Promise<void> {
    await this.reassign(number, async (assigned) =>
      assigned.filter((login) => !includesPerson(logins, login)),
    );
  }

  async comment(number: number, key: string, body: string): Promise<IssueComment> {
    const earlier = (await this.comments(number)).find(({ ownKey }) => ownKey === key);
    if (earlier) return earlier;
    const request = { body: withMarker(key, fitBody(body)) };
    const posted = await this.onIssue(number, () =>
      this.client.write('POST', `issues/${number}/comments`, request, commentPayload),
    );
    return commentOf(posted, await this.client.isPlenum());
  }

  async keepComment(number: number, key: string, body: string): Promise<void> {
    const [kept, wanted] = [await this.comment(number, key, body), fitBody(body)];
    if (kept.body.trim() === wanted.trim()) return;
    await this.client
      .write('PATCH', `issues/comments/${kept.id}`, { body: withMarker(key, wanted) })
      .catch((error: unknown) => {
        if (!refusedWith(error, 404)) throw error;
        throw new TransientError(`Comment ${kept.id} was deleted while Plenum edited it.`);
      });
  }

  private async relabel(issue: IssuePayload, names: string[]): Promise<IssuePayload> {
    const kept = issue.labels.filter(({ name }) => names.includes(name));
    const added = await this.labels.ensure(names.filter((name) => !namesOf(kept).includes(name)));
    const request = { labels: [...kept.map(({ id }) => id), ...added] };
    const labels = await this.client
      .write('PUT', `issues/${issue.number}/labels`, request, issuePayload.shape.labels)
      .catch(noneIf(403));
    return { ...issue, labels: labels ?? issue.labels };
  }

  /** `choose` adds logins, or takes some away. */
  private reassign(
    number: number,
    choose: (assigned: string[]) => Promise<string[]>,
  ): Promise<Issue> {
    return this.onIssue(number, async () => {
      const before = await this.read(number);
      const assignees = await choose(before.assignees.map(({ login }) => login));
      const after =
        assignees.length === before.assignees.length
          ? before
          : await this.client
              .write('PATCH', `issues/${number}`, { assignees }, issuePayload)
              .catch(noneIf(403, 422));
      return issueOf(after ?? before, await this.client.isPlenum());
    });
  }

  private read(number: number): Promise<IssuePayload> {
    return this.client.get(`issues/${number}`, issuePayload);
  }

  private async listIssues(query: Query): Promise<Issue[]> {
    const isPlenum = await this.client.isPlenum();
    const { items } = await this.client.list('issues', issuePayload, { ...query, type: 'issues' });
    return items.sort((a, b) => a.number - b.number).map((issue) => issueOf(issue, isPlenum));
  }

  private async onIssue<Result>(number: number, work: () => Promise<Result>): Promise<Result> {
    try {
      return await work();
    } catch (error) {
      if (!(await this.meansGone(error, number))) throw error;
      throw notFound('issue_gone', `Issue #${number} was deleted.`);
    }
  }

  /** Some routes answer 500 for a deleted issue. A loss of access gives 404, and must end no round. */
  private async meansGone(error: unknown, number: number): Promise<boolean> {
    if (!refusedWith(error, 404) && !(error instanceof InternalError)) return false;
    if (await this.read(number).catch(noneIf(404))) return false;
    await this.check();
    return true;
  }
}

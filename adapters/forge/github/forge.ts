import { hasCode, notFound, TransientError, upstreamRefused } from '../../../domain/errors.js';
import type { SetupWanted } from '../setup.js';
import { cursorAfter, earliestStampOf } from '../stamps.js';
import {
  changeOf,
  commentOf,
  type CommentPayload,
  commentPayload,
  issueOf,
  type IssuePayload,
  issuePayload,
} from './payloads.js';
import type { Issue, IssueComment, Markup, PollCursor } from '../../../domain/forge.js';
import { includesPerson } from '../../../domain/people.js';
import { listed } from '../../../domain/words.js';
import { editFor, written } from '../issue-edit.js';
import { withMarker } from '../marker.js';
import {
  createGithubClient,
  type GithubClient,
  type GithubOptions,
  type GithubSettings,
} from './client.js';
import type { GithubEnvironment } from './credentials.js';
import { editFinder, type FindEdited } from './edits.js';
import { refusedWith } from './failures.js';
import { readRepository } from './repository.js';
import { fitBody, fitLabel, fitTitle, MENTIONS_PER_COMMENT } from '../limits.js';
import { githubMarkup } from './markup.js';
import { assignAsManyAsFit, resolveRoster, unassigned } from './people.js';
import { GithubPulls, queuedCommits } from './pulls.js';
import { setupFindings } from './setup.js';
import type { PullRequests } from '../pulls.js';
import type { Access, Forge, IssueContent, IssueUpdate, Roster, Written } from '../forge.js';

const STATES = {
  open: { state: 'open' },
  completed: { state: 'closed', state_reason: 'completed' },
  abandoned: { state: 'closed', state_reason: 'not_planned' },
};

export class GithubForge implements Forge {
  readonly name = 'GitHub';
  readonly mentionsPerComment = MENTIONS_PER_COMMENT;
  readonly markup: Markup;
  readonly pulls: PullRequests;
  private readonly client: GithubClient;
  private readonly issuesPath: string;
  private readonly findEdited: FindEdited;

  constructor(
    settings: GithubSettings,
    private readonly env: GithubEnvironment,
    options?: GithubOptions,
  ) {
    this.markup = githubMarkup(settings);
    this.client = createGithubClient(settings, env, options);
    this.issuesPath = `${this.client.repoPath}/issues`;
    this.pulls = new GithubPulls(this.client);
    this.findEdited = editFinder(this.client);
  }

  async check(): Promise<Access> {
    const repository = await readRepository(this.client);
    const { full_name: repo, archived, has_issues, permissions } = repository;
    if (archived || !has_issues) {
      const state = archived ? 'is archived' : 'has issues turned off';
      throw upstreamRefused('github_refused', `${repo} ${state}. Change that in its settings.`);
    }
    // An App is told that it has none of these permissions, whatever it may do.
    const isReadOnly = permissions?.pull && !permissions.push;
    const warning = `Plenum has no write access to ${repo}, so GitHub will drop labels and assignees.`;
    return { repo, login: await this.client.login(), warnings: isReadOnly ? [warning] : [] };
  }

  setup(wanted: SetupWanted): ReturnType<Forge['setup']> {
    return setupFindings(this.client, wanted, Boolean(this.env.GITHUB_WEBHOOK_SECRET));
  }

  resolveRoster(handles: string[]): Promise<Roster> {
    return resolveRoster(this.client, handles);
  }

  refusesContent(error: unknown): boolean {
    return hasCode(error, 'github_refused', 'github_forbidden');
  }

  async issue(number: number): Promise<Issue | undefined> {
    try {
      const payload = await this.client.get(`${this.issuesPath}/${number}`, issuePayload);
      return issueOf(payload, await this.client.isPlenum());
    } catch (error) {
      if (await this.meansGone(error)) return undefined;
      throw error;
    }
  }

  async findIssues(labels: string[], state: 'open' | 'all'): Promise<Issue[]> {
    const query = { labels: labels.map(fitLabel).join(','), state, direction: 'asc' };
    return this.listIssues(query);
  }

  async comments(number: number): Promise<IssueComment[]> {
    const isPlenum = await this.client.isPlenum();
    const comments = await this.listComments(number);
    const edited = await this.findEdited(
      comments.filter((one) => !commentOf(one, isPlenum).ownKey),
    );
    return comments.map((comment) => commentOf(comment, isPlenum, edited.has(comment.id)));
  }

  async poll({ since }: PollCursor): ReturnType<Forge['poll']> {
    const query = { state: 'all', sort: 'updated', since };
    const { items, readAtMs } = await this.client.list(this.issuesPath, issuePayload, query);
    const changes = new Map(items.toReversed().map((item) => [item.number, changeOf(item)]));

    return { changes: [...changes.values()], cursor: cursorAfter({ since }, { items, readAtMs }) };
  }

  queuedCommits(): Promise<string[]> {
    return queuedCommits(this.client);
  }

  async createIssue(key: string, content: IssueContent, notBefore: string): Promise<Written> {
    const labels = content.labels.map(fitLabel);
    const since = earliestStampOf(notBefore);
    const recent = await this.listIssues({ state: 'all', since });
    const earlier = recent.findLast(({ ownKey }) => ownKey === key);
    if (earlier) return written(this.name, earlier, labels);
    const body = withMarker(key, fitBody(content.body));
    const request = { title: fitTitle(content.title), body, labels };
    const created = await this.client.post(this.issuesPath, issuePayload, request);
    return written(this.name, issueOf(created, await this.client.isPlenum()), labels);
  }

  async updateIssue(number: number, update: IssueUpdate): Promise<Written> {
    const isPlenum = await this.client.isPlenum();
    const labels = update.labels?.map(fitLabel) ?? [];
    return this.onIssue(number, async () => {
      const path = `${this.issuesPath}/${number}`;
      const current = issueOf(await this.client.get(path, issuePayload), isPlenum);
      const { state, ...rest } = editFor(current, { ...update, labels });
      const edit = { ...rest, ...(state && STATES[state]) };
      if (Object.keys(edit).length === 0) return written(this.name, current, labels);
      return written(
        this.name,
        issueOf(await this.client.patch(path, issuePayload, edit), isPlenum),
        labels,
      );
    });
  }

  async assign(number: number, logins: string[]): Promise<Written> {
    const before = await this.onIssue(number, () =>
      this.client.get(`${this.issuesPath}/${number}`, issuePayload),
    );
    const after = await assignAsManyAsFit(this.client, before, logins);
    const warnings = assignWarnings(after, logins);
    return { issue: issueOf(after, await this.client.isPlenum()), warnings };
  }

  async unassign(number: number, logins: string[]): Promise<void> {
    const path = `${this.issuesPath}/${number}`;
    await this.onIssue(number, async () => {
      const issue = await this.client.get(path, issuePayload);
      const assignees = (issue.assignees ?? [])
        .map(({ login }) => login)
        .filter((login) => includesPerson(logins, login));
      if (assignees.length > 0) await this.client.delete(`${path}/assignees`, { assignees });
    });
  }

  async comment(number: number, key: string, body: string): Promise<IssueComment> {
    const isPlenum = await this.client.isPlenum();
    const earlier = (await this.listComments(number))
      .map((comment) => commentOf(comment, isPlenum))
      .find(({ ownKey }) => ownKey === key);
    if (earlier) return earlier;
    const request = { body: withMarker(key, fitBody(body)) };
    const posted = await this.onIssue(number, () =>
      this.client.post(`${this.issuesPath}/${number}/comments`, commentPayload, request),
    );
    return commentOf(posted, isPlenum);
  }

  async keepComment(number: number, key: string, body: string): Promise<void> {
    const [kept, wanted] = [await this.comment(number, key, body), fitBody(body)];
    if (kept.body.trim() === wanted.trim()) return;
    const request = { body: withMarker(key, wanted) };
    await this.client
      .patch(`${this.issuesPath}/comments/${kept.id}`, commentPayload, request)
      .catch((error: unknown) => {
        if (!refusedWith(error, 404)) throw error;
        throw new TransientError(`Comment ${kept.id} was deleted while Plenum edited it.`);
      });
  }

  private listComments(number: number): Promise<CommentPayload[]> {
    const path = `${this.issuesPath}/${number}/comments`;
    return this.onIssue(number, () => this.client.listWhole(path, commentPayload));
  }

  private async listIssues(query: Record<string, string>): Promise<Issue[]> {
    const isPlenum = await this.client.isPlenum();
    const { items } = await this.client.list(this.issuesPath, issuePayload, query);
    return items.filter(isIssue).map((issue) => issueOf(issue, isPlenum));
  }

  private async onIssue<Result>(number: number, work: () => Promise<Result>): Promise<Result> {
    try {
      return await work();
    } catch (error) {
      if (!(await this.meansGone(error))) throw error;
      throw notFound('issue_gone', `Issue #${number} was deleted or transferred.`);
    }
  }

  /** A renamed repository or a loss of access gives the same statuses, and must end no round. */
  private async meansGone(error: unknown): Promise<boolean> {
    if (!refusedWith(error, 301, 307, 404, 410)) return false;
    await this.check();
    return true;
  }
}

/** GitHub lists pull requests among the issues. */
function isIssue(payload: IssuePayload): boolean {
  return !payload.pull_request;
}

function assignWarnings(issue: IssuePayload, logins: string[]): string[] {
  const left = unassigned(issue, logins);
  if (left.length === 0) return [];
  return [
    `Not assigned to the issue: ${listed(left)}. GitHub assigns at most 10 people, and only those with access to the repository.`,
  ];
}

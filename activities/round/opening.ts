import { randomUUID } from 'node:crypto';
import type { Access } from '../../adapters/tracker/tracker.js';
import { type DocumentInfo, readDocument } from '../../domain/document/read.js';
import {
  conflict,
  notFound,
  type PlenumError,
  TransientError,
  unprocessable,
} from '../../domain/errors.js';
import { workspacePath } from '../../domain/paths.js';
import { beingDecided } from '../../domain/round/acts.js';
import { parseCommands } from '../../domain/round/commands.js';
import { documentAt, documentId, type DocumentName, usualPath } from '../../domain/round/ids.js';
import { reviewLabels } from '../../domain/round/labels.js';
import type { OpenRoundRequest } from '../../domain/round/requests.js';
import { assertRoster } from '../../domain/round/roster.js';
import type { RoundRow } from '../../domain/round/schemas.js';
import { newRound, type RoundSettings, type RoundState } from '../../domain/round/state.js';
import { assertRuleCanBeMet } from '../../domain/round/tally.js';
import { loginOf } from '../../domain/round/vocabulary.js';
import { readText } from '../../domain/text.js';
import type { Issue } from '../../domain/tracker/issue.js';
import { channelsOf, type RoundContext } from './context.js';
import { contentOf } from './document.js';
import { periodFor, rosterFor } from './planning.js';
import { recordOfIssue } from './records.js';

const OPENS_WITHOUT_FORCE = ['draft', 'feedback'];
const NAMELESS_OWNER = 'owner';
const MOMENT_MS = 200;

export interface Opening {
  document: DocumentName;
  request: OpenRoundRequest;
}

export interface Prepared {
  state: RoundState;
  /** The document's open round, which the request asks to reuse or replace. */
  existing?: Pick<RoundRow, 'number' | 'issue'>;
  /** For a file outside its key's usual place: the workflow id that stands for the file. */
  fileLock?: string;
}

/** Checks everything that can refuse an opening, and changes nothing. */
export async function prepareOpening(context: RoundContext, opening: Opening): Promise<Prepared> {
  const { document, request } = opening;
  const { store, tracker, docsDir, defaults } = context;
  const path = documentPath(docsDir, opening);
  const settings = settingsFor(context, request);
  const { days, deadline } = request;
  const when =
    days === undefined && deadline === undefined ? { days: settings.days } : { days, deadline };
  // Refuses a bad deadline before GitHub is asked. The one that counts is planned last.
  periodFor(context, { when, settings });

  const access = await tracker?.check();
  const existing = await existingRound(context, opening, path);
  const checkedAt = new Date().toISOString();
  const file = await store.read(path);
  if (!file) {
    throw notFound(
      'document_not_found',
      `${path} does not exist. Check the key, or give \`path\` for a document elsewhere.`,
    );
  }
  const text = readText(file.bytes, path);
  const info = readDocument(text);
  if (!existing && !request.force && !OPENS_WITHOUT_FORCE.includes(info.status)) {
    throw conflict(
      'document_status',
      `The status of ${path} is "${info.status}", not draft or feedback. Give \`force\` to open a round anyway.`,
    );
  }

  const named = info.stakeholders.length > 0 ? info.stakeholders : defaults.stakeholders;
  const roster = await rosterFor(context, request.stakeholders ?? named, settings.agents);
  assertRoster(roster.logins, [...info.warnings, ...roster.warnings]);
  const author = request.author && loginOf(request.author, context.people);
  const owner = ownerOf(context, info, author, access);
  const rule = request.signoff ?? defaults.rule;
  if (request.signoff) {
    assertRuleCanBeMet({ rule, owner, stakeholders: roster.logins.map((login) => ({ login })) });
  }

  const numbers = await context.records.numbers(document);
  const issue = existing ? undefined : await existingIssue(context, opening);
  if (issue && request.if_undecided) await assertNoSignoffOn(context, issue);
  const adopts = issue && request.on_existing === 'reuse';
  const warnings = [...(access?.warnings ?? []), ...info.warnings, ...roster.warnings];
  if (!info.owner && !author) {
    warnings.push(`Neither the document nor the request names an owner, so it is "${owner}".`);
  }
  const plan = {
    uid: randomUUID(),
    number: (numbers[0] ?? 0) + 1,
    document: { ...document, path },
    settings,
    owner,
    openedBy: author ?? owner,
    openedAt: checkedAt,
    earlierStatus: info.statusText,
    content: contentOf({ text, revision: file.revision }, document, {
      since: checkedAt,
      checkedAt,
    }),
    period: periodFor(context, { when, settings }),
    rule,
    issue: adopts ? { number: issue.number, url: issue.url } : null,
    replaces: adopts ? undefined : issue?.number,
  };
  return {
    state: newRound(plan, roster.logins, warnings),
    existing: existing && { number: existing.number, issue: existing.issue },
    fileLock: await fileLockFor(context, document, path),
  };
}

/** A file in the usual place of another key has that key's lock. */
async function fileLockFor(
  { docsDir, rounds }: RoundContext,
  document: DocumentName,
  path: string,
): Promise<string | undefined> {
  if (path === usualPath(docsDir, document)) return undefined;
  const file = documentAt(docsDir, path) ?? { path };
  const { row, heldBy = row?.id } = (await rounds.find(file)) ?? {};
  if (heldBy && heldBy !== documentId(document)) throw heldElsewhere(heldBy, path);
  return rounds.lockOf(file);
}

function heldElsewhere(round: string, path: string): PlenumError {
  return roundExists(round, `It holds ${path} under that key: use the key, or close the round.`);
}

function documentPath(docsDir: string, { document, request }: Opening): string {
  if (request.path === undefined) return usualPath(docsDir, document);
  const path = workspacePath(request.path);
  if (/\.(md|markdown)$/i.test(path) && !/(^|\/)\.(git|plenum)\//.test(path)) return path;
  throw unprocessable('not_a_document', `${path} is not a Markdown document. Give a .md file.`);
}

function settingsFor(context: RoundContext, request: OpenRoundRequest): RoundSettings {
  const { stakeholders, rule, ...defaults } = context.defaults;
  const agents = (request.agents ?? defaults.agents).map(
    (name) => context.participants.get(name).name,
  );
  return {
    ...defaults,
    timeZone: request.time_zone ?? context.calendar.timeZone,
    workingDays: request.working_days ?? defaults.workingDays,
    reminders: request.reminders ?? defaults.reminders,
    agents: [...new Set(agents)],
    channels: channelsOf(context),
    proposeWording: context.models.get() !== undefined,
  };
}

function ownerOf(
  { defaults, people }: RoundContext,
  info: DocumentInfo,
  author: string | undefined,
  access: Access | undefined,
): string {
  if (info.owner) return loginOf(info.owner, people);
  const owner = author ?? defaults.admins[0] ?? access?.login;
  if (owner !== undefined) return owner;
  // On GitHub a made-up name could be a stranger's login.
  if (!access) return NAMELESS_OWNER;
  throw unprocessable(
    'owner_required',
    'The round needs an owner. Give `author`, or name a Product Owner by @handle in the document.',
  );
}

async function existingRound(
  { rounds, docsDir }: RoundContext,
  { document, request }: Opening,
  path: string,
): Promise<RoundRow | undefined> {
  const { row, heldBy } = (await rounds.find(document)) ?? {};
  if (heldBy) throw heldElsewhere(heldBy, usualPath(docsDir, document));
  if (!row) return undefined;
  if (row.stage === 'closed') throw new TransientError('The last round is ending.', MOMENT_MS);
  const { on_existing: choice = 'fail' } = request;
  if (choice === 'fail') {
    const advice = 'Give `on_existing` as `reuse` or `replace`, or wait until it has closed.';
    throw roundExists(row.id, advice, { permanent_id: row.permanent_id, issue: row.issue });
  }
  if (choice === 'reuse' && row.document.path !== path) {
    throw roundExists(row.id, `It is about ${row.document.path}: give that path, or another key.`);
  }
  return row;
}

/** An open review issue that no round stands behind, such as one made by hand. */
async function existingIssue(context: RoundContext, opening: Opening): Promise<Issue | undefined> {
  const { document, request } = opening;
  const issue = (await context.tracker?.findIssues(reviewLabels(document), 'open'))?.at(-1);
  if (!issue || (await recordOfIssue(context, document, issue.number))) return undefined;
  // Another request may have opened a round, and its issue, since this one looked.
  if (await context.rounds.find(document)) {
    throw new TransientError('Another round is opening.', MOMENT_MS);
  }
  if (request.on_existing === 'reuse' || request.on_existing === 'replace') return issue;
  throw conflict(
    'round_exists',
    `Issue #${issue.number} is an open review of this document. Give \`on_existing\` as \`reuse\` to adopt it, or \`replace\` to close it.`,
    { issue: { number: issue.number, url: issue.url } },
  );
}

async function assertNoSignoffOn({ tracker }: RoundContext, { number }: Issue): Promise<void> {
  const comments = (await tracker?.comments(number)) ?? [];
  const commands = comments.flatMap(({ body }) => parseCommands(body));
  if (commands.some(({ kind }) => kind === 'request-signoff'))
    throw beingDecided(`Issue #${number}`);
}

function roundExists(round: string, advice: string, more: object = {}): PlenumError {
  return conflict('round_exists', `Round ${round} is open. ${advice}`, { round, ...more });
}

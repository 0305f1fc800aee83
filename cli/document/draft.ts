import type { Command } from 'commander';
import { DiscussionWriter } from '../../activities/discussion/writer.js';
import { DiscussionReader } from '../../adapters/store/discussions.js';
import {
  Documents,
  readDocumentFiles,
  type StoredDocument,
} from '../../adapters/store/documents.js';
import { createFolderStore } from '../../adapters/store/folder-store.js';
import { fileNotFound, readExisting, type Store } from '../../adapters/store/store.js';
import { discussionSettings } from '../../config/discussions.js';
import { kindsOf } from '../../config/kinds.js';
import { localDate } from '../../domain/calendar/calendar.js';
import type { Discussion } from '../../domain/discussion/discussion.js';
import { SERVICE_AUTHOR } from '../../domain/discussion/editor.js';
import { parseDiscussion } from '../../domain/discussion/parse.js';
import { DISCUSSION_SUFFIX } from '../../domain/discussion/paths.js';
import { detailsPath, type Kind, kindNamed, kindOfPath } from '../../domain/document/kinds.js';
import { outlineOf } from '../../domain/document/outline.js';
import { resolveReference } from '../../domain/document/references.js';
import type { Successor } from '../../domain/document/supersede.js';
import { titleHeading } from '../../domain/document/title.js';
import type { Texts } from '../../domain/document/write.js';
import { carryOver } from '../../domain/draft/carry-over.js';
import { fillTemplate } from '../../domain/draft/fill.js';
import { latestOf, nextName } from '../../domain/draft/numbering.js';
import { BUILT_IN_TEMPLATES, templateFor } from '../../domain/draft/templates.js';
import { badRequest, conflict, notFound, unprocessable } from '../../domain/errors.js';
import { escapeMarkdown, oneLine } from '../../domain/markdown.js';
import { relativeLink, workspacePath } from '../../domain/paths.js';
import { encodeText, withLineEnds } from '../../domain/text.js';
import { openWorkspace, prepareDataDir } from '../open-workspace.js';
import type { WorkspaceOptions } from '../options.js';
import { print } from '../output.js';

const MAX_TITLE_LENGTH = 200;

export interface DraftOptions extends WorkspaceOptions {
  from?: string;
  supersedes?: string[];
  in?: string;
}

export async function draft(
  name: string,
  typedTitle: string,
  options: DraftOptions,
  command: Command,
): Promise<void> {
  const title = oneLine(typedTitle);
  if (title === '' || title.length > MAX_TITLE_LENGTH)
    throw badRequest('invalid_title', `Give a title of 1 to ${MAX_TITLE_LENGTH} characters.`);
  const workspace = await openWorkspace(options);
  const { config } = workspace;
  const [store, kinds] = [createFolderStore(workspace), kindsOf(config)];
  const [kind, documents] = [kindNamed(kinds, name), new Documents(store, kinds)];
  const reader = new DiscussionReader(store, discussionSettings(config));
  const discussion =
    options.from === undefined ? undefined : await readDiscussion(store, reader, options.from);

  const now = new Date().toISOString();
  const today = localDate(now, config.time_zone);
  const folder = options.in === undefined ? undefined : workspacePath(options.in);
  const earlier = await documents.paths(kind);
  const { path, number } = nextName(kind, earlier, { title, today, folder });
  if (kindOfPath(kinds, path) !== kind) {
    throw unprocessable(
      'unknown_kind',
      `${path} would not count as a document of the kind ${kind.name}. Give a folder among its paths with --in, or another title.`,
    );
  }
  if (await store.read(path))
    throw conflict('document_exists', `${path} exists already. Give another title.`);

  const latest = await documents.read(latestOf(earlier, folder) ?? '');
  const template = kind.template ?? templateFor(kind, path, (await store.paths?.('')) ?? []);
  const supersedes = await predecessors(documents, path, options.supersedes ?? []);
  const blanks = {
    path,
    title,
    heading: headingLike(latest, kind, title, number),
    number,
    today,
    supersedes,
  };
  const { text, details } = fillTemplate(
    await readTemplate(store, kind, template),
    kind.convention,
    blanks,
  );
  const files = [
    { path, text: discussion ? carryOver(text, path, discussion) : text },
    ...(details === undefined
      ? []
      : [{ path: detailsPath(kind.convention, path) ?? '', text: details }]),
  ];
  await prepareDataDir(workspace.dataDir);
  await store.write(
    files.map((file) => ({ path: file.path, revision: null, bytes: encodeText(file.text) })),
    `Draft ${path}`,
  );
  if (discussion) {
    const link = `[${escapeMarkdown(title).replaceAll('@', '&#64;')}](${relativeLink(discussion.path, path)})`;
    const comment = { id: `draft-${now}`, author: SERVICE_AUTHOR, agent: true, at: now };
    await new DiscussionWriter(store, reader).edit(discussion.path, `Link ${path}`, (editor) =>
      editor.addComments([{ ...comment, text: `This discussion goes on in the draft ${link}.` }]),
    );
  }
  const result = { path, kind: kind.name, title, template: template ?? null };
  print(
    command,
    result,
    () =>
      `Wrote ${path} from ${template ?? 'the built-in template'}. When it is ready: plenum round open ${path}`,
  );
}

async function readDiscussion(
  store: Store,
  reader: DiscussionReader,
  typed: string,
): Promise<Discussion> {
  const path = workspacePath(typed);
  if (!path.endsWith(DISCUSSION_SUFFIX))
    throw badRequest(
      'not_a_discussion',
      `${path} is not a discussion. Name a ${DISCUSSION_SUFFIX} file.`,
    );
  const { text, context } = await reader.open(await readExisting(store, path));
  return parseDiscussion(path, text, context);
}

async function readTemplate(store: Store, kind: Kind, path: string | undefined): Promise<Texts> {
  const builtIn = BUILT_IN_TEMPLATES[kind.like];
  if (path === undefined) return builtIn;
  const files = await readDocumentFiles(store, path, kind.convention);
  if (!files) throw fileNotFound(path);
  const details = files.setting.details ?? builtIn.details;
  return { text: withLineEnds(files.text, '\n'), details: details && withLineEnds(details, '\n') };
}

async function predecessors(
  documents: Documents,
  from: string,
  references: string[],
): Promise<Successor[]> {
  const paths = new Set(references.length > 0 ? await documents.paths() : []);
  const found = references.map(async (reference) => {
    const path = resolveReference(reference, from, paths);
    const old = path && (await documents.read(path));
    if (old) return { path, title: old.info.title || path };
    throw notFound(
      'document_not_found',
      `"${reference}" names no single document to supersede. Give its path.`,
    );
  });
  return Promise.all(found);
}

/** If the latest document is headed "7. Queues" or "ADR-007: Queues", so is the next. */
function headingLike(
  latest: StoredDocument | undefined,
  kind: Kind,
  title: string,
  number?: number,
): string {
  const first = { adr: '1. ', kep: 'KEP-1: ', rfc: '', prd: '', epic: '' }[kind.like];
  const heading = latest && (titleHeading(outlineOf(latest.text))?.text ?? '');
  const lead =
    heading === undefined
      ? first
      : /^\[?(?:[a-z]{2,5}[ #-]{0,2})?\d+(?:\]|[.:]| [—–-]) /i.exec(heading)?.[0];
  if (number === undefined || lead === undefined) return title;
  return (
    lead.replace(/\d+/, (digits) =>
      String(number).padStart(digits.startsWith('0') ? digits.length : 0, '0'),
    ) + title
  );
}

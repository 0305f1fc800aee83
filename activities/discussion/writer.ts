import { log } from '@temporalio/activity';
import pLimit, { type LimitFunction } from 'p-limit';
import type { DiscussionReader } from '../../adapters/store/discussions.js';
import { type FileChange, readExisting, type Store } from '../../adapters/store/store.js';
import type { Discussion } from '../../domain/discussion/discussion.js';
import { DiscussionEditor } from '../../domain/discussion/editor.js';
import { summaryPath } from '../../domain/discussion/paths.js';
import { summaryBytes } from '../../domain/discussion/summary.js';
import { hasCode, messageOf, PlenumError, TransientError } from '../../domain/errors.js';
import { assertWithinBytes, LIMITS } from '../../domain/limits.js';
import { encodeText } from '../../domain/text.js';

const ATTEMPTS = 10;

/** Changes a discussion and its summary together, on top of whatever others wrote meanwhile. */
export class DiscussionWriter {
  private readonly queues = new Map<string, LimitFunction>();

  constructor(
    private readonly store: Store,
    private readonly reader: DiscussionReader,
  ) {}

  /** `edit` runs again on the newer file if someone else wrote first. */
  edit<Result>(
    path: string,
    message: string,
    edit: (editor: DiscussionEditor, revision: string) => Result,
  ): Promise<Result> {
    return this.inTurn(path, async () => {
      const file = await readExisting(this.store, path);
      const { text, format, context } = await this.reader.open(file);
      const editor = new DiscussionEditor(path, text, context, format.eol);
      const result = edit(editor, file.revision);
      const bytes = encodeText(editor.text, format);
      await this.save({ path, revision: file.revision, bytes }, editor.discussion, message);
      return result;
    });
  }

  async save(
    change: FileChange & { bytes: Uint8Array },
    discussion: Discussion,
    message: string,
  ): Promise<void> {
    assertWithinBytes(
      `With this addition, ${change.path}`,
      change.bytes.length,
      LIMITS.documentBytes,
    );
    await this.store.write([change, ...(await this.summaryChange(discussion))], message);
  }

  /** Writers in this process queue up, so only other processes and editors cause conflicts. */
  async inTurn<Result>(path: string, write: () => Promise<Result>): Promise<Result> {
    const queue = this.queues.get(path) ?? pLimit(1);
    this.queues.set(path, queue);
    try {
      return await queue(() => retryOnConflict(path, write));
    } finally {
      if (queue.activeCount + queue.pendingCount === 0) this.queues.delete(path);
    }
  }

  /** A summary can be made again, so one that is too large or unreadable costs nobody a comment. */
  private async summaryChange(discussion: Discussion): Promise<FileChange[]> {
    const path = summaryPath(discussion.path);
    try {
      const existing = await this.store.read(path);
      const bytes = summaryBytes(discussion, existing?.bytes);
      assertWithinBytes(path, bytes.length, LIMITS.documentBytes);
      return [{ path, revision: existing?.revision ?? null, bytes }];
    } catch (error) {
      if (!hasCode(error, 'limit_exceeded', 'unsupported_encoding')) throw error;
      log.warn('The summary was not updated', { path, reason: messageOf(error) });
      return [];
    }
  }
}

async function retryOnConflict<Result>(
  path: string,
  write: () => Promise<Result>,
): Promise<Result> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt += 1) {
    try {
      return await write();
    } catch (error) {
      // A request that was made from an older proposal stays so, however often it is tried.
      const isStale = error instanceof PlenumError && 'proposal_revision' in error.problem;
      if (isStale || !hasCode(error, 'revision_conflict')) throw error;
    }
  }
  throw new TransientError(`${path} keeps changing while Plenum writes to it.`);
}

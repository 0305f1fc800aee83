import type { DiscussionReader } from '../../adapters/store/discussions.js';
import type { Store } from '../../adapters/store/store.js';
import { DEFAULT_TEMPLATE } from '../../domain/discussion/built-in-templates.js';
import { renderNewDiscussion } from '../../domain/discussion/create.js';
import { SERVICE_AUTHOR } from '../../domain/discussion/editor.js';
import { readHead } from '../../domain/discussion/format/header.js';
import { parseDiscussion } from '../../domain/discussion/parse.js';
import type {
  CommentCommand,
  Count,
  CreateCommand,
  PhaseCommand,
  ProposalCommand,
} from '../../domain/discussion/requests.js';
import { conflict } from '../../domain/errors.js';
import { encodeText } from '../../domain/text.js';
import type { DiscussionWriter } from './writer.js';

export interface EditDependencies {
  store: Store;
  reader: DiscussionReader;
  writer: DiscussionWriter;
}

export interface EditActivities {
  writeNewDiscussion(command: CreateCommand): Promise<void>;
  appendComment(command: CommentCommand): Promise<void>;
  appendPhaseChange(command: PhaseCommand): Promise<void>;
  writeProposal(command: ProposalCommand): Promise<void>;
  /** A deliberation's step. It yields to anyone who has moved the discussion meanwhile. */
  advancePhase(step: { id: string; path: string; from: string; to: string }): Promise<Count>;
}

export function timestamp(): string {
  return new Date().toISOString().replace(/\.\d+Z$/, 'Z');
}

export function createEditActivities({ store, reader, writer }: EditDependencies): EditActivities {
  return {
    async writeNewDiscussion({ id, ...request }) {
      const { path } = request;
      const template = await reader.template(request.template ?? DEFAULT_TEMPLATE);
      const text = renderNewDiscussion(request, template, { id, at: timestamp() });
      const discussion = parseDiscussion(path, text, { ...reader.settings, template });
      const message = `Open ${path}`;
      const existing = await writer.inTurn(path, async () => {
        const file = await store.read(path);
        if (!file)
          await writer.save({ path, revision: null, bytes: encodeText(text) }, discussion, message);
        return file;
      });
      if (!existing) return;
      if (readHead(Buffer.from(existing.bytes).toString()).fields.id !== id) {
        throw conflict('discussion_exists', `${path} exists already. Choose another path.`);
      }
      // An earlier attempt wrote the file, and may have died before the summary.
      await writer.edit(path, message, () => undefined);
    },

    async appendComment({ path, ...comment }) {
      await writer.edit(path, `Add ${comment.author}'s comment to ${path}`, (editor) => {
        const at = timestamp();
        editor.addComments([{ ...comment, agent: false, at }]);
        if (comment.strict) editor.assertMarkersWork(comment.id);
        editor.settle({ id: comment.id, at });
      });
    },

    appendPhaseChange: ({ path, id, author, phase }) =>
      writer.edit(path, `Change the phase of ${path}`, (editor) =>
        editor.changePhase({ id, author, at: timestamp() }, phase),
      ),

    writeProposal: ({ path, ...edit }) =>
      writer.edit(path, `Save ${edit.author}'s edit of ${path}`, (editor, revision) =>
        editor.editProposal({ ...edit, at: timestamp() }, revision),
      ),

    advancePhase: ({ id, path, from, to }) =>
      writer.edit(path, `Move ${path} to ${to}`, (editor) => {
        const stamp = { id, author: SERVICE_AUTHOR, at: timestamp() };
        if (editor.discussion.metadata.phase === from) editor.changePhase(stamp, to);
        return editor.settle(stamp);
      }),
  };
}

import { type DiscussionEditor, SERVICE_AUTHOR } from '../discussion/editor.js';
import { escapeMarkdown } from '../markdown.js';
import { relativeLink } from '../paths.js';
import type { Draft } from './schemas.js';

export type DraftLink = Pick<Draft, 'path' | 'title'> & { discussion: string; at: string };

/** Tells a discussion where it goes on. With the same `at`, it does so once. */
export function linkDraft(
  editor: DiscussionEditor,
  { discussion, path, title, at }: DraftLink,
): void {
  const link = `[${escapeMarkdown(title).replaceAll('@', '&#64;')}](${relativeLink(discussion, path)})`;
  const text = `This discussion goes on in the draft ${link}.`;
  editor.addComments([{ id: `draft-${at}`, author: SERVICE_AUTHOR, agent: true, at, text }]);
}

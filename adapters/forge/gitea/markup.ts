import type { Markup } from '../../../domain/forge.js';
import { escapeMarkdown } from '../../../domain/markdown.js';
import { BODY_LENGTH } from '../limits.js';
import { encodePath, type GiteaSettings } from './client.js';

const LOGIN = /^[a-z\d][\w.-]*$/i;

export const TITLE_LENGTH = 255;

/** On Gitea, `!12` refers to a pull request. */
function text(words: string): string {
  return escapeMarkdown(words).replace(/@|[#!](?=\d)/g, '$&&#8203;');
}

export function giteaMarkup({ base_url, repo, branch }: GiteaSettings): Markup {
  // With no ref before the path, Gitea looks on the default branch.
  const onBranch = branch ? `branch/${branch}/` : '';
  return {
    text,
    mention: (login) => (LOGIN.test(login) ? `@${login}` : text(login)),
    fileUrl: (path, commit) =>
      `${base_url}/${repo}/src/${encodePath((commit ? `commit/${commit}/` : onBranch) + path)}`,
    commentUrl: (issueUrl, commentId) => `${issueUrl}#issuecomment-${commentId}`,
    maxTitleLength: TITLE_LENGTH,
    maxBodyLength: BODY_LENGTH,
  };
}

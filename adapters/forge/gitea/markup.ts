import type { Markup } from '../../../domain/forge.js';
import { escapeMarkdown } from '../../../domain/markdown.js';
import { fitBytes } from '../../../domain/words.js';
import { BODY_LENGTH, fitTitle } from '../limits.js';
import { encodePath, type GiteaSettings } from './client.js';

const LOGIN = /^[a-z\d][\w.-]*$/i;

const TITLE_BYTES = 255;

/** Gitea would cut it by itself, and every update would then find it different. */
export function giteaTitle(title: string): string {
  return fitBytes(fitTitle(title), TITLE_BYTES);
}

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
    newFileUrl: (path, target) =>
      `${base_url}/${repo}/_new/${encodePath(target)}?filename=${encodeURIComponent(path)}`,
    commentUrl: (issueUrl, commentId) => `${issueUrl}#issuecomment-${commentId}`,
    maxTitleLength: TITLE_BYTES,
    maxBodyLength: BODY_LENGTH,
  };
}

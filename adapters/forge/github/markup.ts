import type { Markup } from '../../../domain/forge.js';
import { escapeMarkdown } from '../../../domain/markdown.js';
import { encodePath, type GithubSettings } from './client.js';
import { BODY_LENGTH, TITLE_LENGTH } from '../limits.js';

const LOGIN = /^[a-z\d][\w-]*$/i;

export function plainText(words: string): string {
  return escapeMarkdown(words).replace(/@|#(?=\d)|\bGH(?=-\d)/gi, '$&&#8203;');
}

export function githubMarkup({ base_url, repo, branch = 'HEAD' }: GithubSettings): Markup {
  const site = base_url.replace(/\/api\/v3$/, '').replace('://api.', '://');
  return {
    text: plainText,
    mention: (login) => (LOGIN.test(login) ? `@${login}` : plainText(login)),
    fileUrl: (path, commit = branch) => `${site}/${repo}/blob/${encodePath(`${commit}/${path}`)}`,
    newFileUrl: (path, target) =>
      `${site}/${repo}/new/${encodePath(target)}?filename=${encodeURIComponent(path)}`,
    commentUrl: (issueUrl, commentId) => `${issueUrl}#issuecomment-${commentId}`,
    maxTitleLength: TITLE_LENGTH,
    maxBodyLength: BODY_LENGTH,
  };
}

import { badRequest, type PlenumError } from './errors.js';

const MAX_PATH_LENGTH = 1024;

export function outsideWorkspace(path: string): PlenumError {
  return badRequest(
    'path_outside_workspace',
    `The path ${JSON.stringify(path)} leads outside the workspace. Give a path inside it, relative to its root.`,
  );
}

/**
 * The one spelling of a path in the workspace, so that a path can serve as a lock.
 * The root is the empty string.
 */
export function workspacePath(path: string): string {
  if (/\p{Cc}/u.test(path) || path.length > MAX_PATH_LENGTH) {
    throw badRequest(
      'invalid_path',
      `A path holds no control characters and at most ${MAX_PATH_LENGTH} characters. Correct it.`,
    );
  }
  if (/^([\\/]|[a-z]:[\\/])/i.test(path)) throw outsideWorkspace(path);
  const segments: string[] = [];
  for (const segment of path.split(/[\\/]/)) {
    if (segment === '..') {
      if (segments.pop() === undefined) throw outsideWorkspace(path);
    } else if (segment !== '' && segment !== '.') segments.push(segment);
  }
  return segments.join('/');
}

/** Such as the `._name` that macOS puts beside a file, or an editor's `.#name`. */
export function isHiddenFile(path: string): boolean {
  return /(^|\/)\.[^/]*$/.test(path);
}

/** Hidden itself, or inside a hidden folder or `node_modules`. */
export function isPrivatePath(path: string): boolean {
  return /(^|\/)(\.|node_modules\/)/.test(path);
}

/** The empty string for a file in the root. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf('/'), 0));
}

/** A link from one file of the workspace to another that is safe in Markdown and in YAML. */
export function relativeLink(from: string, to: string): string {
  const [here, there] = [from.split('/').slice(0, -1), to.split('/')];
  const parting = here.findIndex((folder, index) => folder !== there[index]);
  const shared = parting === -1 ? here.length : parting;
  return [...here.slice(shared).map(() => '..'), ...there.slice(shared)]
    .map(encodeURIComponent)
    .join('/')
    .replace(/[()'*!]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
}

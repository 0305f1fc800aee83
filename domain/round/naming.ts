import {
  documentStem,
  keyOfPath,
  type Kind,
  kindNamed,
  kindOfPath,
  numberOfPath,
} from '../document/kinds.js';
import { badRequest, notFound, unprocessable } from '../errors.js';
import { workspacePath } from '../paths.js';
import { listed } from '../words.js';
import {
  documentAt,
  type DocumentName,
  documentName,
  isKey,
  PULL_TYPE,
  pullName,
  usualPath,
} from './ids.js';
import type { OpenRoundRequest } from './requests.js';

export interface Workspace {
  kinds: readonly Kind[];
  docsDir: string;
  /** Without a kind, those of all kinds. */
  pathsOf(kind?: Kind): Promise<string[]>;
  has(path: string): Promise<boolean>;
}

type Named = { document: DocumentName; path?: string };

/** The document that a request means by a path, by a kind and a key, or by all three. */
export async function documentMeant(
  { document_type, document_key, path, pull_request }: OpenRoundRequest,
  workspace: Workspace,
): Promise<Named> {
  if (pull_request !== undefined) {
    if ((document_type ?? document_key ?? path) === undefined)
      return { document: pullName(pull_request) };
    throw badRequest('invalid_request', 'Name either a pull request or a document, and not both.');
  }
  if (document_type === PULL_TYPE && /^[1-9]\d{0,8}$/.test(String(document_key)))
    return { document: pullName(Number(document_key)) };
  const named = document_type === undefined ? undefined : kindNamed(workspace.kinds, document_type);
  if (document_key === undefined) return namedByPath(path, named, workspace);
  const kind = named ?? kindNamed(workspace.kinds, 'prd');
  const typed = String(document_key).trim();
  const key = typed.toLowerCase();
  if (path !== undefined) {
    const own = keyOfPath(workspacePath(path));
    const isOwnKey = key === own || (!isKey(key) && isNameOf(workspacePath(path), typed));
    return {
      document: isOwnKey ? { type: kind.name, key: own } : documentName(kind.name, key),
      path,
    };
  }
  const hasUsualPlace = usualPath(workspace.docsDir, { type: kind.name, key: 'a' }) !== undefined;
  const usual = isKey(key) && usualPath(workspace.docsDir, { type: kind.name, key });
  if (usual && (await workspace.has(usual))) return { document: { type: kind.name, key } };

  const isMeant = (each: string): boolean =>
    isNameOf(each, typed) ||
    (kind.name === 'epic' && isNameOf(each, `epic-${typed}`)) ||
    (!hasUsualPlace && /^\d+$/.test(key) && numberOfPath(each) === Number(key));
  const found = theOne(
    (await workspace.pathsOf(kind)).filter(isMeant),
    typed,
    `${kind.name}:${key}`,
  );
  if (found !== undefined) return { document: nameOfPath(found, kind, workspace), path: found };
  if (hasUsualPlace) return { document: documentName(kind.name, key) };
  throw notFound(
    'document_not_found',
    `No document of the kind ${kind.name} has the name or number ${JSON.stringify(key.slice(0, 60))}. Check it, or give \`path\`.`,
  );
}

/** A file's name alone is enough, unless the root has such a file. */
async function namedByPath(
  typed: string | undefined,
  named: Kind | undefined,
  workspace: Workspace,
): Promise<Named> {
  const isBare = typed && !/[\\/]/.test(typed) && !(await workspace.has(typed));
  const paths = isBare
    ? (await workspace.pathsOf(named)).filter((one) => isNameOf(one, typed))
    : [];
  const path = (typed && theOne(paths, typed, typed)) ?? typed;
  return { document: nameOfPath(path, named, workspace), path };
}

/** By its key, or by its file's name with or without the ending, in any case. */
function isNameOf(path: string, typed: string): boolean {
  if (/[\\/]/.test(typed)) return false;
  return [typed.toLowerCase(), keyOfPath(typed)].includes(keyOfPath(path));
}

/** Names that differ only in case or marks share a key, so the very spelling tells them apart. */
function theOne(paths: string[], typed: string, shown: string): string | undefined {
  const spelled = paths.filter((path) => documentStem(path) === documentStem(typed));
  const [found, another] = spelled.length === 1 && !/^\d+$/.test(typed) ? spelled : paths;
  if (another === undefined) return found;
  throw unprocessable(
    'ambiguous_document',
    `${shown} could be ${listed(paths.slice(0, 5))}. Give its \`path\`.`,
  );
}

function nameOfPath(
  typed: string | undefined,
  named: Kind | undefined,
  { kinds, docsDir }: Workspace,
): DocumentName {
  if (typed === undefined)
    throw badRequest('invalid_request', 'Name the document by `path` or by `document_key`.');
  const path = workspacePath(typed);
  const kind = named ?? kindOfPath(kinds, path);
  if (!kind) {
    throw unprocessable(
      'unknown_kind',
      `${path} is in no kind's paths, or is a template or an index page. Add it under \`kinds\` in plenum.yaml, or give \`document_type\`.`,
    );
  }
  const usual = documentAt(docsDir, { path });
  return usual?.type === kind.name ? usual : { type: kind.name, key: keyOfPath(path) };
}

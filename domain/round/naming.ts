import { keyOfPath, type Kind, kindNamed, kindOfPath, numberOfPath } from '../document/kinds.js';
import { badRequest, notFound, unprocessable } from '../errors.js';
import { workspacePath } from '../paths.js';
import { listed } from '../words.js';
import {
  documentAt,
  type DocumentName,
  documentName,
  PULL_TYPE,
  pullName,
  usualPath,
} from './ids.js';
import type { OpenRoundRequest } from './requests.js';

export interface Workspace {
  kinds: readonly Kind[];
  docsDir: string;
  pathsOf(kind: Kind): Promise<string[]>;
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
  if (document_key === undefined) return { document: nameOfPath(path, named, workspace), path };
  const kind = named ?? kindNamed(workspace.kinds, 'prd');
  const key = String(document_key).trim().toLowerCase();
  if (path !== undefined) {
    const isOwnKey = key === keyOfPath(workspacePath(path));
    return { document: isOwnKey ? { type: kind.name, key } : documentName(kind.name, key), path };
  }
  const hasUsualPlace = usualPath(workspace.docsDir, { type: kind.name, key: 'a' }) !== undefined;
  const usual = hasUsualPlace ? documentName(kind.name, key) : undefined;
  const hasOtherPlaces = kind.paths.filter((glob) => !glob.startsWith('!')).length > 1;
  const paths = usual && !hasOtherPlaces ? [] : await workspace.pathsOf(kind);
  if (usual && paths.includes(usualPath(workspace.docsDir, usual) ?? ''))
    return { document: usual };

  const [found, ...others] = paths.filter(
    (each) =>
      keyOfPath(each) === key ||
      (!usual && /^\d+$/.test(key) && numberOfPath(each) === Number(key)),
  );
  if (found !== undefined && others.length > 0) {
    throw unprocessable(
      'ambiguous_document',
      `${kind.name}:${key} could be ${listed([found, ...others].slice(0, 5))}. Give its \`path\`.`,
    );
  }
  if (found !== undefined) return { document: nameOfPath(found, kind, workspace), path: found };
  if (usual) return { document: usual };
  throw notFound(
    'document_not_found',
    `No document of the kind ${kind.name} has the name or number ${JSON.stringify(key.slice(0, 60))}. Check it, or give \`path\`.`,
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

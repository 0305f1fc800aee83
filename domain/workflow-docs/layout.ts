import { sha256 } from '../hash.js';

/** Where things are, relative to a project's root. */
export const LAYOUT = {
  prodo: '.prodo',
  brief: 'brief.md',
  normalizedBrief: '.prodo/briefs/normalized-brief.json',
  settings: '.prodo/settings.json',
  /** With it, `prodo validate` judges the newest file in `output` as one of its own. */
  prodoSchema: '.prodo/schemas/workflow.yaml',
  templates: ['.prodo/templates/overrides', '.prodo/templates'],
  prds: 'product-docs/prd',
  output: 'product-docs/workflows',
} as const;

export const DOCUMENT_NAME = 'workflow.md';
export const FLOWCHART_NAME = 'workflow.mmd';

/** Within a PRD's folder, for the hand-edited files that were replaced. */
export const COPIES_FOLDER = 'edited';

/** The names that Plenum gives, or once gave, to diagrams. A file of any other name is the user's. */
export const DIAGRAM_NAME = /^(workflow(-\d+)?|timeline|(sequence|state)-[a-z0-9-]+)\.mmd$/;

const STAMP = /\d{8}-\d{6}(?=[^/]*$)/;

/** The last by the stamp in its name. One without a stamp comes before all that have one. */
export function latestPrd(paths: string[]): string | undefined {
  const key = (path: string): string => `${STAMP.exec(path)?.[0] ?? ''} ${path}`;
  return paths
    .filter((path) => !/\/(readme|index)\.md$/i.test(path))
    .toSorted((a, b) => (key(a) < key(b) ? -1 : 1))
    .at(-1);
}

/** The stamped files in the PRD folder are versions of one PRD: the project's. */
export function isProjectPrd(path: string): boolean {
  return path.slice(0, path.lastIndexOf('/')) === LAYOUT.prds && STAMP.test(path);
}

export function isSamePrd(one: string, other: string): boolean {
  return one === other || (isProjectPrd(one) && isProjectPrd(other));
}

export function slugOf(text: string, fallback: string): string {
  const words =
    text
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  return words.join('-').slice(0, 60).replace(/-$/, '') || fallback;
}

function prdName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1).replace(/\.\w+$/, '');
}

const GENERIC =
  /^(?:\..*|prds?|(?:product[-_ ]?)?(?:docs?|requirements?|specs?)(?:[-_ ]document)?|readme|index)$/i;

/** For a PRD that names no product: its file's name, or else the nearest folder's that says more. */
export function nameInPath(path: string): string {
  const names = [...path.split('/').slice(0, -1), prdName(path)];
  return names.findLast((name) => !GENERIC.test(name)) ?? '';
}

/** Where a PRD's docs may go, best first. The later ones are for when another PRD's are there. */
export function outputFolders(prd: string): string[] {
  const isProject = isProjectPrd(prd);
  const name = isProject ? 'project' : slugOf(prdName(prd), 'prd');
  const unique = `${name}-${sha256(isProject ? LAYOUT.prds : prd).slice(0, 8)}`;
  return [LAYOUT.output, `${LAYOUT.output}/${name}`, `${LAYOUT.output}/${unique}`];
}

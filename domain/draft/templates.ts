import {
  type BuiltInKind,
  documentStem,
  globBase,
  isTemplate,
  type Kind,
  placeOf,
} from '../document/kinds.js';
import type { Texts } from '../document/write.js';
import { folderOf } from '../paths.js';

const TEMPLATE_ENDING = /\.(?:template|tmpl|tpl)$/i;
const sections = (...names: string[]): string => names.map((name) => `\n## ${name}\n`).join('');
const PRODUCT_HEAD = '# Title\n\n- Status: Draft\n- Version: 1\n- Owner:\n- Stakeholders:\n';

/** For a repository that has no template of its own. */
export const BUILT_IN_TEMPLATES: Record<BuiltInKind, Texts> = {
  prd: { text: PRODUCT_HEAD + sections('Problem', 'Goals', 'Requirements', 'Out of scope') },
  epic: { text: PRODUCT_HEAD + sections('Goal', 'Stories', 'Out of scope') },
  adr: {
    text: `# Title\n\nDate:\n\n## Status\n\nProposed\n${sections('Context', 'Decision', 'Consequences')}`,
  },
  rfc: {
    text: `# Title\n\n- Status: Proposed\n- Start Date:\n${sections('Summary', 'Motivation', 'Design', 'Drawbacks', 'Alternatives', 'Unresolved questions')}`,
  },
  kep: {
    text: `# Title\n${sections('Summary', 'Motivation', 'Proposal', 'Design Details', 'Drawbacks', 'Alternatives')}`,
    details:
      'title:\nkep-number:\nauthors:\nreviewers:\napprovers:\nstatus: provisional\ncreation-date:\n',
  },
};

/** Of the templates in a new document's folder or above it, the nearest with the plainest name. */
export function templateFor(kind: Kind, path: string, paths: string[]): string | undefined {
  const place = placeOf(path);
  // Proposals in `teps` or `proposals` lend that name to their template.
  const folders = kind.paths
    .filter((glob) => !glob.startsWith('!'))
    .map((glob) => lastOf(globBase(glob)).replace(/s$/, ''));
  const names = [kind.name, kind.like, ...folders.filter((name) => !/^(?:doc)?$/.test(name))];
  const isAbove = (folder: string): boolean => folder === '' || path.startsWith(`${folder}/`);
  const found = paths.flatMap((file) => {
    const template = file.replace(TEMPLATE_ENDING, '');
    const [name, folder] = [documentStem(template).toLowerCase(), placeOf(template)];
    if (!/\.md$/i.test(template) || !isTemplate(template)) return [];
    if (/^(?:readme|index|templates)$/.test(name)) return [];
    const shelf = /templates?$/.test(lastOf(folder)) ? lastOf(folder) : '';
    const home = isAbove(folder) ? folder : folderOf(folder);
    const isOwn = shelf !== '' || home === folder;
    // Elsewhere, a template may be for anything, unless its name or its folder's says otherwise.
    const suits =
      names.some((own) => `${shelf}/${name}`.includes(own)) ||
      (isOwn && (home === place || (kind.like === 'rfc' && /^0+-template$/.test(name))));
    const isForPlace = place !== '' && home !== place && name.includes(lastOf(place));
    const rank = [-home.length, Number(!isOwn), Number(!isForPlace), file.length];
    return suits && isAbove(home) ? { file, rank } : [];
  });
  return found.sort(
    (a, b) => a.rank.map((each, index) => each - (b.rank[index] ?? 0)).find(Boolean) ?? 0,
  )[0]?.file;
}

function lastOf(folder: string): string {
  return folder.slice(folder.lastIndexOf('/') + 1).toLowerCase();
}

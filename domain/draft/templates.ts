import { type BuiltInKind, documentStem, isTemplate, type Kind } from '../document/kinds.js';
import type { Texts } from '../document/write.js';
import { folderOf } from '../paths.js';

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
  const homeOf = (template: string): string => {
    const isInOwnFolder = /(?:^|\/)(?:readme\.md|templates?\/[^/]+)$/i.test(template);
    return folderOf(isInOwnFolder ? folderOf(template) : template);
  };
  const suits = (template: string): boolean => {
    const name = documentStem(template);
    const isNear = homeOf(template) === folderOf(path) && /template/i.test(template);
    // Further up, a template may be for anything, unless its name says otherwise.
    const isNamed = [kind.name, kind.like].some((own) => name.toLowerCase().includes(own));
    return isNear || isNamed || (kind.like === 'rfc' && /^0+-template$/.test(name));
  };
  return paths
    .filter((each) => /\.md$/i.test(each) && isTemplate(each) && suits(each))
    .filter((each) => homeOf(each) === '' || path.startsWith(`${homeOf(each)}/`))
    .filter(
      (each) =>
        !/^(?:readme|index)$/i.test(documentStem(each)) && documentStem(each) !== 'templates',
    )
    .sort((a, b) => homeOf(b).length - homeOf(a).length || a.length - b.length)[0];
}

import { withoutEmoji } from './heading.js';

export type FieldName =
  'version' | 'status' | 'product_owner' | 'owner' | 'stakeholders' | 'deadline' | 'title';

/** A field and the place of its value in the document's text. */
export interface Field {
  name: FieldName;
  form: 'front_matter' | 'markdown';
  /** The value as written. */
  source: string;
  /** The value as it reads; for a list, each of its entries. */
  entries: string[];
  start: number;
  end: number;
}

/** Each pattern is tried on a label in lower case, without its markup, colon or emoji. */
export type Labels = readonly [FieldName, RegExp][];

/** A new label for Status or the deadline needs a new hash version, or writing it stales approvals. */
export const LABELS: Labels = [
  ['version', /^(?:(?:document|doc|prd|epic) )?version$|^(?:文档)?版本号?$|^(?:문서 )?버전$/],
  ['status', /^(?:(?:document|doc|prd|epic) )?status$|^(?:文档)?状态$|^(?:문서 )?상태$/],
  ['product_owner', /^product owners?$|^产品负责人$/],
  ['owner', /^(?:(?:document|doc|prd|epic) )?owner(?:s|\(s\))?$|^(?:文档)?负责人$/],
  ['stakeholders', /^(?:key |project )?stakeholder(?:s|\(s\))$|^干系人$/],
  // A bare "Deadline" is the product's own, and must not be written over.
  ['deadline', /^(?:feedback|review) (?:deadline|due)$/],
  [
    'title',
    /^title$|^(?:product|project|feature|epic) name$|^product$|^project$|^(?:产品|项目)名称$/,
  ],
];

export function fieldNamed(label: string, labels: Labels): FieldName | undefined {
  const key = withoutEmoji(label.replace(/[*`:：]/g, '').replace(/[_-]/g, ' ')).toLowerCase();
  return labels.find(([, pattern]) => pattern.test(key))?.[0];
}

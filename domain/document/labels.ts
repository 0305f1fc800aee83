import type { Convention, FieldName } from './convention.js';
import { withoutEmoji } from './heading.js';

/** A field and the place of its value in the document's text, or in its details file. */
export interface Field {
  name: FieldName;
  /** In lower case, without markup. */
  label: string;
  form: 'front_matter' | 'details' | 'markdown';
  /** The value as written. */
  source: string;
  /** The value as it reads; for a list, each of its entries. */
  entries: string[];
  start: number;
  end: number;
}

/** Gives the fields that a label stands for. The label comes from `labelKey`. */
export type Labels = (label: string) => FieldName[];

/** A new label for Status or the deadline needs a new hash version, or writing it stales approvals. */
const COMMON: [FieldName, RegExp][] = [
  [
    'version',
    /^(?:(?:document|doc|prd|epic) )?version$|^(?:versión|versão|versione|versie|wersja|версия|バージョン)$|^(?:文档)?版本号?$|^(?:문서 )?버전$/,
  ],
  [
    'status',
    /^(?:(?:document|doc|prd|epic|adr|rfc|decision|proposal|current) )?status$|^(?:estado|estatus|statut|état|stato|статус|ステータス|状態|狀態)$|^(?:文档)?状态$|^(?:문서 )?상태$/,
  ],
  ['owner', /^(?:(?:product|document|doc|prd|epic) )?owner(?:s|\(s\))?$|^(?:产品|文档)?负责人$/],
  ['authors', /^author(?:s|\(s\))?$|^(?:autor(?:es|en|e|a)?|auteurs?|автор|作者|작성자)$/],
  ['stakeholders', /^(?:key |project )?stakeholder(?:s|\(s\))$|^干系人$/],
  [
    'date',
    /^(?:(?:start|creation|decision) )?date$|^created$|^(?:fecha|datum|дата|日期|日付|날짜)$/,
  ],
  // A bare "Deadline" is the product's own, and must not be written over.
  ['deadline', /^(?:feedback|review) (?:deadline|due)$/],
  [
    'title',
    /^title$|^(?:product|project|feature|epic) name$|^(?:product|project|título|titel|titre|proyecto|projeto|projet|projekt|producto|produto|produit|produkt)$|^(?:产品|项目)名称$/,
  ],
  ['supersedes', /^(?:super[sc]edes|replaces|obsoletes)$/],
  ['superseded_by', /^(?:super[sc]eded|replaced|obsoleted) by$/],
];

export function labelKey(label: string): string {
  return withoutEmoji(label.replace(/[*`:：]/g, '').replace(/[_-]/g, ' ')).toLowerCase();
}

/** `Decider`, `Deciders` and `Decider(s)` are one label. */
export function isOwnLabel({ fields }: Convention, name: FieldName, label: string): boolean {
  const singular = (key: string): string => key.replace(/ ?\(s\)$|s$/, '');
  return (fields[name] ?? []).some((own) => singular(labelKey(own)) === singular(label));
}

export function labelsOf(convention: Convention): Labels {
  const own = Object.keys(convention.fields) as FieldName[];
  return (label) => {
    const named = own.filter((name) => isOwnLabel(convention, name, label));
    return named.length > 0 ? named : namesIn(COMMON, label);
  };
}

export function namesIn(patterns: [FieldName, RegExp][], label: string): FieldName[] {
  return patterns.filter(([, pattern]) => pattern.test(label)).map(([name]) => name);
}

import { oneLine } from '../../markdown.js';
import type { Warning } from './entry.js';
import { splitLines } from './blocks.js';
import { readFrontMatter, setFrontMatterField } from './front-matter.js';

const MARKER = /^ {0,3}<!--[ \t]*DISCUSSION[ \t]*-->[ \t]*$/m;
const REMARK = String.raw`\s*<!--(?![\w\t -]+:)[^>\n]*-->`;
const FIELD = new RegExp(
  String.raw`((?:${REMARK})*\s*<!--(?!\s*plenum:)[ \t]*([\w -]+):[ \t]*)(.*?)[ \t]*-->`,
  'y',
);
const ENTITIES: Record<string, string> = { '&lt;': '<', '&gt;': '>', '&amp;': '&' };

/** What a file says about itself, in its header or else in its front matter. */
export interface Head {
  /** Whether it has the `DISCUSSION` header, which rules out the line form. */
  hasHeader: boolean;
  fields: Partial<Record<FieldName, string>>;
  participants: string[];
  promotionRule: unknown;
  frontMatterError: string | undefined;
  warnings: Warning[];
  /** Where the proposal starts in the text. */
  end: number;
}

const FIELD_NAMES = ['title', 'phase', 'status', 'template', 'created', 'id'] as const;
type FieldName = (typeof FIELD_NAMES)[number];

const DECISIVE_FIELDS = ['phase', 'status', 'template', 'participants'];

interface Header {
  /** By lower-case key, with the place of each value in the text. */
  values: Map<string, { value: string; from: number; to: number }>;
  warnings: Warning[];
  end: number;
}

function findHeader(text: string, start: number): Header | undefined {
  const marker = MARKER.exec(text.slice(start));
  if (!marker) return undefined;
  const above = text.slice(start, start + marker.index);
  if (above.replace(/<!--.*?-->|^#[^\n]*/gms, '').trim() !== '') return undefined;

  const header: Header = {
    values: new Map(),
    warnings: [],
    end: start + marker.index + marker[0].length,
  };
  for (;;) {
    FIELD.lastIndex = header.end;
    const [whole, before = '', key = '', value = ''] = FIELD.exec(text) ?? [];
    if (!whole) return header;
    const from = header.end + before.length;
    const name = key.toLowerCase();
    const first = header.values.get(name);
    if (!first) header.values.set(name, { value, from, to: from + value.length });
    else if (first.value !== value && DECISIVE_FIELDS.includes(name)) {
      const message = `the header gives two values for ${key}, as after a merge; delete one`;
      header.warnings.push({ line: splitLines(text.slice(0, from)).length, message, holds: true });
    }
    header.end += whole.length;
  }
}

function encode(value: string): string {
  return oneLine(value)
    .replace(/&(?=(lt|gt|amp);)/g, '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
}

function decode(value: string): string {
  return value.replace(/&(lt|gt|amp);/g, (entity) => ENTITIES[entity] ?? entity);
}

function asText(value: unknown): string {
  if (Array.isArray(value)) return value.map(asText).join(',');
  return typeof value === 'string' || typeof value === 'number' ? oneLine(String(value)) : '';
}

export function readHead(text: string): Head {
  const frontMatter = readFrontMatter(text);
  const header = findHeader(text, frontMatter.end);
  const valueOf = (key: string): string =>
    decode(header?.values.get(key)?.value.trim() ?? '') || asText(frontMatter.fields[key]);
  return {
    hasHeader: header !== undefined,
    fields: Object.fromEntries(FIELD_NAMES.map((key) => [key, valueOf(key) || undefined])),
    participants: valueOf('participants').split(',').map(oneLine).filter(Boolean),
    promotionRule: frontMatter.fields.promotion_rule ?? undefined,
    frontMatterError: frontMatter.error,
    warnings: header?.warnings ?? [],
    end: header?.end ?? frontMatter.end,
  };
}

function fieldLine(key: string, value: string): string {
  return `<!-- ${key.charAt(0).toUpperCase()}${key.slice(1)}: ${encode(value)} -->`;
}

export function renderHeader(fields: Record<FieldName | 'participants', string>): string {
  const lines = Object.entries(fields).map(([key, value]) => fieldLine(key, value));
  return ['<!-- DISCUSSION -->', ...lines].join('\n');
}

/** Sets a field where the file keeps it. A file without the header never gets one. */
export function setField(
  text: string,
  key: 'phase' | 'status' | 'title' | 'participants',
  given: string | string[],
  eol: string,
): string {
  const frontMatter = readFrontMatter(text);
  const header = findHeader(text, frontMatter.end);
  const field = header?.values.get(key);
  const value = [given].flat().join(', ');
  if (field) {
    const start = text.slice(0, field.from);
    if (field.value !== '') return start + encode(value) + text.slice(field.to);
    return `${start.trimEnd()} ${encode(value)} ${text.slice(field.to).trimStart()}`;
  }
  if (!header || key in frontMatter.fields) return setFrontMatterField(text, key, given, eol);
  return text.slice(0, header.end) + eol + fieldLine(key, value) + text.slice(header.end);
}

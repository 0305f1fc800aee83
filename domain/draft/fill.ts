import type { Convention, FieldName } from '../document/convention.js';
import { type Fields, fieldsOf } from '../document/fields.js';
import type { Field } from '../document/labels.js';
import { isOwnLabel, labelKey } from '../document/labels.js';
import { outlineOf } from '../document/outline.js';
import { inCaseOf } from '../document/status.js';
import type { Successor } from '../document/supersede.js';
import { titleHeading } from '../document/title.js';
import { type Edit, edited, type Texts, wholeValue } from '../document/write.js';
import { escapeMarkdown } from '../markdown.js';
import { lineAt, offsetOf } from '../markdown/reading.js';
import { relativeLink } from '../paths.js';

export interface Blanks {
  path: string;
  title: string;
  /** The title with what the kind's documents put before it, such as "7. ". */
  heading: string;
  number?: number;
  today: string;
  author?: string;
  supersedes: Successor[];
}

/** Puts a new document's own values into a template, and leaves the template's guidance. */
export function fillTemplate(template: Texts, convention: Convention, blanks: Blanks): Texts {
  const { all, fields } = fieldsIn(template, convention);
  const open = convention.statuses.open?.[0] ?? 'Proposed';
  const isYaml = fields.status
    ? fields.status.form !== 'markdown'
    : (template.details ?? outlineOf(template.text).frontMatter) !== undefined;
  const status = isYaml ? inCaseOf('lower', open, convention) : open;
  // A heading such as "Feature name" stands for the title, and is no label for what follows it.
  const placeholder = titleHeading(outlineOf(template.text))?.key;
  const isTitle = (field: Field): boolean =>
    field.name === 'title' &&
    (field.form !== 'markdown' || field.label !== placeholder) &&
    ((field.label === 'title' && field.form !== 'markdown') ||
      isOwnLabel(convention, 'title', field.label));
  const values: [Field | undefined, string][] = [
    [fields.status && firstLineOf(fields.status), status],
    [fields.date, blanks.today],
    ...all.filter(isTitle).map((field): [Field, string] => [field, textFor(field, blanks.title)]),
  ];
  const edits = values.flatMap(([field, value]) => (field ? wholeValue(field, value) : []));
  const { text, details } = edited(template, [...edits, ...credits(template, fields, blanks)]);
  const hasOwnTitle = all.some((field) => isTitle(field) && field.form === 'markdown');
  const titled = {
    text: withHeading(text, escapeMarkdown(blanks.heading), hasOwnTitle),
    details: details?.replace(/^([\w-]*number:).*/m, `$1 ${blanks.number ?? ''}`),
  };
  const withStatus = fields.status ? titled : withField(titled, 'Status', status, convention);
  const fresh = withoutExample(withStatus, 'superseded_by', convention);
  if (blanks.supersedes.length === 0) return withoutExample(fresh, 'supersedes', convention);
  return withPredecessors(fresh, convention, blanks);
}

/** Where a script adds the front matter, the template has none, so it takes another document's keys. */
export function withKeysOf(model: string, template: Texts, convention: Convention): Texts {
  const { all, fields } = fieldsIn({ text: model }, convention);
  const hasHead =
    fieldsIn(template, convention).fields.status ??
    template.details ??
    outlineOf(template.text).frontMatter;
  if (hasHead !== undefined || fields.status?.form !== 'front_matter') return template;
  const labels = all
    .filter(({ name }) => ['title', 'status', 'authors'].includes(name))
    .concat(fields.date ?? [])
    .map(({ label }) => label);
  const keys = (outlineOf(model).frontMatter?.match(/^[\w-]+(?=:)/gm) ?? [])
    .filter((key) => labels.includes(labelKey(key)))
    .map((key) => `${key}:\n`);
  return { text: `---\n${keys.join('')}---\n\n${template.text.trimStart()}` };
}

/** Names the author where the template has a line for an owner or for authors. */
function credits({ text }: Texts, fields: Fields['fields'], { author }: Blanks): Edit[] {
  if (author === undefined) return [];
  const name = /^\w[\w.-]*$/.test(author) ? `@${author}` : author;
  return [fields.owner, fields.authors].flatMap((field) => {
    if (!field) return [];
    if (field.form !== 'markdown') {
      const isList =
        field.name === 'authors' && (field.label.endsWith('s') || /^[[-]/.test(field.source));
      // A block list's dash must stay, as its entries stand on lines of their own.
      const source = JSON.stringify(isList && !field.source.startsWith('-') ? [name] : name);
      return { ...field, source: field.source.startsWith('-') ? `- ${source}` : source };
    }
    // A section of names, or bullets below a label, is the writer's to fill.
    const isBelow =
      field.source === '' && (text[field.start - 1] === '\n' || field.entries.some(Boolean));
    return isBelow ? [] : wholeValue(field, escapeMarkdown(name));
  });
}

function fieldsIn({ text, details }: Texts, convention: Convention): ReturnType<typeof fieldsOf> {
  return fieldsOf(outlineOf(text), { convention, details });
}

function firstLineOf(field: Field): Field {
  const [source = ''] = field.source.split('\n');
  return field.form === 'markdown' ? { ...field, source, end: field.start + source.length } : field;
}

function textFor({ form }: Field, text: string): string {
  return form === 'markdown' ? escapeMarkdown(text) : text;
}

function withHeading(text: string, heading: string, isOptional: boolean): string {
  const outline = outlineOf(text);
  const found = titleHeading(outline);
  if (!found && isOptional) return text;
  const line = `${'#'.repeat(found?.level ?? 1)} ${heading.replace(/^(\d+)\\\./, '$1.')}\n`;
  const start = offsetOf(outline, found?.line ?? outline.blocks[0]?.line ?? Infinity);
  if (!found) return `${text.slice(0, start)}${line}\n${text.slice(start)}`;
  return text.slice(0, start) + line + text.slice(offsetOf(outline, found.end));
}

/** Adds a field where the document keeps its others. */
function withField(texts: Texts, label: string, value: string, convention: Convention): Texts {
  const { text, details } = texts;
  const outline = outlineOf(text);
  const entry = `${label.toLowerCase()}: ${value}\n`;
  if (details !== undefined) return { text, details: `${details.trimEnd()}\n${entry}` };
  const { all, fields } = fieldsIn(texts, convention);
  const anchor = fields.status ?? all.find(({ form }) => form === 'markdown');
  const insert = (at: number, added: string): Texts => ({
    text: text.slice(0, at) + added + text.slice(at),
  });
  if (anchor?.form !== 'markdown' && outline.frontMatter !== undefined)
    return insert(offsetOf(outline, 1) + outline.frontMatter.length, entry);
  const line = outline.lineStarts.findLastIndex((start) => start <= (anchor?.start ?? -1));
  const block =
    outline.blocks.find((each) => each.line <= line && line < each.end) ?? titleHeading(outline);
  const at = offsetOf(outline, block?.end ?? 0);
  const lead = text.slice(0, at).endsWith('\n') || at === 0 ? '' : '\n';
  if (block?.kind === 'row' && block.cells.length === 2)
    return insert(at, `${lead}| ${label} | ${value} |\n`);
  const bullet = block?.kind === 'paragraph' && /^[-*+] /.exec(lineAt(outline, block.line))?.[0];
  if (bullet) return insert(at, `${lead}${bullet}${label}: ${value}\n`);
  const end = block?.kind === 'row' ? text.indexOf('\n\n', at - 1) + 1 || text.length : at;
  return insert(end, `${lead}\n${label}${label === 'Supersedes' ? '' : ':'} ${value}\n`);
}

/** A template's own entry is an example. Its label stays as a blank, unless it leads a sentence. */
function withoutExample(texts: Texts, name: FieldName, convention: Convention): Texts {
  const field = fieldsIn(texts, convention).fields[name];
  if (!field || field.source === '') return texts;
  if (field.form !== 'markdown') return edited(texts, [{ ...field, source: '[]' }]);
  const start = texts.text.lastIndexOf('\n', field.start) + 1;
  const isSentence = /^[^:|]+$/.test(texts.text.slice(start, field.start));
  if (!isSentence) return edited(texts, [{ ...field, source: '' }]);
  const rest = texts.text.slice(field.end).replace(/^.*\n?/, '');
  return { ...texts, text: texts.text.slice(0, start) + rest };
}

function withPredecessors(
  texts: Texts,
  convention: Convention,
  { path, supersedes }: Blanks,
): Texts {
  const fields: Partial<Record<FieldName, Field>> = fieldsIn(texts, convention).fields;
  const form = (fields.supersedes ?? fields.status)?.form;
  const links = supersedes.map(
    (old) => `[${escapeMarkdown(old.title)}](${relativeLink(path, old.path)})`,
  );
  const paths = supersedes.map((old) =>
    form === 'details' ? `/${old.path}` : relativeLink(path, old.path),
  );
  const source = form === 'markdown' ? links.join(', ') : JSON.stringify(paths);
  if (fields.supersedes) return edited(texts, [{ ...fields.supersedes, source }]);
  return withField(texts, form === 'details' ? 'Replaces' : 'Supersedes', source, convention);
}

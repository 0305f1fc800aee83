import { posix } from 'node:path';
import { BUILT_IN_TEMPLATES } from '../../domain/discussion/built-in-templates.js';
import type { Discussion } from '../../domain/discussion/discussion.js';
import {
  type ParseContext,
  parseDiscussion,
  templateNameOf,
} from '../../domain/discussion/parse.js';
import { DISCUSSION_SUFFIX } from '../../domain/discussion/paths.js';
import type { FullCast } from '../../domain/discussion/routing.js';
import { parseTemplate, type Template, TEMPLATE_NAME } from '../../domain/discussion/template.js';
import { type PlenumError, unprocessable } from '../../domain/errors.js';
import { type DecodedText, decodeText, readText } from '../../domain/text.js';
import { FileCache } from './file-cache.js';
import { readExisting, type Store, type StoredFile } from './store.js';

const TEMPLATE_SUFFIXES = ['.yaml', '.yml'];

/** What, beside its own bytes, decides how a discussion reads. */
export interface DiscussionSettings extends FullCast {
  templatesDir: string;
}

export interface OpenDiscussion extends DecodedText {
  context: ParseContext;
}

function templatePaths(name: string, { templatesDir }: DiscussionSettings): string[] {
  if (!TEMPLATE_NAME.test(name)) return [];
  return TEMPLATE_SUFFIXES.map((suffix) => posix.join(templatesDir, name + suffix));
}

/** A file in the templates folder replaces the built-in template of its name. */
function templateFrom(name: string, files: (StoredFile | undefined)[]): Template | undefined {
  const file = files.find(Boolean);
  if (!file) return BUILT_IN_TEMPLATES.get(name.toLowerCase());
  return parseTemplate(name, readText(file.bytes, file.path), file.path);
}

/** Reads the discussions of a store, each with its template. */
export class DiscussionReader {
  constructor(
    private readonly store: Store,
    readonly settings: DiscussionSettings,
  ) {}

  async open({ path, bytes }: Pick<StoredFile, 'path' | 'bytes'>): Promise<OpenDiscussion> {
    const decoded = decodeText(bytes, path);
    const template = await this.findTemplate(templateNameOf(decoded.text));
    return { ...decoded, context: { ...this.settings, template } };
  }

  async read(path: string): Promise<Discussion> {
    const { text, context } = await this.open(await readExisting(this.store, path));
    return parseDiscussion(path, text, context);
  }

  async template(name: string): Promise<Template> {
    const template = await this.findTemplate(name);
    if (template) return template;
    throw unprocessable(
      'unknown_template',
      `There is no template ${JSON.stringify(name)}. Choose from ${[...BUILT_IN_TEMPLATES.keys()].join(', ')}, or add its YAML file to the folder ${this.settings.templatesDir}.`,
    );
  }

  private async findTemplate(name: string): Promise<Template | undefined> {
    const paths = templatePaths(name, this.settings);
    return templateFrom(name, await Promise.all(paths.map((path) => this.store.read(path))));
  }
}

export interface ListingOptions<Row> {
  /** What to remember of a discussion. */
  derive(discussion: Discussion): Row;
  /** The row for a file that cannot be read, so that it hides no other. */
  onRefusal(path: string, error: PlenumError): Row;
}

type TemplateFile = { path: string } & ({ file: StoredFile } | { error: PlenumError });

/** One row for each discussion. Only changed files are read, or all if a template has changed. */
export class DiscussionListing<Row> {
  private readonly rows: FileCache<Row>;
  private readonly templateCaches: FileCache<TemplateFile>[];
  private templates: TemplateFile[] = [];

  constructor(
    store: Store,
    private readonly settings: DiscussionSettings,
    { derive, onRefusal }: ListingOptions<Row>,
  ) {
    this.rows = new FileCache(store, {
      suffix: DISCUSSION_SUFFIX,
      derive: (file) => derive(this.parse(file)),
      onRefusal,
    });
    this.templateCaches = TEMPLATE_SUFFIXES.map(
      (suffix) =>
        new FileCache<TemplateFile>(store, {
          under: settings.templatesDir,
          suffix,
          derive: (file) => ({ path: file.path, file }),
          onRefusal: (path, error) => ({ path, error }),
        }),
    );
  }

  async list(): Promise<Row[]> {
    const templates = (await Promise.all(this.templateCaches.map((cache) => cache.list()))).flat();
    const isSame =
      templates.length === this.templates.length &&
      templates.every((template, index) => template === this.templates[index]);
    if (!isSame) this.rows.clear();
    this.templates = templates;
    return this.rows.list();
  }

  private parse({ path, bytes }: StoredFile): Discussion {
    const { text } = decodeText(bytes, path);
    const name = templateNameOf(text);
    const files = templatePaths(name, this.settings).map((candidate) => {
      const found = this.templates.find((template) => template.path === candidate);
      if (found && 'error' in found) throw found.error;
      return found?.file;
    });
    return parseDiscussion(path, text, { ...this.settings, template: templateFrom(name, files) });
  }
}

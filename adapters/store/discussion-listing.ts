import { posix } from 'node:path';
import { BUILT_IN_TEMPLATES } from '../../domain/discussion/built-in-templates.js';
import {
  type Discussion,
  type DiscussionRow,
  discussionRow,
  type TemplateRow,
  unreadableRow,
} from '../../domain/discussion/discussion.js';
import { parseDiscussion, templateNameOf } from '../../domain/discussion/parse.js';
import { DISCUSSION_SUFFIX } from '../../domain/discussion/paths.js';
import type { Template } from '../../domain/discussion/template.js';
import { PlenumError } from '../../domain/errors.js';
import { decodeText } from '../../domain/text.js';
import {
  type DiscussionSettings,
  TEMPLATE_SUFFIXES,
  templateFrom,
  templatePaths,
} from './discussions.js';
import { FileCache } from './file-cache.js';
import type { Store, StoredFile } from './store.js';

export interface ListedDiscussion {
  row: DiscussionRow;
  /** What may wait on someone. Absent if the file cannot be read; the row's warning says why. */
  pending?: Pick<Discussion, 'awaiting' | 'actions' | 'votes' | 'phases'>;
}

type TemplateFile = { path: string } & ({ file: StoredFile } | { error: PlenumError });

/** All discussions, by path. Only changed files are read, or all once a template has changed. */
export class DiscussionListing {
  private readonly discussions: FileCache<ListedDiscussion>;
  private readonly templateCaches: FileCache<TemplateFile>[];
  private templateFiles: TemplateFile[] = [];

  constructor(
    store: Store,
    private readonly settings: DiscussionSettings,
  ) {
    this.discussions = new FileCache(store, {
      suffix: DISCUSSION_SUFFIX,
      oncePerFile: true,
      derive: (file) => this.derive(file),
      onRefusal: (path, error) => ({ row: unreadableRow(path, error) }),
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

  async list(): Promise<ListedDiscussion[]> {
    await this.refreshTemplates();
    return this.discussions.list();
  }

  /** The built-in templates and those of the folder. A broken one has no phases, and an error. */
  async templates(): Promise<TemplateRow[]> {
    await this.refreshTemplates();
    const custom = this.templateFiles.map(({ path }) => posix.parse(path).name);
    return [...new Set([...BUILT_IN_TEMPLATES.keys(), ...custom])].flatMap(
      (name): TemplateRow[] => {
        try {
          const template = this.template(name);
          return template ? [template] : [];
        } catch (error) {
          if (error instanceof PlenumError) return [{ name, phases: [], error: error.message }];
          throw error;
        }
      },
    );
  }

  private async refreshTemplates(): Promise<void> {
    const files = (await Promise.all(this.templateCaches.map((cache) => cache.list()))).flat();
    const isSame =
      files.length === this.templateFiles.length &&
      files.every((file, index) => file === this.templateFiles[index]);
    if (!isSame) this.discussions.clear();
    this.templateFiles = files;
  }

  private template(name: string): Template | undefined {
    const files = templatePaths(name, this.settings).map((candidate) => {
      const found = this.templateFiles.find(({ path }) => path === candidate);
      if (found && 'error' in found) throw found.error;
      return found?.file;
    });
    return templateFrom(name, files);
  }

  private derive({ path, bytes }: StoredFile): ListedDiscussion {
    const { text } = decodeText(bytes, path);
    const template = this.template(templateNameOf(text));
    const discussion = parseDiscussion(path, text, { ...this.settings, template });
    const { awaiting, actions, votes, phases } = discussion;
    // A copy, because the parser's strings are slices that would keep the whole file in memory.
    return structuredClone({
      row: discussionRow(discussion),
      pending: { awaiting, actions, votes, phases },
    });
  }
}

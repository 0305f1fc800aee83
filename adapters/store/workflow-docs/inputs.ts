import { posix } from 'node:path';
import { pinned, type Store } from '../store.js';
import { badRequest, notFound, unprocessable } from '../../../domain/errors.js';
import { sha256 } from '../../../domain/hash.js';
import { workspacePath } from '../../../domain/paths.js';
import { readText } from '../../../domain/text.js';
import {
  briefDifferences,
  NORMALIZE_STEP,
  parseNormalizedBrief,
  parseSettings,
} from '../../../domain/workflow-docs/brief.js';
import type { Brief, Settings } from '../../../domain/workflow-docs/brief.js';
import {
  DOCUMENT_NAME,
  FLOWCHART_NAME,
  isProjectPrd,
  latestPrd,
  LAYOUT,
} from '../../../domain/workflow-docs/layout.js';
import type { WorkflowDocsRequest } from '../../../domain/workflow-docs/schemas.js';

export interface Input {
  /** In the workspace. */
  path: string;
  /** Relative to the project's root. */
  name: string;
  sha256: string;
  text: string;
}

export interface Inputs {
  root: string;
  prd: Input;
  /** Undefined if features and personas come from the PRD. */
  brief: Brief | undefined;
  settings: Settings;
  templates: { document?: Input; flowchart?: Input };
  /** Every file that was read. */
  files: Input[];
  warnings: string[];
}

const PRD_STEP = 'Run the PRD step first (`prodo prd`)';
const NAME_A_PRD = 'or name any PRD with `prd` (--prd FILE)';

class Project {
  readonly files: Input[] = [];
  readonly warnings: string[] = [];

  constructor(
    private readonly store: Pick<Store, 'read' | 'list'>,
    readonly root: string,
  ) {}

  pathOf(name: string): string {
    return posix.join(this.root, name);
  }

  async readPath(path: string): Promise<Input | undefined> {
    const file = await this.store.read(path);
    if (!file) return undefined;
    const name = posix.relative(`/${this.root}`, `/${path}`);
    const input = { path, name, sha256: sha256(file.bytes), text: readText(file.bytes, path) };
    this.files.push(input);
    return input;
  }

  read(name: string): Promise<Input | undefined> {
    return this.readPath(this.pathOf(name));
  }

  async require(name: string, code: string, step: string): Promise<Input> {
    const input = await this.read(name);
    if (!input) throw notFound(code, `${this.pathOf(name)} is missing. ${step}.`);
    if (input.text.trim() === '')
      throw unprocessable('empty_input', `${input.path} is empty. ${step}.`);
    return input;
  }

  async assertProdoFolder(): Promise<void> {
    const folder = this.pathOf(LAYOUT.prodo);
    if ((await this.store.list({ under: folder })).length > 0) return;
    throw notFound(
      'prodo_missing',
      `${folder}/ is missing or empty. Run \`prodo init\` and then the normalize step, which writes ${LAYOUT.normalizedBrief}; ${NAME_A_PRD}.`,
    );
  }

  async brief(): Promise<Brief> {
    const written = await this.require(
      LAYOUT.brief,
      'brief_missing',
      `Write the product brief there (\`prodo init\` starts one), ${NAME_A_PRD}`,
    );
    const normalized = await this.require(
      LAYOUT.normalizedBrief,
      'normalized_brief_missing',
      `${NORMALIZE_STEP} first`,
    );
    const brief = parseNormalizedBrief(normalized.text, normalized.path);
    const [difference] = briefDifferences(written.text, brief);
    if (difference !== undefined) {
      this.warnings.push(
        `${normalized.path} no longer matches ${written.path}: "${difference}" is in only one of them. ${NORMALIZE_STEP} again.`,
      );
    }
    return brief;
  }

  async latestPrd(): Promise<Input> {
    const folder = this.pathOf(LAYOUT.prds);
    const entries = await this.store.list({ under: folder, suffix: '.md' });
    const path = latestPrd(
      entries.map((entry) => entry.path).filter((each) => posix.dirname(each) === folder),
    );
    const prd = path === undefined ? undefined : await this.readPath(path);
    if (!prd) throw notFound('prd_missing', `${folder}/ holds no PRD. ${PRD_STEP}, ${NAME_A_PRD}.`);
    return prd;
  }

  /** The path is taken as relative to the workspace, else to the project. */
  async namedPrd(given: string): Promise<Input> {
    const path = workspacePath(given);
    if (!/\.(md|markdown|mdx|txt|feature)$/i.test(path)) {
      throw badRequest(
        'invalid_prd',
        `${given} is not a Markdown or text file. Name the PRD's .md file.`,
      );
    }
    const prd = (await this.readPath(path)) ?? (await this.read(path));
    if (!prd)
      throw notFound(
        'prd_missing',
        `The PRD ${given} does not exist. Check the path, or write the PRD first.`,
      );
    if (prd.name.startsWith(`${LAYOUT.output}/`)) {
      throw badRequest(
        'invalid_prd',
        `${given} lies in the output folder. Move it out of ${LAYOUT.output}/.`,
      );
    }
    return prd;
  }

  /** The project's own PRD goes with its brief, whether it is named or found. */
  async briefFor(prd: Input): Promise<Brief | undefined> {
    if (!isProjectPrd(prd.name)) return undefined;
    const files = await Promise.all(
      [LAYOUT.brief, LAYOUT.normalizedBrief].map((name) => this.store.read(this.pathOf(name))),
    );
    return files.every(Boolean) ? this.brief() : undefined;
  }

  async template(name: string): Promise<Input | undefined> {
    const [overrides, templates] = LAYOUT.templates;
    return (await this.read(`${overrides}/${name}`)) ?? this.read(`${templates}/${name}`);
  }
}

async function readSources(
  project: Project,
  named: string | undefined,
): Promise<Pick<Inputs, 'prd' | 'brief'>> {
  if (named !== undefined) {
    const prd = await project.namedPrd(named);
    return { prd, brief: await project.briefFor(prd) };
  }
  await project.assertProdoFolder();
  const brief = await project.brief();
  return { prd: await project.latestPrd(), brief };
}

/** Checks the prerequisites in the order in which they are made, and reads them. */
export async function readInputs(store: Store, request: WorkflowDocsRequest): Promise<Inputs> {
  const project = new Project(await pinned(store), workspacePath(request.project_root ?? ''));
  const { prd, brief } = await readSources(project, request.prd);
  if (prd.text.trim() === '')
    throw unprocessable('empty_input', `${prd.path} is empty. Write the PRD first.`);
  if (/^<{7} /m.test(prd.text) && /^>{7} /m.test(prd.text)) {
    throw unprocessable(
      'invalid_prd',
      `${prd.path} holds merge conflict markers. Resolve the conflict first.`,
    );
  }
  const settings = await project.read(LAYOUT.settings);
  return {
    root: project.root,
    prd,
    brief,
    settings: parseSettings(settings?.text.trim() || '{}', project.pathOf(LAYOUT.settings)),
    templates: {
      document: await project.template(DOCUMENT_NAME),
      flowchart: await project.template(FLOWCHART_NAME),
    },
    files: project.files,
    warnings: project.warnings,
  };
}

/** A short digest of each input's text, for the header and for `--check`. */
export function digestsOf({ files }: Inputs): Record<string, string> {
  const sorted = files.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  return Object.fromEntries(sorted.map(({ name, text }) => [name, sha256(text).slice(0, 16)]));
}

/** The paths whose bytes no longer have the given hashes. */
export async function changedFiles(
  store: Store,
  files: Pick<Input, 'path' | 'sha256'>[],
): Promise<string[]> {
  const now = await Promise.all(files.map(({ path }) => store.read(path)));
  const hashes = now.map((file) => file && sha256(file.bytes));
  return files.filter((file, index) => file.sha256 !== hashes[index]).map(({ path }) => path);
}

import { posix } from 'node:path';
import JSON5 from 'json5';
import { z } from 'zod';
import { foldersAbove, type Destination } from '../../../domain/flow/imports.js';
import type { ImportResolver, Layout } from '../language.js';

const IMPORT =
  /\b(?:from|import|(?:import|require)\s*\((?:\s*\/\*.*?\*\/)?)\s*(["'`])([^"'`\n]+)\1/g;
const EXTENSIONS = ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs', '.d.ts'];
const CONFIG_NAMES = ['tsconfig.json', 'tsconfig.app.json', 'tsconfig.base.json', 'jsconfig.json'];
const DATA_FILE =
  /\.(json|css|scss|sass|less|svg|png|jpe?g|gif|webp|html|txt|md|ya?ml|sql)(\?.*)?$/;

/** No package can have such a name, so it is an alias of the project's. */
const ALIAS = /^(\.|\/|@\/|[~#$])/;

// Of a project's settings, only what says where imports lead is taken: the rest can name plugins.
const settingsSchema = z.object({
  extends: z
    .union([z.string(), z.array(z.string())])
    .optional()
    .catch(undefined),
  compilerOptions: z
    .object({
      baseUrl: z.string().optional(),
      paths: z.record(z.string(), z.array(z.string())).optional(),
    })
    .optional(),
  name: z.string().optional().catch(undefined),
  main: z.string().optional().catch(undefined),
  exports: z.unknown().optional(),
  imports: z.record(z.string(), z.unknown()).optional().catch(undefined),
  dependencies: z.record(z.string(), z.string()).optional().catch(undefined),
});

type Settings = z.infer<typeof settingsSchema>;

interface Aliases {
  baseUrl?: string;
  paths?: { folder: string; patterns: Record<string, unknown> };
}

export function importsInTypeScript(text: string): string[] {
  return [...text.matchAll(IMPORT)].map(([, , specifier = '']) => specifier);
}

/** Settings that cannot be read give no aliases, and the imports that needed them are then named. */
function parseSettings(text: string): Settings {
  try {
    return settingsSchema.parse(JSON5.parse(text));
  } catch {
    return {};
  }
}

/** The paths in a list of targets, or under the conditions of an `exports` entry. */
function pathsIn(target: unknown): string[] {
  if (typeof target === 'string') return [target];
  return typeof target === 'object' && target !== null
    ? Object.values(target).flatMap(pathsIn)
    : [];
}

/** The targets of the patterns that fit, the longest pattern first. */
function substitute(
  patterns: Record<string, unknown>,
  specifier: string,
  folder: string,
): string[] {
  return Object.entries(patterns)
    .sort(([one], [other]) => other.length - one.length)
    .flatMap(([pattern, target]) => {
      const [start = '', end] = pattern.split('*');
      const fits =
        end === undefined
          ? pattern === specifier
          : specifier.startsWith(start) && specifier.endsWith(end);
      const middle = specifier.slice(start.length, specifier.length - (end?.length ?? 0));
      return fits
        ? pathsIn(target).map((path) =>
            posix.join(
              folder,
              path.replace('*', () => middle),
            ),
          )
        : [];
    });
}

/** By relative path, the nearest `tsconfig.json` or `package.json`, or a package of the repository. */
export function typeScriptResolver({ paths, folders, settings: texts }: Layout): ImportResolver {
  const settings = new Map([...texts].map(([path, text]) => [path, parseSettings(text)]));
  const packages = new Map(
    [...settings].flatMap(([path, { name }]) =>
      name && path.endsWith('/package.json') ? [[name, posix.dirname(path)]] : [],
    ),
  );

  function aliasesIn(path: string, passed: string[] = []): Aliases {
    const { extends: bases = [], compilerOptions: own = {} } = settings.get(path) ?? {};
    const folder = posix.dirname(path);
    const inherited = [bases]
      .flat()
      .map((base) => posix.join(folder, base.replace(/(\.json)?$/, '.json')));
    return Object.assign(
      {},
      ...inherited
        .filter((base) => !passed.includes(base))
        .map((base) => aliasesIn(base, [...passed, path])),
      own.baseUrl !== undefined && { baseUrl: posix.join(folder, own.baseUrl) },
      own.paths && { paths: { folder, patterns: own.paths } },
    );
  }

  const aliases = new Map([...settings.keys()].map((path) => [path, aliasesIn(path)]));

  function aliased(from: string, specifier: string): string[] {
    const { baseUrl, paths: table } =
      foldersAbove(from)
        .flatMap((folder) => CONFIG_NAMES.map((name) => aliases.get(`${folder}/${name}`)))
        .find((one) => one?.baseUrl !== undefined || one?.paths) ?? {};
    return [
      ...(table ? substitute(table.patterns, specifier, baseUrl ?? table.folder) : []),
      ...(baseUrl === undefined ? [] : [posix.join(baseUrl, specifier)]),
    ];
  }

  function inPackages(from: string, specifier: string): string[] {
    const home = foldersAbove(from).find((folder) => settings.has(`${folder}/package.json`));
    const { imports = {}, dependencies = {} } = settings.get(`${home}/package.json`) ?? {};
    if (specifier.startsWith('#')) return substitute(imports, specifier, home ?? '.');
    const [, name = '', rest = ''] = /^((?:@[^/]+\/)?[^/]+)(.*)$/.exec(specifier) ?? [];
    const folder = packages.get(name);
    // An application may be named after the package that it shows off.
    if (!folder || (folder === home && name in dependencies)) return [];
    const { exports, main } = settings.get(`${folder}/package.json`) ?? {};
    const whole = rest === '' ? [...pathsIn(main), ...pathsIn(exports).slice(0, 1)] : [];
    return [
      ...substitute(typeof exports === 'object' ? { ...exports } : {}, `.${rest}`, folder),
      ...[`src${rest}`, ...whole, `.${rest}`].map((path) => posix.join(folder, path)),
    ];
  }

  function fileAt(module: string): string | undefined {
    const stem = module.replace(/\/$/, '').replace(/(\.d)?\.[cm]?[jt]sx?$/, '');
    const isSource = /\.[cm]?tsx?$/.test(module) && !module.endsWith('.d.ts');
    const sources = EXTENSIONS.slice(0, 4).map((extension) => stem + extension);
    const candidates = [
      ...(isSource ? [module] : []),
      ...sources,
      ...(/\.[cm]?jsx?$/.test(module) ? [module] : []),
      ...[stem, `${stem}/index`].flatMap((base) => EXTENSIONS.map((extension) => base + extension)),
    ];
    return candidates.find((path) => paths.has(path));
  }

  return (from, specifier): Destination => {
    const modules = specifier.startsWith('.')
      ? [posix.join(posix.dirname(from), specifier, '.')]
      : [
          ...aliased(from, specifier),
          // A package's settings name its built files.
          ...inPackages(from, specifier).flatMap((path) => [
            path.replace(/\/(dist|build|lib)\//, '/src/'),
            path,
          ]),
        ];
    const file = modules.map(fileAt).find(Boolean);
    if (file) return { kind: 'file', path: file };
    if (DATA_FILE.test(specifier) || modules.some((module) => paths.has(`${module}.json`)))
      return { kind: 'data' };
    if (!ALIAS.test(specifier)) return { kind: 'package' };
    const folder = modules.find((module) => folders.has(module));
    return folder ? { kind: 'folder', path: folder } : { kind: 'missing' };
  };
}

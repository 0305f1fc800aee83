import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { posix } from 'node:path';
import type TypeScript from 'typescript';
import type { Checker } from '../../../domain/flow/feature.js';
import type { Place } from '../../../domain/flow/outline.js';
import type { Sources } from '../language.js';

// `import` would scan the whole compiler for its exports first, which doubles the time to load it.
const ts = createRequire(import.meta.url)('typescript') as typeof TypeScript;

/** Where the listed files seem to be. They are only ever in memory. */
const MOUNT = '/listed-files/';

function createProgram({ files, imports }: Sources): TypeScript.Program {
  const options: TypeScript.CompilerOptions = {
    allowJs: true,
    checkJs: true,
    noEmit: true,
    types: [],
    lib: ['lib.esnext.d.ts'],
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.Preserve,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    jsx: ts.JsxEmit.Preserve,
  };
  const texts = new Map(files.map(({ path, text }) => [MOUNT + path, text]));
  const defaultLibrary = ts.getDefaultLibFilePath(options).replaceAll('\\', '/');
  const isLibrary = (path: string): boolean =>
    posix.dirname(path) === posix.dirname(defaultLibrary);
  const readFile = (path: string): string | undefined =>
    isLibrary(path) ? readFileSync(path, 'utf8') : texts.get(path);
  return ts.createProgram([...texts.keys()], options, {
    readFile,
    fileExists: (path) => texts.has(path),
    getSourceFile(path, language) {
      const text = readFile(path);
      return text === undefined ? undefined : ts.createSourceFile(path, text, language, true);
    },
    resolveModuleNameLiterals: (literals, from) =>
      literals.map(({ text }) => {
        const to = imports.get(from.slice(MOUNT.length))?.get(text);
        const resolvedFileName = to?.kind === 'file' ? MOUNT + to.path : '';
        const extension = /(\.d)?\.\w+$/.exec(resolvedFileName)?.[0] ?? '';
        return {
          resolvedModule: texts.has(resolvedFileName) ? { resolvedFileName, extension } : undefined,
        };
      }),
    getDefaultLibFileName: () => defaultLibrary,
    getCurrentDirectory: () => MOUNT,
    getCanonicalFileName: (path) => path,
    useCaseSensitiveFileNames: () => true,
    getNewLine: () => '\n',
    writeFile: () => {},
  });
}

function nodeAt(parent: TypeScript.Node, offset: number): TypeScript.Node {
  const child = parent.forEachChild((node) =>
    node.pos <= offset && offset < node.end ? node : undefined,
  );
  return child ? nodeAt(child, offset) : parent;
}

function placeOf(declaration: TypeScript.Declaration): Place | 'outside' {
  const { fileName } = declaration.getSourceFile();
  if (!fileName.startsWith(MOUNT) || ts.isSourceFile(declaration)) return 'outside';
  const node = ts.getNameOfDeclaration(declaration) ?? declaration;
  return { file: fileName.slice(MOUNT.length), offset: node.getStart() };
}

function isImplementation(node: TypeScript.Node): boolean {
  return ts.isClassLike(node) || (ts.isFunctionLike(node) && 'body' in node && !!node.body);
}

export function startCompiler(sources: Sources): Checker {
  const program = createProgram(sources);
  const checker = program.getTypeChecker();

  function symbolOf(name: TypeScript.Node): TypeScript.Symbol | undefined {
    const { parent } = name;
    if (ts.isShorthandPropertyAssignment(parent))
      return checker.getShorthandAssignmentValueSymbol(parent);
    return checker.getSymbolAtLocation(name);
  }

  function declarationsOf(name: TypeScript.Node): TypeScript.Declaration[] {
    const symbol = symbolOf(name);
    if (!symbol) return [];
    const isAlias = (symbol.flags & ts.SymbolFlags.Alias) !== 0;
    const declared = (isAlias ? checker.getAliasedSymbol(symbol) : symbol).declarations ?? [];
    if (declared.some(isImplementation) || declared.some(ts.isParameter)) return declared;
    // A variable or an export that holds a function has that function's type.
    const type = checker.getTypeAtLocation(name).getNonNullableType();
    const held = type.symbol?.declarations?.filter(isImplementation) ?? [];
    const isInstance = held.some(ts.isClassLike) && type.getConstructSignatures().length === 0;
    return isInstance ? declared : [...declared, ...held];
  }

  function membersFilledBy(node: TypeScript.Node): TypeScript.Declaration[] {
    const member = ts.findAncestor(node, ts.isObjectLiteralElement);
    const name = member?.name && 'text' in member.name ? member.name.text : '';
    if (!member || !ts.isObjectLiteralExpression(member.parent)) return [];
    const type = checker.getContextualType(member.parent);
    const options = type?.isUnion() ? type.types : [type];
    return options.flatMap((option) => option?.getProperty(name)?.declarations ?? []);
  }

  const asked =
    (answer: (node: TypeScript.Node) => TypeScript.Declaration[]): Checker['declarationsOf'] =>
    async ({ file, offset }) => {
      const source = program.getSourceFile(MOUNT + file);
      return source ? answer(nodeAt(source, offset)).map(placeOf) : [];
    };
  return { declarationsOf: asked(declarationsOf), membersFilledBy: asked(membersFilledBy) };
}

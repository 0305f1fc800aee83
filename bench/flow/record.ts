import { readFileSync } from 'node:fs';
import { readFile, realpath } from 'node:fs/promises';
import { SourceMap } from 'node:module';
import { join, relative, resolve } from 'node:path';
import * as esbuild from 'esbuild';
import { execa } from 'execa';
import ts from 'typescript';
import { packagePath } from '../../config/package.js';
import type { Subject } from './entry-points.js';

/** A call that really happened, from a call expression in one file to a function in another. */
export interface RecordedCall {
  from: string;
  to: string;
  line: number;
  /** Empty for an anonymous function. */
  name: string;
}

export interface Recording {
  /** The folder that the files are relative to. */
  root: string;
  calls: RecordedCall[];
}

/** Notes the frame below each function that starts. A built-in caller has no line. */
const PROBE = `
const seen = new Map();
let recording = false;
globalThis.__enter = function enter(to, name) {
  if (!recording) return;
  const holder = {};
  const usual = Error.prepareStackTrace;
  Error.prepareStackTrace = (_error, frames) => frames;
  Error.captureStackTrace(holder, enter);
  const caller = holder.stack[1];
  Error.prepareStackTrace = usual;
  if (caller?.getFileName() !== __filename || caller.isAsync()) return;
  const call = { to, name, line: caller.getLineNumber(), column: caller.getColumnNumber() };
  seen.set(JSON.stringify(call), call);
};
globalThis.__record = async (run) => {
  recording = true;
  await run();
  recording = false;
  process.stdout.write(JSON.stringify([...seen.values()]), () => process.exit(0));
};`;

/** Older sources call what they import like this. */
const WHOLE_PACKAGE = /^import \* as (\w+) from (["'][^.].*["'])/gm;

function nameOf(node: ts.Node): string {
  const name = ts.getNameOfDeclaration(node as ts.Declaration);
  return name && 'text' in name ? name.text : '';
}

/** Puts a probe at the start of every function, on the same line. Accessors are not calls. */
function instrument(path: string, file: string, text: string): string {
  const insertions: [number, string][] = [];
  const probe = (node: ts.Node) =>
    `__enter(${JSON.stringify(file)}, ${JSON.stringify(nameOf(node))})`;
  function visit(node: ts.Node): void {
    if (ts.isClassLike(node) && !node.members.some(ts.isConstructorDeclaration)) {
      const inherits = node.heritageClauses?.some(
        ({ token }) => token === ts.SyntaxKind.ExtendsKeyword,
      );
      insertions.push([
        node.members.pos,
        `constructor(...all) { ${probe(node)}; ${inherits ? 'super(...all);' : ''} }`,
      ]);
    }
    const body = ts.isFunctionLike(node) && !ts.isAccessor(node) && 'body' in node && node.body;
    const named = ts.isConstructorDeclaration(node) ? node.parent : node;
    if (body && ts.isBlock(body)) insertions.push([body.getStart() + 1, `${probe(named)};`]);
    else if (body) insertions.push([body.getStart(), `(${probe(named)}, `], [body.end, ')']);
    node.forEachChild(visit);
  }
  visit(ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true));
  return insertions
    .toSorted(([one], [other]) => other - one)
    .reduce((edited, [at, added]) => edited.slice(0, at) + added + edited.slice(at), text);
}

async function recordTypeScript(subject: Subject, scratch: string): Promise<Recording> {
  const root = await realpath(packagePath(`node_modules/${subject.package}`));
  const outfile = join(scratch, 'run.cjs');
  const probes: esbuild.Plugin = {
    name: 'probes',
    setup: (build) =>
      build.onLoad({ filter: /\.[jt]s$/ }, async ({ path }) => {
        const file = relative(root, path);
        if (file.startsWith('..')) return undefined;
        const text = (await readFile(path, 'utf8')).replace(
          WHOLE_PACKAGE,
          'const $1 = require($2)',
        );
        return { contents: instrument(path, file, text), loader: 'default' };
      }),
  };
  await esbuild.build({
    stdin: { contents: `${subject.setup}\n__record(() => ${subject.run});`, resolveDir: root },
    banner: { js: PROBE },
    outfile,
    bundle: true,
    platform: 'node',
    target: 'node20',
    sourcemap: 'external',
    tsconfigRaw: { compilerOptions: { useDefineForClassFields: false } },
    logLevel: 'error',
    plugins: [probes],
  });
  const map = new SourceMap(JSON.parse(await readFile(`${outfile}.map`, 'utf8')));
  const frames: (Omit<RecordedCall, 'from'> & { column: number })[] = JSON.parse(
    (await execa(process.execPath, [outfile])).stdout,
  );
  const calls = frames.flatMap(({ to, name, line, column }) => {
    const origin = map.findEntry(line - 1, column - 1);
    if (!('originalSource' in origin)) return [];
    const from = relative(root, resolve(scratch, origin.originalSource));
    const isAcross = from !== to && !from.startsWith('..') && !from.includes('<stdin>');
    if (!isAcross) return [];
    const written = readFileSync(join(root, from), 'utf8').split('\n')[origin.originalLine];
    const isConversion = /^(toString|valueOf)$/.test(name) && !written.includes(name);
    return isConversion ? [] : [{ from, to, name, line: origin.originalLine + 1 }];
  });
  return { root, calls };
}

async function recordPython(subject: Subject): Promise<Recording> {
  const { stdout } = await execa('python3', ['-B', packagePath('bench/flow/record.py')], {
    input: JSON.stringify(subject),
  });
  return JSON.parse(stdout);
}

export function record(subject: Subject, scratch: string): Promise<Recording> {
  return subject.language === 'python' ? recordPython(subject) : recordTypeScript(subject, scratch);
}

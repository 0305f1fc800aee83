import { spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { join, relative, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { createMessageConnection, type MessageConnection } from 'vscode-jsonrpc/node';
import type { Checker } from '../../../domain/flow/feature.js';
import type { Place } from '../../../domain/flow/outline.js';
import type { CheckerStart } from '../language.js';
import { writeScratchProject } from './scratch-project.js';

interface Position {
  line: number;
  character: number;
}

interface Location {
  uri: string;
  range: { start: Position; end: Position };
}

interface Server {
  connection: MessageConnection;
  /** Rejects when the server ends. */
  ended: Promise<never>;
}

function lineStartsOf(text: string): number[] {
  return [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
}

function launch(scratch: string): Server {
  const program = createRequire(import.meta.url).resolve('pyright/langserver.index.js');
  const child = spawn(process.execPath, [program, '--stdio'], {
    cwd: scratch,
    // With no Python on its PATH, Pyright starts none, and sees no installed package.
    env: { PATH: scratch, TMPDIR: scratch, TEMP: scratch },
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const ended = new Promise<never>((_resolve, reject) => {
    child.once('error', reject);
    child.once('exit', (code, signal) =>
      reject(new Error(`it ended with ${signal ?? `code ${code}`}`)),
    );
  });
  const connection = createMessageConnection(child.stdout, child.stdin);
  connection.onRequest(() => null);
  connection.listen();
  return { connection, ended };
}

/** Pyright's language server on a scratch copy of the listed files. */
export async function startPyright(start: CheckerStart): Promise<Checker> {
  const copy = writeScratchProject(start);
  const { connection, ended } = launch(start.scratch);
  const request = <Result>(method: string, parameters: object): Promise<Result> =>
    Promise.race([ended, connection.sendRequest<Result>(method, parameters)]);
  const uriOf = (file: string): string => pathToFileURL(join(copy, file)).href;
  const lineStarts = new Map(start.files.map(({ path, text }) => [path, lineStartsOf(text)]));

  // Pyright finds the files in the background, and answers nothing about one it has not found.
  const filesFound = new Promise<void>((resolve) => {
    connection.onNotification('window/logMessage', ({ message }: { message: string }) => {
      if (/^(Found \d+|No) source file/.test(message)) resolve();
    });
  });
  const uri = pathToFileURL(start.scratch).href;
  await request('initialize', {
    processId: process.pid,
    rootUri: uri,
    workspaceFolders: [{ uri, name: 'feature' }],
    // A client that asks for diagnostics itself is sent none, so no open file is checked.
    capabilities: { textDocument: { diagnostic: { dynamicRegistration: true } } },
  });
  await connection.sendNotification('initialized', {});
  await connection.sendNotification('workspace/didChangeConfiguration', { settings: {} });
  await Promise.race([ended, filesFound]);

  function placeOf({ uri, range }: Location): Place | 'outside' {
    const file = relative(copy, fileURLToPath(uri)).replaceAll(sep, '/');
    const lineStart = lineStarts.get(file)?.[range.start.line];
    const isModule = range.end.line === 0 && range.end.character === 0;
    if (lineStart === undefined || isModule) return 'outside';
    return { file, offset: lineStart + range.start.character };
  }

  const unopened = new Map(start.files.map(({ path, text }) => [path, text]));

  /** Pyright splits a file that is not open into tokens again for each question. */
  async function open(file: string): Promise<void> {
    const text = unopened.get(file);
    if (!unopened.delete(file)) return;
    await connection.sendNotification('textDocument/didOpen', {
      textDocument: { uri: uriOf(file), languageId: 'python', version: 1, text },
    });
  }

  return {
    async declarationsOf({ file, offset }) {
      await open(file);
      const starts = lineStarts.get(file) ?? [];
      const line = starts.findLastIndex((lineStart) => lineStart <= offset);
      const locations = await request<Location[] | null>('textDocument/definition', {
        textDocument: { uri: uriOf(file) },
        position: { line, character: offset - (starts[line] ?? 0) },
      });
      return (locations ?? []).map(placeOf);
    },
  };
}

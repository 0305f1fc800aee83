import { packagePath } from '../../config/package.js';

/** Code that others wrote, and a real run of it. The feature is every source file of the package. */
export interface Subject {
  name: string;
  language: 'python' | 'typescript';
  /** A package of Python's standard library, or a folder under node_modules. */
  package: string;
  /** What lies in that folder and is not its source. */
  ignore?: string[];
  entry: { file: string; symbol: string };
  /** Runs before the recording starts. */
  setup: string;
  /** The expression that is recorded. It calls the entry point. */
  run: string;
  /** Added after the resolver was written, and so counted apart. */
  added?: boolean;
}

const MAIL = String.raw`'From: Ann <ann@example.com>\nSubject: Hello\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/plain; charset=utf-8\n\nHi\n--b--\n'`;

export const SUBJECTS: Subject[] = [
  {
    name: 'email',
    language: 'python',
    package: 'email',
    entry: { file: 'email/__init__.py', symbol: 'message_from_string' },
    setup: 'import email, email.parser, email.message, email.policy',
    run: `email.message_from_string(${MAIL}, policy=email.policy.default)`,
  },
  {
    name: 'unittest',
    language: 'python',
    package: 'unittest',
    entry: { file: 'unittest/main.py', symbol: 'TestProgram.__init__' },
    setup: [
      'import io, types, unittest',
      'class Sample(unittest.TestCase):',
      '    def test_passes(self): pass',
      '    def test_fails(self): raise AssertionError',
      'module = types.ModuleType("sample")',
      'module.Sample = Sample',
    ].join('\n'),
    run: 'unittest.main(module, argv=["sample"], exit=False)',
  },
  {
    name: 're',
    language: 'python',
    package: 're',
    entry: { file: 're/__init__.py', symbol: 'compile' },
    setup: 'import re',
    run: String.raw`re.compile(r'(?P<user>[\w.]+)@(?:[a-z]+\.)+(?<=\.)(com|org)$', re.I)`,
  },
  {
    name: 'xml.dom',
    language: 'python',
    package: 'xml',
    entry: { file: 'xml/dom/minidom.py', symbol: 'parseString' },
    setup: 'import xml.dom.minidom, xml.dom.expatbuilder',
    run: `xml.dom.minidom.parseString('<?pi x?><a xmlns="urn:a" id="1"><!--c--><b>text</b><![CDATA[d]]></a>')`,
  },
  {
    name: 'asyncio',
    language: 'python',
    package: 'asyncio',
    entry: { file: 'asyncio/runners.py', symbol: 'run' },
    setup: 'import asyncio\nasync def main(): return 1',
    run: 'asyncio.run(main())',
  },
  {
    name: 'ajv',
    language: 'typescript',
    package: 'ajv/lib',
    entry: { file: 'core.ts', symbol: 'Ajv.compile' },
    setup: `import { Ajv } from './ajv'; const ajv = new Ajv();`,
    run: `ajv.compile({ type: 'object', required: ['id'], properties: { id: { type: 'integer', minimum: 1 }, tags: { type: 'array', items: { enum: ['a', 'b'] } } } })`,
  },
  {
    name: 'query-core',
    language: 'typescript',
    package: '@tanstack/query-core/src',
    entry: { file: 'queryClient.ts', symbol: 'QueryClient.fetchQuery' },
    setup: `import { QueryClient } from './queryClient'; const client = new QueryClient();`,
    run: `client.fetchQuery({ queryKey: ['user', 1], queryFn: async () => ({ id: 1 }) })`,
  },
  {
    name: 'katex',
    language: 'typescript',
    package: 'katex/src',
    entry: { file: 'parseTree.ts', symbol: 'parseTree' },
    setup: `import parseTree from './parseTree'; import Settings from './Settings'; const settings = new Settings({});`,
    run: String.raw`parseTree('\\frac{a^2}{\\sqrt{b}} + \\text{c} \\neq \\left( d \\right)', settings)`,
  },
  {
    name: 'ai',
    language: 'typescript',
    package: 'ai/src',
    entry: { file: 'generate-text/generate-text.ts', symbol: 'generateText' },
    setup: `import { generateText } from './generate-text/generate-text';
      const answer = { content: [{ type: 'text', text: 'Hi' }], finishReason: { unified: 'stop' }, warnings: [], usage: { inputTokens: { total: 1 }, outputTokens: { total: 1 } } };
      const model = { specificationVersion: 'v3', provider: 'local', modelId: 'fixed', supportedUrls: {}, doGenerate: async () => answer };`,
    run: `generateText({ model, system: 'Be brief.', prompt: 'Hello' })`,
  },
  {
    name: 'postcss (CommonJS)',
    language: 'typescript',
    package: 'postcss/lib',
    entry: { file: 'parse.js', symbol: 'parse' },
    setup: `import './postcss'; import parse from './parse';`,
    run: `parse('/* c */ @media print { a:hover { color: red !important; margin: 0 } }')`,
  },
  {
    name: 'openapi-typescript',
    language: 'typescript',
    package: 'openapi-typescript/src',
    entry: { file: 'transform/index.ts', symbol: 'transformSchema' },
    setup: `import transformSchema from './transform/index';
      const pet = { type: 'object', required: ['id'], properties: { id: { type: 'integer' }, kind: { enum: ['cat', 'dog'] }, tags: { type: 'array', items: { type: 'string' } } } };
      const content = { 'application/json': { schema: { $ref: '#/components/schemas/Pet' } } };
      const put = { operationId: 'save', parameters: [{ name: 'id', in: 'path', schema: { type: 'string' } }], requestBody: { content }, responses: { 200: { description: 'Saved', content } } };
      const schema = { openapi: '3.1.0', paths: { '/pets/{id}': { put } }, components: { schemas: { Pet: pet } } };
      const context = { discriminators: { objects: {}, refsHandled: [] }, injectFooter: [], resolve: () => pet };`,
    run: 'transformSchema(schema, context)',
    added: true,
  },
  {
    name: 'fastify (CommonJS)',
    language: 'typescript',
    package: 'fastify',
    entry: { file: 'fastify.js', symbol: 'fastify' },
    setup: `import fastify from './fastify';`,
    run: 'fastify({ logger: false })',
    added: true,
  },
  {
    name: '2to3 (command)',
    language: 'python',
    package: 'lib2to3',
    ignore: ['lib2to3/tests/**'],
    entry: { file: 'lib2to3/main.py', symbol: 'main' },
    setup: [
      'import lib2to3.main, pathlib, tempfile',
      'folder = tempfile.TemporaryDirectory()',
      'script = pathlib.Path(folder.name, "old.py")',
      String.raw`script.write_text('import urllib2\nfor key in table.keys():\n    if table.has_key(key): print key, xrange(3)\n')`,
    ].join('\n'),
    run: 'lib2to3.main.main("lib2to3.fixes", ["--write", "--no-diffs", str(script)])',
    added: true,
  },
  {
    name: 'terser (command)',
    language: 'typescript',
    package: 'terser',
    ignore: ['dist/**', 'node_modules/**'],
    entry: { file: 'lib/cli.js', symbol: 'run_cli' },
    // Commander lies within the folder. Loaded outside the bundle, its calls are not recorded.
    setup: `import fs from 'node:fs'; import path from 'node:path'; import { createRequire } from 'node:module';
      import { run_cli } from './lib/cli';
      const program = createRequire(${JSON.stringify(packagePath('node_modules/terser/main.js'))})('commander');
      const input = path.join(__dirname, 'in.js');
      fs.writeFileSync(input, 'function sign(n) { if (n === 0) return 0; return n < 0 ? -1 : 1; } console.log(sign(2 * 3));');
      process.argv = ['node', 'terser', input, '--compress', '--mangle', '--output', path.join(__dirname, 'out.js')];`,
    run: `run_cli({ program, packageJson: { name: 'terser', version: '5' }, fs, path })`,
    added: true,
  },
];

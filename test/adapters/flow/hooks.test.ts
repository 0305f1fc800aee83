import { expect, test } from 'vitest';
import { arrowsOf, drawFrom, storyOf } from '../../fixtures/flow/draw.js';

const functions = (names: string): string => names.replace(/(\w+) ?/g, 'export function $1() {}\n');

/** Two classes with the same method, so that its name alone does not say which is meant. */
const STORES = {
  'disk.ts': 'export class Disk { save() {} }',
  'cloud.ts': 'export class Cloud { save() {} }',
};

const saves = (arrows: string[]): string[] => arrows.filter((arrow) => arrow.includes('save()'));

test("Fastify: a field of the request holds what this route's hook put there", async () => {
  const result = await drawFrom('app.ts:POST /bells', {
    ...STORES,
    'app.ts': `import Fastify from 'fastify';
import { onDisk, inCloud } from './plugins';
const app = Fastify();
app.register(async (f) => { f.register(onDisk); f.post('/kites', (request) => request.store.save()); });
app.register(async (f) => { f.register(inCloud); f.post('/bells', ({ store }: FastifyRequest) => store.save()); });`,
    'plugins.ts': `import fp from 'fastify-plugin';
import { Disk } from './disk';
import { Cloud } from './cloud';
const storing = (make) => fp(async (f) => {
  f.decorateRequest('store');
  f.addHook('preHandler', async (req) => { req.store = make(); });
});
export const onDisk = storing(() => new Disk());
export const inCloud = storing(() => new Cloud());`,
  });
  expect(saves(arrowsOf(result))).toEqual(['app.ts -> cloud.ts: save()?']);
  expect(result.unresolved).toEqual([]);
});

test('Express: the request and res.locals keep their fields apart, and no other object has them', async () => {
  const result = await drawFrom('app.ts:GET /a', {
    ...STORES,
    'app.ts': `import express from 'express';
import { load } from 'kit';
import { Disk } from './disk';
import { Cloud } from './cloud';
const app = express();
app.use((req, res, next) => { req.store = new Disk(); res.locals.store = new Cloud(); next(); });
app.get('/a', (request, response) => {
  response.locals.store.save();
  request.store.save();
  load().store.save();
});`,
  });
  expect(saves(arrowsOf(result))).toEqual([
    'app.ts -> cloud.ts: save()?',
    'app.ts -> disk.ts: save()?',
  ]);
  expect(result.unresolved.map(({ label, line }) => `${label} ${line}`)).toEqual(['save() 10']);
});

test('where no hook is seen to set a field, it has the type that the project declares', async () => {
  const result = await drawFrom('show.ts:show', {
    ...STORES,
    'show.ts': `import './disk';
import './tape';
export function show(request) { request.store.save(); }`,
    'tape.ts': `import { Store } from './types';
export class Tape implements Store { save() {} }`,
    'types.ts': `import { Cloud } from './cloud';
export interface Store { save(): void }
interface Request { store: Cloud }
declare module 'fastify' { interface FastifyRequest { store: Store } }`,
  });
  expect(result.diagrams[0].calls.map(({ to }) => to)).toEqual(['tape.ts']);
  expect(result.unresolved).toEqual([]);
});

test("Python: Flask's g and Starlette's request.state hold what a hook put there", async () => {
  const stores = {
    'disk.py': 'class Disk:\n    def save(self): pass\n',
    'cloud.py': 'class Cloud:\n    def save(self): pass\n',
  };
  const flask = await drawFrom('app.py:GET /a', {
    ...stores,
    'app.py': `from flask import Flask, g
from disk import Disk
from cloud import Cloud
app = Flask(__name__)
@app.before_request
def connect(): g.store = Cloud()
@app.get('/a')
def show(): g.store.save()
`,
  });
  expect(saves(arrowsOf(flask))).toEqual(['app.py -> cloud.py: save()?']);
  const fastapi = await drawFrom('app.py:GET /a', {
    ...stores,
    'app.py': `from fastapi import FastAPI, Request
from disk import Disk
from cloud import Cloud
app = FastAPI()
@app.middleware('http')
async def connect(request, call_next):
    request.state.store = Disk()
    return await call_next(request)
@app.get('/a')
def show(incoming: Request): incoming.state.store.save()
`,
  });
  expect(saves(arrowsOf(fastapi))).toEqual(['app.py -> disk.py: save()?']);
});

const HELPED = {
  'app.ts': `import Fastify from 'fastify';
import { handleErrors } from './errors';
import { asXml, asText, audit, show } from './own';
const app = Fastify();
app.register(async (server) => { handleErrors(server); server.get('/plain', show); });
app.register(async (server) => { handleErrors(server, { quiet: true }); server.get('/quiet', show); });
app.register(async (server) => { handleErrors(server, { format: asXml }, audit); server.get('/xml', show); });
app.register(async (server) => { handleErrors(server, { format() { asText(); } }); server.get('/text', show); });`,
  'errors.ts': `import { asJson } from './own';
export function handleErrors(app, options?: { quiet?: boolean; format?: () => void }, report?) {
  app.setErrorHandler((error) => {
    if (options?.format) options.format();
    else asJson();
    report?.(error);
  });
}`,
  'own.ts': functions('asJson asXml asText audit show'),
};

test.each([
  ['/plain', 'show errorHandler asJson'],
  ['/quiet', 'show errorHandler asJson'],
  ['/xml', 'show errorHandler asXml asJson audit'],
  ['/text', 'show errorHandler format asText asJson'],
])(
  "a helper's hook has the callbacks of %s, and not those of other routes",
  async (path, calls) => {
    const result = await drawFrom(`app.ts:GET ${path}`, HELPED);
    expect(storyOf(result).match(/\w+(?=\(\)$)/gm)).toEqual(calls.split(' '));
  },
);

test("Fastify: a plugin's hook sees its own options, each time that it is registered", async () => {
  const result = await drawFrom('app.ts:GET /a', {
    'app.ts': `import Fastify from 'fastify';
import fp from 'fastify-plugin';
import { isKnown, isAdmin, isOwner, show } from './own';
const guard = fp(async (f, { check }) => { f.addHook('preHandler', async () => check()); });
const app = Fastify();
app.register(async (f) => { f.register(guard, { check: isAdmin }); f.get('/b', show); });
app.register(async (f) => {
  f.register(guard, { check: isKnown });
  f.register(guard, { check: isOwner });
  f.get('/a', show);
});`,
    'own.ts': functions('isKnown isAdmin isOwner show'),
  });
  expect(storyOf(result).match(/\w+(?=\()/g)).toEqual(['isKnown', 'isOwner', 'show']);
});

test('Fastify: onError hooks run first, then the nearest error handler', async () => {
  const result = await drawFrom('app.ts:GET /a', {
    'app.ts': `import Fastify from 'fastify';
import { outer, inner, noted, show } from './own';
const app = Fastify();
app.setErrorHandler(outer);
app.addHook('onError', noted);
app.register(async (f) => { f.setErrorHandler(inner); f.get('/a', show); });`,
    'own.ts': functions('outer inner noted show'),
  });
  expect(storyOf(result)).toBe(`App->>Own: show()
opt on exception
 App->>Own: noted()
 App->>Own: inner()
 opt no nearer error handler answers
  App->>Own: outer()
 end
end`);
});

test('a hook after an early return is framed, and one after an exit of the program is not', async () => {
  const result = await drawFrom('app.ts:GET /a', {
    'app.ts': `import Fastify from 'fastify';
import fp from 'fastify-plugin';
import { trace, sign, show } from './own';
const app = Fastify();
app.register(fp(async (f) => { if (!tracing) return; f.addHook('onRequest', trace); }));
app.register(fp(async (f) => { if (!secret) process.exit(1); f.addHook('onRequest', sign); }));
app.get('/a', show);`,
    'own.ts': functions('trace sign show'),
  });
  expect(storyOf(result)).toBe(
    'opt tracing\n App->>Own: trace()\nend\nApp->>Own: sign()\nApp->>Own: show()',
  );
});

test("NestJS: middleware runs before Fastify's onRequest hooks", async () => {
  const result = await drawFrom('a.ts:GET /a', {
    'a.ts': `import { Controller, Get } from '@nestjs/common';
@Controller() export class A { @Get('a') show() {} }`,
    'main.ts': `import { NestFactory } from '@nestjs/core';
import './a';
import { hook, used, applied } from './own';
class Root { configure(consumer) { consumer.apply(applied).forRoutes('*'); } }
const app = await NestFactory.create(Root);
app.getHttpAdapter().getInstance().addHook('onRequest', hook);
app.use(used);`,
    'own.ts': functions('hook used applied'),
  });
  expect(storyOf(result).match(/\w+(?=\()/g)).toEqual(['used', 'applied', 'hook']);
});

test('Python: an error handler says which errors it takes', async () => {
  const result = await drawFrom('app.py:GET /a', {
    'app.py': `from flask import Flask
from own import missing, refused, show
app = Flask(__name__)
app.register_error_handler(404, missing)
app.errorhandler(PermissionError)(refused)
app.add_url_rule('/a', view_func=show)
`,
    'own.py': 'def missing(error): pass\ndef refused(error): pass\ndef show(): pass\n',
  });
  expect(storyOf(result)).toBe(`App->>Own: show()
opt on exception
 alt the error is 404
  App->>Own: missing()
 else the error is PermissionError
  App->>Own: refused()
 end
end`);
});

test.each([
  ['app.register_error_handler(404, page)\napp.errorhandler(KeyError)(page)', ['404 or KeyError']],
  ['app.register_error_handler(404, page)\napp.errorhandler(Exception)(page)', []],
  ['for status in (403, 404): app.register_error_handler(status, page)', []],
  ['for kind in (KeyError, OSError): app.register_error_handler(kind, page)', []],
])('Python: a handler of several errors names all of them or none: %s', async (lines, errors) => {
  const result = await drawFrom('app.py:GET /a', {
    'app.py': `from flask import Flask
from own import page, show
app = Flask(__name__)
${lines}
app.add_url_rule('/a', view_func=show)
`,
    'own.py': 'def page(error): pass\ndef show(): pass\n',
  });
  expect(storyOf(result).match(/(?<=the error is ).*/g) ?? []).toEqual(errors);
  expect(storyOf(result).match(/page\(\)/g)).toHaveLength(1);
});

test('Fastify: of two error handlers that exclude each other, neither is the nearer', async () => {
  const result = await drawFrom('app.ts:GET /a', {
    'app.ts': `import Fastify from 'fastify';
import { terse, wordy, show } from './own';
const app = Fastify();
if (debug) app.setErrorHandler(wordy);
else app.setErrorHandler(terse);
app.get('/a', show);`,
    'own.ts': functions('terse wordy show'),
  });
  expect(storyOf(result)).toBe(`App->>Own: show()
opt on exception
 alt not debug
  App->>Own: terse()
 else debug
  App->>Own: wordy()
 end
end`);
});

test.each([
  ['a later hook replaces it', 'r.store = new Cloud();', 'req.store.save();', ['cloud']],
  [
    'a later hook may replace it',
    'r.store ??= new Cloud();',
    'req.store.save();',
    ['disk', 'cloud'],
  ],
  ['it is replaced afterwards', '', 'req.store.save(); req.store = new Cloud();', ['disk']],
  ['the request is passed on', '', 'keep(req);', ['disk']],
  ['another object has that name', '', 'load().then((request) => request.store.save());', []],
  ['a helper also gets another object', '', 'keep(req); keep(load());', []],
])("Express: a request's field, where %s", async (_name, hook, handler, files) => {
  const result = await drawFrom('app.ts:GET /a', {
    ...STORES,
    'app.ts': `import express from 'express';
import { load } from 'kit';
import { Disk } from './disk';
import { Cloud } from './cloud';
function keep(thing) { thing.store.save(); }
const app = express();
app.use((req, res, next) => { req.store = new Disk(); next(); });
app.use((r, s, next) => { ${hook} next(); });
app.get('/a', (req, res) => { ${handler} });`,
  });
  expect(saves(arrowsOf(result))).toEqual(files.map((file) => `app.ts -> ${file}.ts: save()?`));
  expect(result.unresolved.map(({ label }) => label)).toEqual(files.length > 0 ? [] : ['save()']);
});

test.each(['res.json({})', 'res.status(201).json({})'])(
  "Express: %s runs a hook's replacement, which calls the original and not itself",
  async (call) => {
    const result = await drawFrom('app.ts:GET /a', {
      'app.ts': `import express from 'express';
import { redact } from './own';
const app = express();
app.use((req, res, next) => {
  const plain = res.json;
  res.json = function (body) { return plain.call(this, redact(body)); };
  next();
});
app.get('/a', (req, res) => ${call});`,
      'own.ts': functions('redact'),
    });
    expect(storyOf(result)).toBe('App->>Own: redact()');
  },
);

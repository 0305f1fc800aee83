import { expect, test } from 'vitest';
import type { DrawnFlow } from '../../../domain/flow/result.js';
import { drawFrom, storyOf } from '../../fixtures/flow/draw.js';

/** What `unresolved` names, after checking that a note names each of them too. */
function undrawnIn({ unresolved, notes }: DrawnFlow): string[] {
  for (const { label, from, line } of unresolved)
    expect(notes[0]).toContain(`${label} at ${from}:${line}`);
  return unresolved.map(({ label, candidates }) => `${label} ${candidates}`.trim()).sort();
}

const functions = (names: string): string =>
  names.replace(/(\w+) ?/g, 'export function $1(req, res, next) {}\n');
const defs = (names: string): string => names.replace(/(\w+) ?/g, 'def $1(*args): pass\n');

test("Express: own code in a package's middleware is named, and the package's own is not", async () => {
  const result = await drawFrom('app.ts:GET /a', {
    'app.ts': `import express from 'express';
import { cors, jwt, wrap, limit } from 'kit';
import { isRevoked, keyOf, show, late, Store } from './own';
const app = express();
const made = () => jwt({ isRevoked });
app.use(cors(), made());
app.use('/b', wrap(late));
app.get('/a', [limit({ keyOf, store: new Store() })], wrap(show));
app.use(wrap(late));`,
    'own.ts': `${functions('isRevoked keyOf show late')}export class Store { add() {} }`,
  });
  expect(undrawnIn(result)).toEqual([
    'limit() own.ts:keyOf,own.ts:Store',
    'made() own.ts:isRevoked',
    'wrap() own.ts:show',
  ]);
});

test("Fastify: own code in a package's plugin, an unknown hook or a route's options is named", async () => {
  const result = await drawFrom('app.ts:GET /a', {
    'app.ts': `import Fastify from 'fastify';
import { bearer, cors } from 'kit';
import { verify, byKey, mark, stop, spread, failed, shape, show } from './own';
export function build(extra) {
  const app = Fastify();
  app.register(cors, { origin: '*' });
  app.register(bearer, { verify });
  app.register(extra);
  app.decorate('byKey', byKey);
  app.addHook('preHandler', app.auth([app.byKey]));
  app.addHook('onRoute', mark);
  app.addHook('onClose', stop);
  const shared = { preHandler: spread };
  app.get('/a', { ...shared, errorHandler: failed, schema: { shape } }, show);
}`,
    'own.ts': functions('verify byKey mark stop spread failed shape show'),
  });
  expect(undrawnIn(result)).toEqual([
    'auth() own.ts:byKey',
    'bearer() own.ts:verify',
    'extra()',
    'mark() own.ts:mark',
    'spread() own.ts:spread,own.ts:failed',
  ]);
});

test('NestJS: a guard that a function makes, and decorators that run code, are named', async () => {
  const result = await drawFrom('a.ts:GET /a', {
    'a.ts': `import { Controller, Get, UseGuards } from '@nestjs/common';
import { ApiResponse } from '@nestjs/swagger';
import { RoleGuard, Keeper, Roles } from './own';
@Controller() export class A {
  @Get('a') @UseGuards(RoleGuard('x')) @Roles('x') @ApiResponse({ type: () => A })
  show(@Keeper() keeper) {}
}`,
    'own.ts': `import { mixin, createParamDecorator, SetMetadata } from '@nestjs/common';
export function RoleGuard(role) { class Made { canActivate() {} } return mixin(Made); }
export const Keeper = createParamDecorator((data, context) => context.user);
export const Roles = (role) => SetMetadata('role', role);`,
  });
  expect(undrawnIn(result)).toEqual([
    'Keeper() own.ts:Keeper',
    'RoleGuard() own.ts:RoleGuard.Made.canActivate',
  ]);
});

test("Python: own code in a package's decorator or middleware, or behind a made marker, is named", async () => {
  const result = await drawFrom('app.py:GET /a', {
    'app.py': `from fastapi import FastAPI, Depends
from kit import passes, cached, Authentication
from own import is_keeper, current, listed, Tokens, load
app = FastAPI()
app.add_middleware(Authentication, backend=Tokens())
def needs(): return Depends(current)
@app.get('/a')
@cached(load().seconds)
@listed
@passes(is_keeper)
def a(user=needs()): pass`,
    'own.py': `${defs('is_keeper current')}def listed(f): return f
class Settings:
    seconds: int
    def check(self): pass
def load(): return Settings()
class Tokens:
    def authenticate(self): pass`,
  });
  expect(undrawnIn(result)).toEqual([
    'Authentication() own.py:Tokens',
    'needs() own.py:current',
    'passes() own.py:is_keeper',
  ]);
});

test('Express: a request passes the middleware of the routers before its own', async () => {
  const result = await drawFrom('app.ts:GET /api/a', {
    'app.ts': `import express, { Router } from 'express';
import auth from './auth';
import { below, other, late, show } from './own';
const app = express(), api = Router();
api.get('/a', show);
if (process.env.AUTH) app.use(auth);
app.use('/other', Router().use(other));
app.use('/api', Router().use('/a', below).use('/b', other), api, Router().use(late));`,
    'auth.ts': `import { Router } from 'express';
import { check } from './own';
const router = Router();
export default router.use(check, (error, req, res, next) => next(error));`,
    'own.ts': functions('check below other late show'),
  });
  expect(storyOf(result)).toBe(`opt process.env.AUTH
 App->>Own: check()
end
App->>Own: below()
App->>Own: show()`);
  expect(result).toMatchObject({ unresolved: [], notes: [] });
});

test('Fastify: shared plugins share the hooks of those that they register', async () => {
  const result = await drawFrom('app.ts:GET /a', {
    'app.ts': `import Fastify from 'fastify';
import fp from 'fastify-plugin';
import { byKey, hidden, show } from './own';
const keys = () => fp(async (f) => { f.addHook('onRequest', byKey); });
const closed = async (f) => { f.addHook('onRequest', hidden); };
const auth = fp(async (f) => { if (f.usesKeys) f.register(keys()); f.register(closed); });
Fastify().register(async (f) => { f.register(auth); f.get('/a', show); });`,
    'own.ts': functions('byKey hidden show'),
  });
  expect(storyOf(result)).toBe('opt f.usesKeys\n App->>Own: byKey()\nend\nApp->>Own: show()');
  expect(result).toMatchObject({ unresolved: [], notes: [] });
});

test('Python: a decorator may be an object that is called', async () => {
  const result = await drawFrom('app.py:GET /a', {
    'app.py': `from flask import Flask
from guard import require, Timed
from own import work
app = Flask(__name__)
@app.route('/a')
@require(scope='x')
@Timed(5)
def a(): work()`,
    'guard.py': `from own import check
class Guard:
    def __call__(self, scope):
        def wrap(f):
            def guarded():
                check()
                return f()
            return guarded
        return wrap
class Timed:
    def __call__(self, f):
        def timed(): return f()
        return timed
require = Guard()`,
    'own.py': defs('work check'),
  });
  expect(storyOf(result)).toBe(`App->>Guard: guarded()
Guard->>Own: check()
Guard->>App: a()
App->>Own: work()`);
  expect(result).toMatchObject({ unresolved: [], notes: [] });
});

test('Starlette runs the middleware first that is added last, however it is added', async () => {
  const result = await drawFrom('routes.py:GET /a', {
    'routes.py': "from app import app\n@app.get('/a')\ndef a(): pass",
    'app.py': `from fastapi import FastAPI
app = FastAPI()
@app.middleware('http')
async def inner(request, call_next): return await call_next(request)
class Outer:
    async def dispatch(self, request, call_next): return await call_next(request)
app.add_middleware(Outer)`,
  });
  expect(storyOf(result)).toBe('Routes-)App: Outer.dispatch()\nRoutes-)App: inner()');
});

test('a middleware that only hands an error to next has no rest', async () => {
  const result = await drawFrom('app.ts:GET /a', {
    'app.ts': `import express from 'express';
import valid from './valid';
express().get('/a', valid('body'), () => {});`,
    'valid.ts': `export default (part) => (req, res, next) => {
  try { if (req[part]) return next(); next(new Error()); } catch (error) { next(error); }
};`,
  });
  expect(storyOf(result)).toBe('App->>Valid: valid()');
});

test("Fastify: a shared plugin's hooks stand where it is registered", async () => {
  const result = await drawFrom('app.ts:GET /a', {
    'app.ts': `import Fastify from 'fastify';
import fp from 'fastify-plugin';
import { identify, permit, count, show } from './own';
const roles = fp(async (f) => { f.addHook('preHandler', permit); });
const auth = fp(async (f) => { f.addHook('preHandler', identify); f.register(roles); f.addHook('preHandler', count); });
Fastify().register(async (f) => { f.register(auth); f.get('/a', show); });`,
    'own.ts': functions('identify permit count show'),
  });
  expect(storyOf(result).match(/\w+(?=\()/g)).toEqual(['identify', 'permit', 'count', 'show']);
});

test("Fastify: a helper with the name of the app's method sets the error handler", async () => {
  const result = await drawFrom('app.ts:GET /a', {
    'app.ts': `import Fastify from 'fastify';
import { failed, show } from './own';
const setErrorHandler = (app) => { app.setErrorHandler(failed); };
const app = Fastify();
setErrorHandler(app);
app.get('/a', show);`,
    'own.ts': functions('failed show'),
  });
  expect(storyOf(result)).toBe('App->>Own: show()\nopt on exception\n App->>Own: failed()\nend');
});

test("Fastify: only Fastify's own objects have what is decorated", async () => {
  const result = await drawFrom('show.ts:show', {
    'show.ts': `import { sql } from 'kit';
import './app';
export function show(request, reply, other) {
  sql.pick((one) => one.when(1).finish());
  reply.code(200).finish();
  other.finish();
}`,
    'app.ts': `import Fastify from 'fastify';
Fastify().decorateReply('finish', function finish() {});`,
  });
  expect(result.diagrams[0].calls.map(({ line }) => line)).toEqual([5]);
  expect(result.unresolved.map(({ line }) => line).sort()).toEqual([4, 6]);
});

test("NestJS: Fastify's hooks run around the guards and interceptors", async () => {
  const result = await drawFrom('a.ts:GET /a', {
    'a.ts': `import { Controller, Get, UseGuards, UseInterceptors } from '@nestjs/common';
import { Door, Timer, Pass } from './own';
@Controller() export class A {
  @Get('a') @UseGuards(Door, Pass) @UseInterceptors(Timer) show() {}
}`,
    'main.ts': `import { NestFactory } from '@nestjs/core';
import { early, late } from './own';
const app = await NestFactory.create();
app.getHttpAdapter().getInstance().addHook('onSend', late).addHook('preHandler', early);`,
    'own.ts': `import { AuthGuard } from '@nestjs/passport';
import { stop } from './clock';
${functions('early late')}
export class Door { canActivate() {} }
export class Pass extends AuthGuard('key') { handleRequest() {} }
export class Timer { intercept(context, next) { next.handle(); stop(); } }`,
    'clock.ts': functions('stop'),
  });
  expect(result.diagrams[0].calls.map(({ label }) => label).join(' ')).toBe(
    'early() canActivate() intercept() rest of intercept() stop() late()',
  );
  expect(undrawnIn(result)).toEqual(['handleRequest() own.ts:Pass.handleRequest']);
});

test('names the call of a check that a helper got as a rest parameter', async () => {
  const result = await drawFrom('app.ts:GET /a', {
    'app.ts': `import express from 'express';
import { isKnown, show } from './own';
function protect(app, ...rules) {
  app.use((req, res, next) => { for (const rule of rules) rule(req); next(); });
}
const app = express();
protect(app, isKnown);
app.get('/a', show);`,
    'own.ts': 'export function isKnown() {}\nexport function show() {}',
  });
  expect(result.unresolved.map(({ label }) => label)).toEqual(['rule()']);
});

test("Flask: names a function that fills in a URL's values", async () => {
  const result = await drawFrom('app.py:GET /a', {
    'app.py': `from flask import Flask
from own import language, show
app = Flask(__name__)
@app.url_defaults
def add_language(endpoint, values): values['lang'] = language()
app.add_url_rule('/a', view_func=show)
`,
    'own.py': 'def language(): pass\ndef show(): pass\n',
  });
  expect(storyOf(result)).toBe('App->>Own: show()');
  expect(result.unresolved.map(({ label }) => label)).toEqual(['add_language()']);
});

import { expect, test } from 'vitest';
import type { DrawnFlow } from '../../../domain/flow/result.js';
import { CASES } from '../../fixtures/flow/cases.js';
import { arrowsOf, drawFrom, storyOf } from '../../fixtures/flow/draw.js';

test.each([
  ['express', 'routes.ts:POST /bells', ['bells.ts ringBell()']],
  ['depends', 'routes.py:hives', ['guards.py current_keeper()', 'hives.py list_hives()']],
  ['abstract', 'service.ts:BoatService.moor', ['sql-store.ts keep()']],
  ['property', 'kite.py:paint', ['checks.py check_colour()']],
  [
    'stages',
    'line.py:main',
    ['wash.py Wash()', 'dry.py Dry()', 'wash.py apply()', 'dry.py apply()'],
  ],
] as const)('draws the case %s from %s alone', async (name, entry, calls) => {
  const result = await drawFrom(entry, CASES[name]);
  expect(result.diagrams[0].calls.map(({ to, label }) => `${to} ${label}`)).toEqual(calls);
  expect(result).toMatchObject({ status: 'ok', unresolved: [], notes: [] });
});

test('Express: middleware in order, a wrapper with only its own handler, a model, and errors', async () => {
  const result = await drawFrom('routes.js:GET /api/bells/{key}', {
    'app.js': `const app = require('express')();
const { log, late, other, fail } = require('./middle');
app.use(log);
app.use('/other', other);
app.use('/api', require('./routes'));
app.use(late);
app.use(fail);`,
    'routes.js': `const router = require('express').Router();
const { allow } = require('./middle');
const bells = require('./bells');
router.route('/bells/:id').get(allow('read'), bells.show).delete(bells.drop);
module.exports = router;`,
    'middle.js': `exports.log = (req, res, next) => next();
exports.late = (req, res, next) => next();
exports.other = (req, res, next) => next();
exports.fail = (error, req, res, next) => res.end();
exports.allow = (right) => (req, res, next) => next();`,
    'wrap.js': 'module.exports = function wrap(run) { return (req, res) => run(req, res); };',
    'bells.js': `const wrap = require('./wrap');
const Bell = require('./model');
const show = wrap(() => Bell.findLoudest());
const drop = wrap(() => {});
module.exports = { show, drop };`,
    'model.js': `const mongoose = require('mongoose');
const schema = mongoose.Schema({});
schema.statics.findLoudest = function () {};
module.exports = mongoose.model('Bell', schema);`,
  });
  expect(storyOf(result)).toBe(`Routes->>Middle: log()
Routes->>Middle: allow()
Routes->>Wrap: wrap()
Wrap->>Bells: show()
Bells->>Model: findLoudest()
opt on exception
 Routes->>Middle: fail()
end`);
  expect(result.unresolved).toEqual([]);
});

test('NestJS: middleware, guards and providers, also those of other modules', async () => {
  const result = await drawFrom('boats.ts:POST /boats', {
    'boats.ts': `import { Controller, Inject, Post, UseGuards } from '@nestjs/common';
import { Owner } from './guards';
@Controller('boats')
export class Boats {
  constructor(@Inject('LOG') private log: any) {}
  @Post()
  @UseGuards(Owner)
  moor() { this.log.write(); }
}`,
    'guards.ts': `export class Owner { canActivate() {} }
export class Trace { use() {} }`,
    'key.ts': 'export class Key { canActivate() {} }',
    'logs.ts': 'export class Disk { write() {} }',
    'unused.ts': 'export class Wire { write() {} }',
    'module.ts': `import { APP_GUARD } from '@nestjs/core';
import { Boats } from './boats';
import { Trace } from './guards';
import { Key } from './key';
import { Disk } from './logs';
import './unused';
export const providers = [{ provide: APP_GUARD, useClass: Key }, { provide: 'LOG', useFactory: () => new Disk() }];
export class App { configure(consumer) { consumer.apply(Trace).forRoutes(Boats); } }`,
  });
  expect(arrowsOf(result)).toEqual([
    'boats.ts -> guards.ts: use()?',
    'boats.ts -> key.ts: canActivate()?',
    'boats.ts -> guards.ts: canActivate()?',
    'boats.ts -> logs.ts: write()?',
  ]);
});

test('Python: dependencies once each, decorators, models, properties, with and tasks', async () => {
  const result = await drawFrom('app/routes.py:GET /hives/{id}', {
    'app/__init__.py': '',
    'app/routes.py': `
from fastapi import APIRouter, Depends
from app.deps import Keeper, get_db, audit, timed, Lock, notify, later
router = APIRouter(prefix="/hives", dependencies=[Depends(audit)])
@router.get("/{hive_id}")
@timed
def show(keeper: Keeper, tasks, db=Depends(get_db)):
    with Lock():
        db.query().first().count_bees()
        db.query().first().weigh()
    tasks.add_task(notify, keeper.badge)
    router.on_close(later)
`,
    'app/deps.py': `
from typing import Annotated
from fastapi import Depends
from orm import Session
from app.models import Person
def audit(): pass
def traced(function):
    def tracer(): return function()
    return tracer
@traced
def notify(): pass
def later(): pass
def get_db(): return Session()
def current(db=Depends(get_db)): pass
Keeper = Annotated[Person, Depends(current)]
def timed(function):
    def wrapper(*args): return function(*args)
    return wrapper
class Lock:
    def __enter__(self): pass
    def __exit__(self, *_): pass
`,
    'app/models.py': `
from orm import Model
class Hive(Model):
    def count_bees(self): pass
    def weigh(self): pass
class Person:
    @property
    def badge(self): pass
`,
  });
  expect(result.diagrams[0].calls.map(({ label }) => label).join(' ')).toBe(
    'audit() get_db() current() wrapper() show() Lock() __enter__() count_bees() __exit__() get badge() notify()',
  );
  expect(result.unresolved.map(({ label, candidates }) => [label, ...candidates])).toEqual([
    ['weigh()', 'app/models.py:Hive.weigh'],
    ['later()', 'app/deps.py:later'],
    ['tracer()', 'app/deps.py:traced.tracer'],
  ]);
});

test('finds what was put in place before the entry point, and only for calls that need it', async () => {
  const result = await drawFrom('run.ts:Runner.run', {
    'run.ts': `import { table, kStart, app } from './table';
export interface Port { send(): void }
export interface Rule { check: () => void }
export class Runner {
  constructor(private port: Port) {}
  run(name: string, rule: Rule) { this.port.send(); table[name].handle(); rule.check(); app[kStart](); }
}`,
    'table.ts': `export interface Spec { handle: () => void }
export const kStart = Symbol(), kStop = Symbol();
function start() {}
export const app = { [kStart]: start, [kStop]: register, register };
export const table: Record<string, Spec> = {};
export function register(name: string, { handle }: { handle: () => void }) { table[name] = { handle }; }`,
    'a.ts': "import { register } from './table';\nregister('a', { handle() {} });",
    'b.ts': "import { register } from './table';\nregister('b', { handle() {} });",
    'rule.ts':
      "import type { Rule } from './run';\nexport const rule: Rule = { check() {} }, other = { check() {} };",
    'mail.ts':
      "import type { Port } from './run';\nexport class Mail implements Port { send() {} }",
    'fax.ts': "import type { Port } from './run';\nexport class Fax implements Port { send() {} }",
    'main.ts':
      "import { Runner } from './run';\nimport { Mail } from './mail';\nnew Runner(new Mail());",
  });
  expect(storyOf(result)).toBe(`Run->>Mail: send()
alt it is handle in a.ts
 Run->>A: handle()
else it is handle in b.ts
 Run->>B: handle()
end
Run->>Rule: check()
Run->>Table: start()`);
});

test('Express: conditions, parameters, guards for many routes, and the calls after next', async () => {
  const names = ['check', 'byId', 'special', 'based', 'guard', 'load', 'edit', 'missing', 'plain'];
  const result = await drawFrom('routes.js:GET /items/:itemId', {
    'app.js': `const app = require('express')();
const m = require('./middle');
if (DEV) app.use(m.check);
app.use((req, res, next) => { m.deny(); next(); console.log(); });
app.use((req, res, next) => next());
app.use(m.timed(m.stop));
app.use(['/other', '/items/:id'], m.byId);
app.use('/items/special', m.special);
app.use(\`\${process.env.BASE}/x\`, m.based);
app.all('*', m.guard);
app.all('/items', m.plain);
app.post('/items/*', m.edit);
app.use(require('./routes'));
app.all('*', m.missing);`,
    'routes.js': `const router = require('express').Router();
const m = require('./middle');
router.param('itemId', m.load);
router.param('item', m.edit);
router.get('/items/:itemId', () => m.show());
module.exports = router;`,
    'middle.js': `const { start } = require('./clock');
${names.map((name) => `exports.${name} = (req, res, next) => next();`).join('\n')}
exports.deny = () => {};
exports.show = () => {};
exports.stop = require('./clock').stop;
exports.timed = (done) => (req, res, next) => { start(); next(); done(); };`,
    'clock.js': 'exports.start = () => {};\nexports.stop = () => {};',
  });
  expect(storyOf(result)).toBe(`opt DEV
 Routes->>Middle: check()
end
Routes->>App: middleware 1()
App->>Middle: deny()
Routes->>App: middleware 2()
Routes->>Middle: timed()
Middle->>Clock: start()
Routes->>Middle: byId()
opt the path fits /items/special
 Routes->>Middle: special()
end
opt the path fits …
 Routes->>Middle: based()
end
Routes->>Middle: guard()
Routes->>Middle: load()
Routes->>Middle: show()
Routes->>Middle: rest of timed()
Middle->>Clock: stop()`);
});

test('NestJS: what main.ts uses, exclusions, and Passport strategies', async () => {
  const result = await drawFrom('cats.ts:GET /cats/:id', {
    'cats.ts': `import { Controller, Get, UseGuards } from '@nestjs/common';
import { AuthGuard } from '@nestjs/passport';
import { Lenient } from './guards';
@Controller('cats')
export class Cats { @Get(':id') @UseGuards(AuthGuard('jwt'), Lenient) show() {} }`,
    'guards.ts': `import { AuthGuard } from '@nestjs/passport';
export class Lenient extends AuthGuard('key') { canActivate() { return super.canActivate(); } }
export function auth() {}
export function skipped() {}
export function trace() {}`,
    'strategies.ts': `import { PassportStrategy } from '@nestjs/passport';
import { Strategy } from 'passport-jwt';
export class Jwt extends PassportStrategy(Strategy) { validate() {} }
export class Key extends PassportStrategy(Strategy, 'key') { validate() {} }
export class Unused extends PassportStrategy(Strategy, 'other') { validate() {} }`,
    'main.ts': `import { NestFactory } from '@nestjs/core';
import { Cats } from './cats';
import { auth, skipped, trace } from './guards';
import './strategies';
class App { configure(consumer) {
  consumer.apply(auth).exclude('cats').forRoutes(Cats);
  consumer.apply(skipped).exclude('cats/(.*)').forRoutes('*');
} }
const app = await NestFactory.create(App);
app.use(trace);`,
  });
  expect(storyOf(result)).toBe(`Cats->>Guards: trace()
Cats->>Guards: auth()
opt the request has jwt credentials
 Cats->>Strategies: validate()
end
Cats->>Guards: canActivate()`);
  expect(result.unresolved.flatMap(({ candidates }) => candidates)).toContain(
    'strategies.ts:Key.validate',
  );
});

const labelsOf = ({ diagrams }: DrawnFlow) => diagrams[0].calls.map(({ label }) => label).join(' ');
const functions = (names: string) => names.replace(/(\w+) ?/g, 'def $1(*args): pass\n');

test('FastAPI: router subclasses, controllers, handlers in call form, and call_next', async () => {
  const result = await drawFrom('routes.py:GET /hives/all', {
    'routes.py': `from fastapi import APIRouter, Depends, FastAPI
from own import admin, session, old, keeper, start, stop, failed, show
class Guarded(APIRouter):
    def __init__(self, tags=None, prefix="", **kwargs):
        super().__init__(prefix=prefix, dependencies=[Depends(admin)], **kwargs)
class Inner(Guarded): pass
class Base:
    db = Depends(session)
    user = Depends(old)
router = Inner(prefix="/hives")
class Hives(Base):
    user = Depends(keeper)
    @router.get("/all")
    def all(self): show()
app = FastAPI()
app.include_router(router)
app.add_exception_handler(KeyError, failed)
@app.middleware("http")
async def timed(request, call_next):
    start()
    response = await call_next(request)
    stop()
    return response
`,
    'own.py': functions('admin session old keeper start stop failed show'),
  });
  expect(labelsOf(result)).toBe('start() admin() session() keeper() show() failed() stop()');
});

test('Flask: hooks in call form, and those after the request in reverse', async () => {
  const result = await drawFrom('app.py:GET /', {
    'app.py': `from flask import Flask
from own import auth, close, one, two, failed, show
app = Flask(__name__)
app.teardown_request(close)
app.after_request(one)
app.after_request(two)
app.before_request(auth)
for code in (403, 404):
    app.register_error_handler(code, failed)
@app.route("/")
def index(): show()
`,
    'own.py': functions('auth close one two failed show'),
  });
  expect(labelsOf(result)).toBe('auth() show() failed() two() one() close()');
  expect(storyOf(result)).not.toContain('loop');
});

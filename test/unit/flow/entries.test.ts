import { expect, test } from 'vitest';
import { entriesNamed, findEntries, symbolOf } from '../../../domain/flow/entries.js';
import { halvesOf } from '../../../domain/flow/frameworks/onward.js';
import { fitOf } from '../../../domain/flow/frameworks/paths.js';
import type { Entry } from '../../../domain/flow/frameworks/routing.js';
import { lastName } from '../../../domain/flow/outline.js';
import { outlineProject } from '../../fixtures/flow/project.js';

async function entriesOf(files: Record<string, string>) {
  const { outlines, names } = await outlineProject(files);
  return findEntries(outlines, names);
}

function hookNames({ hooks }: Entry): string[] {
  return hooks.filter(({ unplaced }) => !unplaced).map(({ callee }) => lastName(callee));
}

const EXPRESS = "import express, { Router } from 'express';\n";
const NEST = "import { Controller, Get, Post } from '@nestjs/common';\n";

test.each<[string, Record<string, string>, string[]]>([
  [
    'Express routers in a chain, and no HTTP client or map',
    {
      'app.ts': `${EXPRESS}import bells from './bells';\nexpress().use('/api', Router().use('/bells', bells));`,
      'bells.ts': `${EXPRESS}import axios from 'axios';
const router = Router();
router.get(['/', '/all'], list).route('/:id').put(save).delete(drop);
axios.post('/remote', body); new Map().get('/key');
function fetchAll(axiosInstance, instance: AxiosInstance) { axiosInstance.get(url, config); instance.get(url, config); }
 router.get('title');
export default router;`,
    },
    ['GET /api/bells', 'GET /api/bells/all', 'PUT /api/bells/:id', 'DELETE /api/bells/:id'],
  ],
  [
    'Express routers from a table, a factory and a function that is handed the app',
    {
      'a.ts': `${EXPRESS}const app = express(), one = Router();
one.get('/1', show);
for (const row of [{ path: '/table', route: one }]) app.use(row.path, row.route);
function make() { const router = Router(); router.get('/2', show); return router; }
app.use(process.env.BASE, make());
function add(server) { server.get('/3', show); }
add(app);`,
    },
    ['GET /table/1', 'GET /…/2', 'GET /3'],
  ],
  [
    'Fastify plugins, with their hooks',
    {
      'app.ts': `import Fastify from 'fastify';
import load from '@fastify/autoload';
import { bells } from './bells';
const app = Fastify();
app.register(bells, { prefix: '/v1' });
app.register(load, { dir: join(__dirname, 'routes'), autoHooks: true });
app.addHook('onRequest', trace);`,
      'bells.ts': `export const bells = async (f) => {
  f.post('/bells', { preHandler: [check] }, async () => {});
  f.route({ method: ['GET', 'HEAD'], url: '/bells/:id', handler: show });
};`,
      'routes/boats/_id/index.ts':
        "export default async function (f) { f.get('/', async () => {}); }",
      'routes/boats/_id/autohooks.ts':
        "export default async function (f) { f.addHook('preHandler', own); }",
    },
    [
      'POST /v1/bells trace check',
      'GET /v1/bells/:id trace',
      'HEAD /v1/bells/:id trace',
      'GET /boats/:id trace own',
    ],
  ],
  [
    'NestJS controllers, with the prefix and the version',
    {
      'a.ts': `${NEST}@Controller({ path: 'boats', version: '2' })
export class Boats { @Get(':id') show() {}\n @Post()\n // A comment.\n moor() {}\n helper() {} }
app.setGlobalPrefix('api'); app.enableVersioning();`,
    },
    ['GET /api/v2/boats/:id', 'POST /api/v2/boats'],
  ],
  [
    'Commander',
    { 'a.ts': "program.command('ring <bell>').option('-l').action(() => {});" },
    ['command ring'],
  ],
  [
    'FastAPI routers, with a prefix from the settings',
    {
      'main.py': `from fastapi import FastAPI, Depends
from api import hives
class Settings:
    PREFIX: str = "/v1"
settings = Settings()
app = FastAPI()
app.include_router(hives.router, prefix=settings.PREFIX, dependencies=[Depends(key)])`,
      'api/hives.py': `from fastapi import APIRouter, Depends
from unittest import mock
router = APIRouter(prefix="/hives")
@router.get("/{id}")
def show(keeper=Depends(current)): pass
@mock.patch("a.b")
def helper(): pass`,
    },
    ['GET /v1/hives/{id} key current'],
  ],
  [
    'FastAPI applications within one another, each with its own middleware',
    {
      'main.py': `app = FastAPI()
api = FastAPI()
pages = FastAPI()
api.add_middleware(Trace)
pages.add_middleware(Cache)
app.mount("/api", api)
@api.get("/a")
def a(): pass
@app.get("/b")
def b(): pass`,
    },
    ['GET /api/a dispatch __call__', 'GET /b'],
  ],
  [
    'routes that differ only in a computed prefix, by their functions',
    {
      'main.py': `tags = APIRouter(prefix=f"{base}/tags", dependencies=[Depends(key)])
tools = APIRouter(prefix=f"{base}/tools")
@tags.get("")
def all_tags(): pass
@tools.get("")
def all_tools(): pass`,
    },
    ['all_tags key', 'all_tools'],
  ],
  [
    'Flask blueprints under one name, and commands',
    {
      'app/__init__.py': `from flask import Flask
def create():
    app = Flask(__name__)
    from app.a import bp
    app.register_blueprint(bp, url_prefix="/new")
    from app.b import bp
    app.register_blueprint(bp)
@app.cli.command()
def seed(): pass
def main(): pass
if __name__ == "__main__": main()`,
      'app/a.py':
        'bp = Blueprint("a", __name__, url_prefix="/old")\n@bp.route("/<int:id>", methods=["GET", "POST"])\ndef a(id): pass',
      'app/b.py':
        'bp = Blueprint("b", __name__, url_prefix="/b")\nbp.add_url_rule("/", view_func=b)',
    },
    ['GET /new/<int:id>', 'POST /new/<int:id>', 'GET /b', 'seed', 'main'],
  ],
])('lists %s', async (_name, files, expected) => {
  const entries = await entriesOf(files);
  const described = entries.map((entry) => [symbolOf(entry), ...hookNames(entry)].join(' '));
  expect(described).toEqual(expected);
});

test.each([
  ['POST /api/bells/:id', ['POST /api/bells/:id']],
  ['post /api/bells/{key}/', ['POST /api/bells/:id']],
  ['POST /bells/<int:n>', ['POST /api/bells/:id']],
  ['GET /any/prefix/boats', ['GET /…/boats']],
  ['PUT /api/ping', ['ALL /api/ping']],
  ['GET /api/bells/:id', []],
  ['POST /other/bells/:id', []],
])('%s names %j', async (symbol, expected) => {
  const entries = await entriesOf({
    'a.ts': `${EXPRESS}const app = express(), one = Router(), two = Router();
one.post('/bells/:id', ring); one.all('/ping', pong); two.get('/boats', list);
app.use('/api', one); app.use(config.base, two);`,
  });
  expect(entriesNamed(entries, symbol).map(symbolOf)).toEqual(expected);
});

test('ends on routers and names that lead to themselves', async () => {
  const entries = await entriesOf({
    'a.ts': `${EXPRESS}import { two } from './b';\nexport const one = Router(), loop = [loop];
one.use('/1', two); one.get('/x', loop, show);`,
    'b.ts': `${EXPRESS}import { one } from './a';\nexport * from './b';\nexport const two = Router();\ntwo.use('/2', one);`,
  });
  expect(entries.map(symbolOf)).toEqual(['GET /2/x']);
});

test('takes the route of that method before the guard of all methods', async () => {
  const entries = await entriesOf({
    'a.ts': `${EXPRESS}Router().route('/x').all(auth).get(show);`,
  });
  const [first] = entriesNamed(entries, 'GET /x');
  expect([first.method, ...hookNames(first)]).toEqual(['GET', 'auth']);
});

test.each([
  ['/items/:itemId/tags', '/items/:id', 'start', 'always'],
  ['/items/:itemId/tags', '/items/:id', 'whole', 'never'],
  ['/items', '/items/:id', 'start', 'never'],
  ['/itemsets', '/items', 'start', 'never'],
  ['/items/:id', '/items/new', 'start', 'sometimes'],
  ['/…/items', '/api', 'start', 'sometimes'],
  ['/', '*', 'whole', 'always'],
  ['/admin', '/admin/*', 'whole', 'never'],
  ['/admin/a/b', '/admin*', 'whole', 'always'],
] as const)('the route %s fits %s (%s): %s', (path, pattern, extent, fit) => {
  expect(fitOf(path, pattern, extent)).toBe(fit);
});

test.each([
  ['next(); own();', true],
  ['if (skip) return next(); own(); next();', false],
  ['if (ok) return next(); own();', false],
  ['if (ok) next(); else own();', false],
  ['try { next(); } catch { own(); }', false],
])('a middleware that does %s goes on after the handler: %s', async (body, isSplit) => {
  const { outlines, names } = await outlineProject({
    'a.ts': `function middle(req, res, next) { ${body} }\nfunction own() {}`,
  });
  const halves = halvesOf({ kind: 'definition', definition: outlines[0].definitions[0] }, names);
  expect(halves !== undefined).toBe(isSplit);
});

test('names that stand for calls on each other are no route', async () => {
  const files = { 'app.ts': `${EXPRESS}var a = b.get('/a', f);\nvar b = a.get('/b', f);` };
  expect(await entriesOf(files)).toEqual([]);
});

test.each<[string, Record<string, string>, string[]]>([
  [
    'FastAPI',
    {
      'a.py': `from fastapi import FastAPI, APIRouter
from slack_bolt import App
app = FastAPI()
bolt = App()
seen = APIRouter()
loose = APIRouter(prefix='/loose')
@bolt.options('menu')
def menu(): pass
@loose.get('/a')
def a(): pass
seen.post('/b')(a)
for router in [seen]: app.include_router(router, prefix='/api')`,
    },
    ['GET /…/loose/a', 'POST /api/b'],
  ],
  [
    'Express',
    { 'a.ts': `${EXPRESS}express().use('/api', load());\nRouter().get('/a', show);` },
    ['GET /…/a'],
  ],
])('%s: a router that is not seen to be mounted has an unknown prefix', async (_, files, all) => {
  expect((await entriesOf(files)).map(symbolOf)).toEqual(all);
});

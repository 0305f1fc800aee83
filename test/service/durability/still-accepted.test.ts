import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { z } from 'zod';
import { configSchema } from '../../../config/schema.js';
import { releasedProgram } from '../../release/released-program.js';
import { runCli, spawnPlenum } from '../../support/cli.js';
import { tempFolder } from '../../support/folder.js';
import { httpClient } from '../../support/http.js';
import { startService } from '../../support/service.js';

const UPPER = ['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems'];
const LOWER = ['minimum', 'exclusiveMinimum', 'minLength', 'minItems'];

/** Where a JSON Schema refuses what an earlier one took. `roots` resolve their references. */
function narrowings(before, after, roots, path: string): string[] {
  const [old, now] = [before, after].map((schema, at) =>
    schema?.$ref
      ? schema.$ref
          .split('/')
          .slice(1)
          .reduce((node, key) => node[key], roots[at])
      : schema,
  );
  if (!now) return [`${path} is gone`];
  const inner = (a, b, name = '') => narrowings(a, b, roots, path + name);
  const choices = (schema) => schema.anyOf ?? schema.oneOf;
  if (choices(old)) return choices(old).flatMap((one) => inner(one, now));
  if (choices(now))
    return choices(now).some((one) => inner(old, one).length === 0) ? [] : [`${path} lost a form`];
  const values = (schema) => schema.enum ?? ('const' in schema ? [schema.const] : undefined);
  const lengths = values(old)?.map((one) => String(one).length);
  const most = { maxLength: lengths && Math.max(...lengths), ...old };
  return [
    now.type && String(old.type) !== String(now.type) && `${path} has another type`,
    values(now) &&
      !values(old)?.every((one) => values(now).includes(one)) &&
      `${path} lost a value`,
    ...UPPER.map((key) => now[key] < (most[key] ?? Infinity) && `${path} has a lower ${key}`),
    ...LOWER.map((key) => now[key] > (old[key] ?? -Infinity) && `${path} has a higher ${key}`),
    ...(now.required ?? []).map(
      (key) => !old.required?.includes(key) && `${path}.${key} is required`,
    ),
    ...Object.keys(old.properties ?? {}).flatMap((key) =>
      inner(old.properties[key], now.properties?.[key], `.${key}`),
    ),
    ...['items', 'additionalProperties'].flatMap((key) =>
      old[key]?.constructor === Object ? inner(old[key], now[key], '.*') : [],
    ),
  ].filter(Boolean);
}

/** All that a route takes, as one schema. */
function inputOf(operation) {
  const parameters = operation?.parameters ?? [];
  const body = operation?.requestBody?.content['application/json']?.schema;
  return (
    operation && {
      required: parameters.filter(({ required }) => required).map(({ name }) => name),
      properties: {
        ...Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
        ...(body && { body }),
      },
    }
  );
}

it(
  'takes every request that the routes of 0.3.0 describe, and its tokens',
  { timeout: 300_000 },
  async () => {
    const service = await startService({ worker: false });
    onTestFinished(service.stop);
    const folder = tempFolder();
    onTestFinished(folder.remove);
    const args = ['api', '--workspace', folder.root, '--port', '0'];
    const released = await spawnPlenum(
      args,
      { env: service.processEnv },
      await releasedProgram('0.3.0'),
    );
    const old = (await httpClient(released.url).get('/openapi.json')).body;
    await released.stop();
    const now = (await service.get('/openapi.json')).body;

    const compare = (from, to) =>
      Object.entries(from.paths).flatMap(([path, methods]) =>
        Object.entries(methods).flatMap(([method, operation]) =>
          narrowings(
            inputOf(operation),
            inputOf(to.paths[path]?.[method]),
            [from, to],
            `${method} ${path}`,
          ),
        ),
      );
    expect(compare(old, now)).toEqual([]);
    // The other way round, the comparison must find what is new.
    expect(compare(now, old)).toContain('post /v1/rounds/{id}/votes.body.decision lost a value');

    // A token that 0.3.0 itself writes, and the cookie that is made from it.
    const create = ['token', 'create', 'ann', '--workspace', service.folder.root];
    const { token } = JSON.parse(
      String((await runCli(create, {}, await releasedProgram('0.3.0'))).stdout),
    );
    const bearer = { authorization: `Bearer ${token}` };
    const [cookie] = (await service.post('/v1/session', {}, bearer)).headers
      .getSetCookie()[0]
      .split(';');
    for (const headers of [bearer, { cookie }]) {
      expect((await service.get('/v1/me', headers)).body.login).toBe('ann');
    }
  },
);

it(
  'takes every configuration that the schema of 0.3.0 describes',
  { timeout: 300_000 },
  async () => {
    const released = await import(join(await releasedProgram('0.3.0'), '../../config/schema.js'));
    const [old, now] = [released.configSchema, configSchema].map((schema) =>
      z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }),
    );
    expect(narrowings(old, now, [old, now], 'plenum.yaml')).toEqual([]);
    expect(narrowings(now, old, [now, old], 'plenum.yaml')).toContain(
      'plenum.yaml.people.*.away is gone',
    );
  },
);

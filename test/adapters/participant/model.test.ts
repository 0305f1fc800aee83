import { afterAll, describe, expect, it } from 'vitest';
import { z } from 'zod';
import { checkModels, createModels, createParticipants } from '../../../worker/participants.js';
import { agentsSchema, discussionText, reviewOf } from '../../fixtures/participant/support.js';
import { inOrder, startModelServer } from '../../support/model-server.js';

const server = await startModelServer();
afterAll(() => server.close());

const ENV = { ANTHROPIC_API_KEY: 'sk-ant-0123456789\n', OPENAI_API_KEY: 'sk-openai-0123456789' };
const REQUEST = { system: 'Be brief.', prompt: 'Count.', schema: z.object({ count: z.number() }) };
const GOOD = { json: { count: 3 } };
const PATIENCE = { timeout: 30_000 };

function configFor(id, settings = {}) {
  const name = id.split('/')[0];
  const providers = { ...server.providers, [name]: { ...server.providers[name], ...settings } };
  return agentsSchema.parse({ providers, default_model: id });
}

const modelOf = (id, settings?, env = ENV) => createModels(configFor(id, settings), env).get();

describe.each([
  'anthropic/claude-sonnet-4-6',
  'anthropic/claude-3-haiku-20240307',
  'openai/gpt-5',
  'local/org/qwen3:8b',
])('%s', PATIENCE, (id) => {
  const generate = (...answers) => {
    server.respond(inOrder(...answers));
    return modelOf(id).generate(REQUEST);
  };

  it('asks for structured output, and gives the checked result with its tokens', async () => {
    expect(await generate({ ...GOOD, reasoning: '{"count": 9}' })).toEqual({
      output: { count: 3 },
      tokens: { input: 100, output: 20 },
    });
    expect(server.requests).toMatchObject([
      { model: id.replace(/^\w+\//, ''), prompt: 'Count.', structured: true },
    ]);
  });

  it('understands a server that ignores structured output', async () => {
    const text = '<think>{"count": 9}</think>Sure:\n```json\n{"count": 3}\n```';
    expect((await generate({ text })).output).toEqual({ count: 3 });
    expect(server.requests).toMatchObject([{ system: expect.stringContaining('"count"') }]);
  });

  it('stops asking a server that refuses structured output', async () => {
    server.respond(({ structured }) => (structured ? { fault: 'no_structured_output' } : GOOD));
    const model = modelOf(id);
    await model.generate(REQUEST);
    expect((await model.generate(REQUEST)).output).toEqual({ count: 3 });
    expect(server.requests.map(({ structured }) => structured)).toEqual([true, false, false]);
  });

  it.each([
    'Schemas contains too many parameters with union types',
    'Schema is too complex for compilation',
  ])('remembers "%s" for that schema alone', async (message) => {
    const other = { ...REQUEST, schema: z.object({ count: z.number().nullable() }) };
    server.respond(inOrder({ status: 400, body: { error: { message } } }, GOOD));
    const model = modelOf(id);
    for (const request of [other, REQUEST, other]) await model.generate(request);
    expect(server.requests.map(({ structured }) => structured)).toEqual([true, false, true, false]);
  });

  it('repairs a reply once, and counts both calls', async () => {
    const { tokens } = await generate({ json: { count: 'three' } }, GOOD);
    expect(tokens).toEqual({ input: 200, output: 40 });
    expect(server.requests[1].prompt).toMatch(/^Count\.[^]*could not be used: count: /);
  });

  it('takes nothing from a reply that is cut off, even if part of it parses', async () => {
    await expect(generate({ text: '{"count": 9} or', finish: 'length' })).rejects.toMatchObject({
      problem: { code: 'invalid_reply', tokens: { input: 200, output: 40 } },
    });
    expect(server.requests).toHaveLength(2);
  });

  it.each([
    ['model_unauthorized', { fault: 'unauthorized' }],
    ['model_unauthorized', { status: 403, body: 'Forbidden' }],
    ['model_unauthorized', { status: 401, body: '' }],
    ['model_quota_exhausted', { fault: 'quota' }],
    ['model_context_exceeded', { fault: 'context_length' }],
    ['model_not_found', { status: 404, body: { error: 'no such model' } }],
    ['model_not_found', { status: 307, body: '', headers: { location: '/v1/messages' } }],
    ['model_request_refused', { status: 400, body: `Bad key ${ENV.OPENAI_API_KEY}` }],
    ['model_invalid_response', { status: 200, body: '<html>Welcome</html>' }],
    ['model_refused', { text: '', finish: 'refusal' }],
  ])('fails for good with %s', async (code, answer) => {
    const error = await generate(answer).catch((thrown) => thrown);
    expect(error).toMatchObject({ name: 'PlenumError', code });
    expect(error.message).not.toContain('0123456789');
    expect(error.cause).toBeUndefined();
    expect(server.requests).toHaveLength(1);
  });

  it.each([
    [{ fault: 'rate_limit', headers: { 'retry-after': '7' } }, 7000],
    [{ fault: 'rate_limit', headers: { 'retry-after-ms': '250', 'retry-after': '1' } }, 250],
    [{ fault: 'rate_limit', headers: { 'retry-after': 'soon' } }, undefined],
    [{ fault: 'overloaded' }, undefined],
    [{ status: 503, body: '' }, undefined],
    [{ status: 200, body: { error: { message: 'Busy upstream.', code: 429 } } }, undefined],
    [{ status: 502, body: '<html>Bad gateway</html>' }, undefined],
  ])('leaves %j to be retried', async (answer, retryAfterMs) => {
    await expect(generate(answer)).rejects.toMatchObject({ name: 'TransientError', retryAfterMs });
    expect(server.requests).toHaveLength(1);
  });

  it('hangs up when it is cancelled', async () => {
    server.respond(inOrder({ hang: true }));
    const controller = new AbortController();
    const call = modelOf(id).generate({ ...REQUEST, signal: controller.signal });
    await expect.poll(() => server.requests, PATIENCE).toHaveLength(1);
    controller.abort(new Error('Cancelled.'));
    await expect(call).rejects.toThrow('Cancelled.');
    await expect.poll(() => server.requests[0].aborted, PATIENCE).toBe(true);
  });
});

describe('providers', PATIENCE, () => {
  it('sends each provider its own key and no other', async () => {
    server.respond(inOrder(GOOD));
    for (const name of ['anthropic', 'openai', 'local'])
      await modelOf(`${name}/m`).generate(REQUEST);
    await modelOf('local/m', { api_key_env: 'OWN' }, { OWN: 'own' }).generate(REQUEST);
    expect(server.requests.map(({ headers: h }) => [h['x-api-key'], h.authorization])).toEqual([
      ['sk-ant-0123456789', undefined],
      [undefined, 'Bearer sk-openai-0123456789'],
      [undefined, undefined],
      [undefined, 'Bearer own'],
    ]);
  });

  it('takes a base URL from the environment, with or without /v1', async () => {
    server.respond(inOrder(GOOD));
    const env = { ...ENV, ANTHROPIC_BASE_URL: server.url.replace('v1', '') };
    await createModels(agentsSchema.parse({}), env).get('anthropic/m').generate(REQUEST);
    expect(server.requests).toHaveLength(1);
  });

  it('names a missing key', async () => {
    await expect(modelOf('openai/m', {}, {}).generate(REQUEST)).rejects.toThrow(
      'OPENAI_API_KEY is not set',
    );
  });

  it('enforces a schema only where OpenAI can', async () => {
    server.respond(inOrder(GOOD));
    await modelOf('openai/m').generate(REQUEST);
    await modelOf('openai/m').generate({ ...REQUEST, schema: REQUEST.schema.partial() });
    const strict = server.requests.map(({ body }) => body.response_format.json_schema.strict);
    expect(strict).toEqual([true, false]);
  });

  it('estimates tokens that the server does not count', async () => {
    server.respond(inOrder({ ...GOOD, usage: null }));
    const { tokens } = await modelOf('local/m').generate(REQUEST);
    expect(Math.min(tokens.input, tokens.output)).toBeGreaterThan(0);
  });

  it('notices a server that silently drops part of the prompt', async () => {
    const long = { ...REQUEST, prompt: 'A word or two. '.repeat(1300) };
    const counted = (input) => ({ ...GOOD, usage: { input, output: 5 } });
    server.respond(inOrder(counted(2050), counted(5200)));
    await expect(modelOf('local/m').generate(long)).rejects.toThrow('read only 2050 tokens');
    expect((await modelOf('local/m').generate(long)).output).toEqual({ count: 3 });
  });

  it('gives up at its time limit', async () => {
    server.respond(inOrder({ hang: true }));
    await expect(modelOf('local/m', { timeout: 'PT0.2S' }).generate(REQUEST)).rejects.toThrow(
      'Raise providers.local.timeout',
    );
  });

  it('takes a connection that is dropped for a passing fault', async () => {
    const flaky = await startModelServer(() => ({ hang: true }));
    const model = modelOf('local/m', { base_url: flaky.url });
    const failure = model.generate(REQUEST).catch((error) => error);
    await expect.poll(() => flaky.requests, PATIENCE).toHaveLength(1);
    await flaky.close();
    expect(await failure).toMatchObject({
      name: 'TransientError',
      message: expect.stringContaining(`cannot be reached at ${flaky.url}`),
    });
  });

  it.each([
    ['anthropic/test-model', ENV, true, 'a context of 200000'],
    ['openai/test-model', ENV, true, 'a context of 128000'],
    ['local/test-model', {}, true, 'a context of 8192'],
    ['openai/other', ENV, false, 'was not found'],
    ['local/other', {}, false, 'one that it has: test-model'],
    ['anthropic/test-model', {}, false, 'ANTHROPIC_API_KEY is not set'],
  ])('checks %s without generating anything', async (model, env, ok, detail) => {
    server.respond(inOrder(GOOD));
    expect(await checkModels(configFor(model), env)).toEqual([
      { model, ok, detail: expect.stringContaining(detail) },
    ]);
    expect(server.requests).toEqual([]);
  });
});

describe('a model persona', PATIENCE, () => {
  const ask = (entry, proposal = 'Rent kites.') => {
    server.respond(inOrder({ json: { comment: 'Fine.', vote: 'READY' } }));
    const participants = agentsSchema.parse({ participants: { security: entry } }).participants;
    const config = configFor('local/m', { models: { small: { context_tokens: 4096 } } });
    return createParticipants({ ...config, participants }, { env: ENV, workspace: '.' })
      .get('security')
      .review(reviewOf(discussionText(proposal)));
  };

  it('keeps the parts of a built-in persona that are not overridden', async () => {
    await ask({ kind: 'model', model: 'openai/own', prompt: 'You audit kites.' });
    const [{ system, model, body }] = server.requests;
    expect(model).toBe('own');
    expect(system).toMatch(/You audit kites\.[^]*- Access control: /);
    expect(system).not.toContain('security engineer');
    expect(body.response_format.json_schema).toMatchObject({
      strict: true,
      schema: { required: ['findings', 'comment', 'vote'] },
    });
  });

  it('cannot vote READY on a proposal that is too long for its model', async () => {
    const proposal = 'Kites fly. '.repeat(800);
    expect((await ask({ kind: 'model' }, proposal)).vote).toBe('READY');
    expect(await ask({ kind: 'model', model: 'local/small' }, proposal)).toMatchObject({
      vote: 'ABSTAIN',
      comment: expect.stringContaining('was not read'),
      tokens: { input: 100, output: 20 },
    });
  });
});

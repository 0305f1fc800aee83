import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { GithubForge } from '../../../adapters/forge/github/forge.js';
import { TransientError } from '../../../domain/errors.js';
import { readComment } from '../../../domain/round/issue-venue.js';
import { answer, type Fault, faults } from '../../support/fault-proxy.js';
import { startGithub, type TestGithub } from '../../support/github-emulator.js';

const GRAPHQL = /POST .*graphql$/;
const stamp = (second: number) => new Date(Date.UTC(2030, 0, 7, 9, 0, second)).toISOString();

let github: TestGithub;
beforeAll(async () => {
  github = await startGithub();
});
beforeEach(() => github.proxy.reset());
afterAll(() => github.close());

const open = () => new GithubForge(github.config, github.env);
const altered = async (forge: GithubForge, number: number) =>
  (await forge.comments(number)).map((comment) => readComment(comment).altered);

/** An issue whose comments have their two times this many seconds apart. */
async function issueWith(gaps: number[]) {
  const { number } = await github.as('ann').openIssue({ title: 'Review' });
  const comments = [];
  while (comments.length < gaps.length) {
    comments.push(await github.as('bo').comment(number, '/signoff approve'));
  }
  const ids = comments.map(({ id }) => id);
  const restamp: Fault = async (request, forward) => {
    delete request.headers['if-none-match'];
    const reply = await forward();
    const body = (reply.body as { id: number }[]).map((comment) => {
      const updated_at = stamp(gaps[ids.indexOf(comment.id)]!);
      return { ...comment, created_at: stamp(0), updated_at };
    });
    return { ...reply, body };
  };
  github.proxy.inject(/GET .*comments$/, restamp, Infinity);
  return { number, nodes: comments.map(({ node_id }) => node_id) };
}

const graphql =
  (edited: string[]): Fault =>
  ({ body }) => {
    const nodes = body.variables.ids.map((id: string) => ({
      lastEditedAt: edited.includes(id) ? stamp(1) : null,
    }));
    return { status: 200, body: { data: { nodes } } };
  };
const failing =
  (error: object): Fault =>
  () => ({ status: 200, body: { data: null, errors: [error] } });

it('tells an edit from a late stamp and from hiding, and asks again only after a change', async () => {
  const gaps = [0, 1, 1, 600, 600];
  const { number, nodes } = await issueWith(gaps);
  github.proxy.inject(GRAPHQL, graphql([nodes[2], nodes[4]]), Infinity);
  const forge = open();
  expect(await altered(forge, number)).toEqual([false, false, true, false, true]);
  expect(await altered(forge, number)).toEqual([false, false, true, false, true]);
  gaps[3] = 700;
  await forge.comments(number);
  const asked = github.proxy.seen(GRAPHQL).map(({ body }) => body.variables.ids);
  expect(asked).toEqual([nodes.slice(1), [nodes[3]]]);
});

it('asks about a hundred comments at a time', async () => {
  const { number } = await issueWith(Array(101).fill(5));
  github.proxy.inject(GRAPHQL, graphql([]), Infinity);
  expect(await altered(open(), number)).not.toContain(true);
  expect(github.proxy.seen(GRAPHQL).map(({ body }) => body.variables.ids.length)).toEqual([100, 1]);
});

it.each<[string, Fault]>([
  ['there is no GraphQL', (_, forward) => forward()],
  ['the credentials may not use it', answer(403)],
  ['it refuses the query', failing({ type: 'FORBIDDEN' })],
])('goes by the times if %s', async (_, fault) => {
  const [{ number }, forge] = [await issueWith([0, 1, 2]), open()];
  github.proxy.inject(GRAPHQL, fault);
  expect(await altered(forge, number)).toEqual([false, false, true]);
  expect(await altered(forge, number)).toEqual([false, false, true]);
  expect(github.proxy.seen(GRAPHQL)).toHaveLength(1);
});

it.each([
  ['a 502', faults.badGateway],
  ['a lost reply', faults.lostReply],
  ['a rate limit', failing({ type: 'RATE_LIMITED' })],
  ['a timeout', failing({ message: 'Something went wrong' })],
])('does not take a hidden comment for an edited one after %s', async (_, fault) => {
  const [{ number }, forge] = [await issueWith([600]), open()];
  github.proxy.inject(GRAPHQL, fault);
  github.proxy.inject(GRAPHQL, graphql([]));
  await expect(forge.comments(number)).rejects.toBeInstanceOf(TransientError);
  expect(await altered(forge, number)).toEqual([false]);
});

it('reads on through a fault if the times are one second apart, and asks later', async () => {
  const [{ number, nodes }, forge] = [await issueWith([1]), open()];
  github.proxy.inject(GRAPHQL, faults.badGateway);
  github.proxy.inject(GRAPHQL, graphql(nodes));
  expect(await altered(forge, number)).toEqual([false]);
  expect(await altered(forge, number)).toEqual([true]);
});

it('posts a comment without asking about edits', async () => {
  const { number } = await issueWith([600]);
  expect(await open().comment(number, 'key', 'Hi')).toMatchObject({ ownKey: 'key' });
  expect(github.proxy.seen(GRAPHQL)).toEqual([]);
});

it("asks at an Enterprise server's own address", async () => {
  const withoutPrefix: Fault = (request, forward) => {
    request.path = request.path.replace('/api/v3', '');
    return forward();
  };
  const { number } = await github.as('ann').openIssue({ title: 'Review' });
  const { id } = await github.as('bo').comment(number, 'Before');
  await github.as('bo').editComment(id, 'After');
  github.proxy.inject(/GET \/api\/v3/, withoutPrefix, Infinity);
  github.proxy.inject(/^POST \/api\/graphql$/, graphql([]));
  const settings = { ...github.config, base_url: `${github.proxy.url}/api/v3` };
  expect(await altered(new GithubForge(settings, github.env), number)).toEqual([false]);
});

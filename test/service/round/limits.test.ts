import { createHash, randomUUID } from 'node:crypto';
import pLimit from 'p-limit';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { LIMITS } from '../../../domain/limits.js';
import type { Act } from '../../../domain/round/acts.js';
import { sendAct } from '../../../workflows/contracts/round.js';
import { prds } from '../../fixtures/round/documents.js';
import { runCli } from '../../support/cli.js';
import { startService, type TestService } from '../../support/service.js';
import { roundAt } from './support.js';

const PAYLOAD_LIMIT = 2 * 1024 * 1024;

let service: TestService;

beforeAll(async () => {
  service = await startService({ files: prds('full', 'wordy', 'crowd') });
});
afterAll(() => service.stop());

const range = (length: number) => Array.from({ length }, (_, index) => index);
const people = (count: number) => range(count).map((index) => `p${index}`.padEnd(39, 'x'));

/** Printable text that hardly compresses. */
const noise = (seed: string, length: number) =>
  [...createHash('shake256', { outputLength: length }).update(seed).digest()]
    .map((byte) => String.fromCharCode(33 + (byte % 94)))
    .join('');

const refusal = (limit: number) => ({ status: 413, body: { code: 'limit_exceeded', limit } });

it('takes 3,000 events up to every limit, and still decides and records', async () => {
  const roster = people(LIMITS.roundStakeholders);
  const round = roundAt(service, 'full');
  await round.open({ stakeholders: roster, signoff: { type: 'percentage', percentage: 100 } });
  const login = (index: number) => roster[index % roster.length]!;
  const limit = pLimit(8);
  // Straight to the workflow: the API would answer each event with the whole round.
  const send = (count: number, make: (index: number) => [string, Act]) =>
    limit.map(range(count), async (index) => {
      const [author, act] = make(index);
      const document = { type: 'prd', key: 'full' } as const;
      expect(
        await sendAct(service.temporal, document, { author, act, requestId: randomUUID() }),
      ).toBe(true);
    });
  const early = { author: login(0), type: 'scope', text: 'Sent twice.' };
  const sendEarly = () =>
    service.post('/v1/rounds/prd:full/feedback', early, { 'idempotency-key': 'k' });
  await sendEarly();

  const texts = range(LIMITS.roundItems - 1).map((index) => noise(`item ${index}`, 524));
  await send(texts.length, (index) => [
    login(index),
    { kind: 'feedback', type: 'technical-risk', text: texts[index]! },
  ]);
  const oneMore = await round.attempt('feedback', login(0), { type: 'scope', text: 'x' });
  expect(oneMore).toMatchObject(refusal(LIMITS.roundItems));
  expect((await sendEarly()).status).toBe(200);
  const twoHundredFirst = await round.attempt('stakeholders', 'mara', { add: ['one-more'] });
  expect(twoHundredFirst).toMatchObject(refusal(LIMITS.roundStakeholders));

  await round.act('request-signoff', 'mara');
  await send(200, (index) => [
    login(index),
    { kind: 'vote', decision: 'block', note: noise(`no ${index}`, 4000) },
  ]);
  await send(600, (index) => [
    'mara',
    {
      kind: 'resolve',
      item: `F${index + 1}`,
      status: 'declined',
      reason: noise(`why ${index}`, 4000),
    },
  ]);
  await send(200, (index) => [login(index), { kind: 'vote', decision: 'approve' }]);

  const closed = await round.until({ outcome: 'approved', verdict: { approvals: 200 } });
  expect(
    closed.items
      .slice(1)
      .map(({ text }) => text)
      .sort(),
  ).toEqual(texts.sort());
  expect(closed.items.filter(({ status }) => status === 'declined')).toHaveLength(600);
  expect(await runCli(['verify', service.folder.path(closed.record!)])).toMatchObject({
    exitCode: 0,
  });
  const [row] = (await service.get('/v1/rounds?stage=closed')).body.items;
  expect(row).toMatchObject({ item_count: 2000, open_items: 1400 });

  const runs = [];
  for await (const run of service.temporal.workflow.list({
    query: "WorkflowId = 'round:prd:full'",
  }))
    runs.push(run);
  expect(runs.length).toBeGreaterThan(5);
  expect(Math.max(...runs.map(({ historyLength }) => historyLength))).toBeLessThan(5000);
  // Its first page only, since the whole history may pass a client's limit for one message.
  const { history } = await service.temporal.workflowService.getWorkflowExecutionHistory({
    namespace: service.context.temporalSettings.namespace,
    execution: { workflowId: 'round:prd:full' },
    maximumPageSize: 1,
  });
  const { events } = history!;
  const carried = events![0]!.workflowExecutionStartedEventAttributes!.input!.payloads![0]!.data!;
  expect(carried.length).toBeGreaterThan(LIMITS.roundItemBytes);
  expect(carried.length).toBeLessThan(0.8 * PAYLOAD_LIMIT);
}, 600_000);

it('refuses a text over 64 kB, and item text over 1 MB', async () => {
  const round = roundAt(service, 'wordy');
  await round.open();
  // JSON takes six bytes for each of these.
  const text = '\u0001'.repeat(LIMITS.commentBytes);
  const tooLong = await round.attempt('feedback', 'ann', { type: 'scope', text: `${text}x` });
  expect(tooLong).toMatchObject(refusal(LIMITS.commentBytes));
  await Promise.all(range(16).map(() => round.act('feedback', 'ann', { type: 'scope', text })));
  const tooMuch = await round.attempt('feedback', 'bo', { type: 'scope', text: 'x' });
  expect(tooMuch).toMatchObject(refusal(LIMITS.roundItemBytes));
  expect((await round.read()).stakeholders[1]?.responded).toBe(false);
  await round.act('cancel', 'mara');
  const { items } = await round.until({ stage: 'closed' });
  expect(items.map((item) => item.text === text)).toEqual(Array(16).fill(true));
});

it('refuses 201 stakeholders, and takes a burst of responses from 200', async () => {
  const refused = await service.post('/v1/rounds', {
    document_key: 'crowd',
    stakeholders: people(201),
  });
  expect(refused).toMatchObject(refusal(LIMITS.roundStakeholders));
  const round = roundAt(service, 'crowd');
  await round.open({ stakeholders: people(200) });
  await Promise.all(
    people(60).map((author) => round.act('feedback', author, { type: 'scope', text: author })),
  );
  expect((await round.read()).items).toHaveLength(60);
});

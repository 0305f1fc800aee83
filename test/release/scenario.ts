import { cpSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { packagePath } from '../../config/package.js';
import { pathOf, prd } from '../fixtures/round/documents.js';
import type { TestGithub } from '../support/github-emulator.js';
import type { TestService } from '../support/service.js';

export const BLOCK_FORM = 'docs/discussions/kite-deposits.discussion.md';
export const LINE_FORM = 'docs/discussions/hours.discussion.md';

export const STORED_FILES = ['docs', 'product-docs', '.prodo', 'brief.md'];
export const STORED_ANSWERS = [
  ...[BLOCK_FORM, LINE_FORM].map((path) => `/v1/discussions/${encodeURIComponent(path)}`),
  ...['approved:1', 'replaced:1', 'replaced:2'].map((round) => `/v1/rounds/prd:${round}`),
];

/** The model is only asked for a proposal, and for workflow docs, which it then fails to write. */
export const modelAnswer = () => ({
  json: {
    new_text: 'The deposit is 20 euros.',
    rationale: 'Lower.',
    items: Array.from({ length: 20 }, (_, index) => `F${index + 1}`),
  },
});

function clientOf(service: TestService) {
  const succeeded = ({ status, body }) => {
    if (status >= 300) throw new Error(JSON.stringify(body));
    return body;
  };
  return {
    post: async (path, body = {}, headers = {}) =>
      succeeded(await service.run(path, body, headers)),
    put: async (path, body) => succeeded(await service.put(path, body)),
    async until(path, holds) {
      for (let tries = 0; tries < 200; tries++) {
        const { body } = await service.get(path);
        if (holds(body)) return body;
        await sleep(200);
      }
      throw new Error(`Not ${holds}: ${JSON.stringify((await service.get(path)).body)}`);
    },
  };
}

async function discuss(service: TestService) {
  const { post } = clientOf(service);
  const block = `/v1/discussions/${encodeURIComponent(BLOCK_FORM)}`;
  await post(`${block}/turns`, {}, { 'idempotency-key': 'first-turn' });
  await post(`${block}/turns`, { participants: ['crashing'] });
  const stalled = await service.post(`${block}/turns`, { participants: ['stalling'] });
  await sleep(1000);
  await post(`/v1/runs/${stalled.body.id}/cancel`);
  await post(`${block}/comments`, { author: 'ann', text: 'DECISION: Cards only. TODO: @bo ask.' });
  await post(`${block}/deliberations`);
  await post(`${block}/comments`, { author: 'ann', text: 'Not yet.\n\n```\nopen', vote: 'REJECT' });

  const created = { path: 'docs/discussions/lessons.discussion.md', title: 'Lessons' };
  await post('/v1/discussions', { ...created, body: 'Teach flying.', participants: ['ann'] });

  service.folder.write(LINE_FORM, '- Bo: Q: Do we open on Sundays?\r\n');
  const line = `/v1/discussions/${encodeURIComponent(LINE_FORM)}`;
  const edit = { author: 'ann', body: 'We open at nine.', title: 'Opening hours' };
  const { status } = await service.put(`${line}/proposal`, edit);
  if (status !== 200) throw new Error(`The edit was answered with ${status}.`);
  await post(`${line}/phase`, { author: 'ann', phase: 'consensus_vote' });
  await post(`${line}/comments`, { author: 'ann', text: 'ANSWER: Q1 Yes.', vote: 'READY' });
}

/** One round goes through every stage to approval. Others end early, or are left open. */
async function review(service: TestService, github: TestGithub) {
  const { post, put, until } = clientOf(service);
  const open = (key, request = {}) => {
    if (!request.on_existing) service.folder.write(request.path ?? pathOf(key), prd());
    return post('/v1/rounds', { document_key: key, ...request });
  };
  const act = (key, action, author, body = {}) =>
    post(`/v1/rounds/prd:${key}/${action}`, { author, ...body });
  const url = '/v1/rounds/prd:approved';

  const timing = { deadline: 'PT12S', reminders: ['PT6S'] };
  const { issue } = await open('approved', { ...timing, agents: ['security'] });
  await github.as('bo').comment(issue.number, '/feedback concern section:"Deposits" Too high.');
  await until(url, ({ stage, proposals }) => stage === 'synthesis' && proposals.length > 0);
  await act('approved', 'proposals/1/accept', 'mara');
  await act('approved', 'request-signoff', 'mara', { reason: 'The deposit is lower now.' });
  await act('approved', 'votes', 'cy', { decision: 'block', note: 'Name the currency.' });
  await act('approved', 'votes', 'ann', { decision: 'approve' });
  await act('approved', 'votes', 'cy', {
    decision: 'approve-note',
    note: 'ACTION: @bo tell the till.',
  });
  await until(url, ({ outcome }) => outcome === 'approved');
  await act('approved', 'actions/A1/done', 'bo', { note: 'Told.' });

  await open('replaced');
  await open('replaced', { on_existing: 'reuse', if_undecided: true });
  await open('replaced', { on_existing: 'replace' });
  await act('replaced', 'cancel', 'mara');

  await open('postponed');
  await act('postponed', 'postpone', 'mara', { until: 'PT2S', reason: 'After the season.' });
  await open('in-final-period', { final_comment_period: 'P3D' });
  await act('in-final-period', 'delegate', 'ann', { delegate: 'cy' });
  await act('in-final-period', 'request-signoff', 'mara');
  for (const login of ['bo', 'cy'])
    await act('in-final-period', 'votes', login, { decision: 'approve' });

  await open('in-feedback', { path: 'specs/elsewhere.md' });
  await act('in-feedback', 'extend', 'mara', { days: 2 });
  const { path, text, revision } = await post('/v1/documents', { kind: 'adr', title: 'Tills' });
  await put(`/v1/documents/${encodeURIComponent(path)}`, {
    text: `${text}\nOne till.\n`,
    revision,
  });
  await open('in-signoff');
  const read = await until('/v1/rounds/prd:in-signoff/document', () => true);
  const edit = { text: `${read.text}\nCards only.\n`, content_hash: read.content_hash };
  await put('/v1/rounds/prd:in-signoff/document', { author: 'mara', ...edit });
  const suggestion = { type: 'suggestion', quote: 'Cards only', replacement: 'Cash too' };
  await act('in-signoff', 'feedback', 'bo', suggestion);
  await act('in-signoff', 'items/F1/replies', 'mara', { text: 'Next season.' });
  await act('in-signoff', 'request-signoff', 'mara');
  await act('in-signoff', 'votes', 'ann', { decision: 'approve' });
}

async function draw(service: TestService) {
  const { post } = clientOf(service);
  service.folder.write(
    'src/shop.js',
    "import { charge } from './till.js';\nfunction rent() { charge(); }",
  );
  service.folder.write('src/till.js', 'export function charge() {}');
  await post('/v1/flows', {
    feat_id: 'FEAT_rent',
    feat_title: 'Rent a kite',
    project_root: '.',
    src_root: 'src',
    files: ['shop.js', 'till.js'],
    entry_point: { file: 'shop.js', symbol: 'rent' },
  });
  await post('/v1/workflow-docs', { method: 'rules' });
}

/** Uses every workflow type, and writes every stored format. */
export async function playScenario(service: TestService, github: TestGithub) {
  for (const part of ['docs/discussions', 'product-docs', '.prodo', 'brief.md']) {
    cpSync(packagePath(`examples/workspace/${part}`), service.folder.path(part), {
      recursive: true,
    });
  }
  await github.sendWebhooksTo(service.url);
  await discuss(service);
  await draw(service);
  await review(service, github);
  for await (const { scheduleId } of service.temporal.schedule.list()) {
    await service.temporal.schedule.getHandle(scheduleId).trigger();
  }
  await sleep(8000);
}

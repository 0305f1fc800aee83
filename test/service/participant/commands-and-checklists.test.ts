import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { FAMILY, familyOf, isRunning } from '../../fixtures/participant/processes.js';
import { discussionText } from '../../fixtures/participant/support.js';
import { startService, type TestService } from '../../support/service.js';

const PLAN = discussionText('Visitors rent a kite by the hour.');
const family = (pidFile, timeout) => ({
  kind: 'command',
  command: [process.execPath, FAMILY, pidFile],
  timeout,
});

let service: TestService;

beforeAll(async () => {
  service = await startService({
    files: {
      'slow.discussion.md': PLAN,
      'cancelled.discussion.md': PLAN,
      'export.discussion.md': discussionText(
        `See [the limits](limits.md).\n\n${readFileSync('test/fixtures/participant/invoice-export.md', 'utf8')}`,
      ),
    },
    config: {
      participants: { slow: family('slow.pids', 'PT8S'), stuck: family('stuck.pids', 'PT1H') },
    },
  });
});

afterAll(() => service?.stop());

describe('a command’s process group', () => {
  it('ends on time-out, even if it ignores SIGTERM, and the other replies land', async () => {
    const { body } = await service.run('/v1/discussions/slow.discussion.md/turns', {
      participants: ['slow', 'pragmatist'],
    });
    expect(body.result.responses).toMatchObject([
      { status: 'failed', error_code: 'command_timeout' },
      { status: 'replied' },
    ]);
    const pids = await familyOf(service.folder.path('slow.pids'));
    await expect.poll(() => pids.filter(isRunning)).toEqual([]);
  });

  it('ends when the run is cancelled', async () => {
    const { body: run } = await service.post('/v1/discussions/cancelled.discussion.md/turns', {
      participants: ['stuck'],
    });
    const pids = await familyOf(service.folder.path('stuck.pids'));
    expect(pids.filter(isRunning)).toHaveLength(2);

    await service.post(`/v1/runs/${run.id}/cancel`);
    await expect.poll(() => pids.filter(isRunning)).toEqual([]);
    await expect
      .poll(async () => (await service.get(`/v1/runs/${run.id}`)).body.status)
      .toBe('cancelled');
    expect(service.folder.read('cancelled.discussion.md')).toBe(PLAN);
  });
});

describe('the built-in checklists', () => {
  it('ask once, follow the answers, and vote again when the phase votes', async () => {
    const url = '/v1/discussions/export.discussion.md';
    const turn = async () => {
      const { responses } = (await service.run(`${url}/turns`, {})).body.result;
      return responses.map(({ vote, status }) => vote ?? status);
    };
    expect(await turn()).toEqual(['CHANGES', 'READY', 'READY']);
    expect(await turn()).toEqual(['no_response', 'no_response', 'no_response']);

    service.folder.write('limits.md', '# Limits\n');
    expect(await turn()).toEqual(['READY', 'no_response', 'no_response']);

    await service.post(`${url}/phase`, { author: 'ann', phase: 'consensus_vote' });
    expect(await turn()).toEqual(['READY', 'READY', 'READY']);
    const { questions, warnings } = (await service.get(url)).body;
    expect(questions.filter(({ status }) => status === 'ANSWERED')).toMatchObject([{ id: 'Q1' }]);
    expect(new Set(questions.map(({ question }) => question)).size).toBe(questions.length);
    expect(warnings).toEqual([]);
  });
});

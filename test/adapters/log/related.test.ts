import { expect, it } from 'vitest';
import { adrText } from '../../fixtures/decision/files.js';
import { logOf } from '../../fixtures/decision/log.js';
import { discussionText } from '../../fixtures/inbox/work.js';

const BILLING = 'docs/adr/0001-billing.md';
const FILES = {
  [BILLING]: adrText(
    'Use MySQL for billing',
    'We need a database for invoices. Billing needs transactions.',
  ),
  'docs/adr/0002-logs.md': adrText(
    'Use JSON for logs',
    'We need to search the logs of every service.',
  ),
  'docs/adr/0003-cache.md': adrText('缓存使用内存', '我们的缓存放在内存里，重启后清空。'),
  'docs/adr/0004-open.md': adrText(
    'Billing in one database',
    'Invoices and transactions.',
    'Proposed',
  ),
};
const proposal = (title: string, body: string, path = 'docs/adr/0009-new.md') => ({
  path,
  title,
  text: adrText(title, body, 'Proposed'),
});
const POSTGRES = proposal(
  'Move billing to PostgreSQL',
  'The billing database holds our invoices, and MySQL is slow.',
);

it('names decided documents on the same subject, and no others', async () => {
  const { log } = logOf(FILES);
  await log.build();
  expect(await log.related(POSTGRES)).toMatchObject([{ path: BILLING, state: 'approved' }]);
  expect(await log.related(proposal('缓存使用磁盘', '缓存放在磁盘上，重启后保留。'))).toMatchObject(
    [{ path: 'docs/adr/0003-cache.md' }],
  );
  expect(await log.related(proposal('Use React for the site', 'We need a framework.'))).toEqual([]);
  expect(await log.related({ ...POSTGRES, path: BILLING })).toEqual([]);
});

it('names them while a file that the inbox did not need is still to be read', async () => {
  const { log, folder } = logOf(FILES);
  await log.build();
  folder.write(POSTGRES.path, POSTGRES.text);
  folder.write('a.discussion.md', discussionText([]));
  await log.discussions();
  expect(await log.related(POSTGRES)).toHaveLength(1);
});

it('names none during a build, and at most three after it', async () => {
  const talks = Array.from({ length: 50 }, (_, n) => [`${n}.discussion.md`, discussionText([])]);
  const copies = [5, 6, 7].map((n) => [`docs/adr/000${n}-billing.md`, FILES[BILLING]]);
  const { log } = logOf({ ...FILES, ...Object.fromEntries([...talks, ...copies]) });
  await log.discussions();
  expect(await log.related(POSTGRES)).toEqual([]);
  await log.build();
  expect(await log.related(POSTGRES)).toHaveLength(3);
});

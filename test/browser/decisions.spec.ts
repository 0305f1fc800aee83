import { readFileSync } from 'node:fs';
import { packagePath } from '../../config/package.js';
import { adrText } from '../fixtures/decision/files.js';
import {
  button,
  card,
  completeDialog,
  expect,
  expectAccessible,
  exportedCsv,
  fill,
  test,
} from './support/fixtures.js';

const [OLD, NEW, PROPOSED] = ['0001-nylon', '0002-dyneema', '0003-dyneema-reels'].map(
  (name) => `docs/adr/${name}.md`,
) as [string, string, string];

test.beforeAll(({ plenum: { folder } }) => {
  folder.write(
    OLD,
    adrText('Nylon tethers', 'Nylon is cheap.', 'Superseded by [2](0002-dyneema.md)'),
  );
  folder.write(NEW, adrText('Dyneema tethers', 'Dyneema tethers last longer.'));
  folder.write(
    PROPOSED,
    adrText('Reels for Dyneema tethers', 'Dyneema tethers need reels.', 'Proposed'),
  );
  for (let n = 10; n < 40; n++)
    folder.write(`docs/rfcs/00${n}-buoy.md`, adrText(`Buoy ${n}`, 'It floats.'));
});

test('a search is kept in the address, is paged, and is exported whole', async ({ visit }) => {
  const page = await visit('ann', '/');
  await page.getByRole('link', { name: 'Decisions' }).click();
  await fill(page, { Words: 'tethers' });
  await page.keyboard.press('Enter');
  const results = card(page, 'Best match first');
  const rows = results.getByRole('listitem');
  await expect(rows).toHaveCount(3);
  await fill(page, { Kind: 'ADR', State: 'Approved' });
  await expect(page).toHaveURL('/decisions?q=tethers&kind=adr&state=approved');
  await page.reload();
  await expect(rows).toHaveText([/^Dyneema tethers.*Approved1 Mar 2024$/]);
  await page.goBack();
  await expect(page.getByLabel('State', { exact: true })).toHaveValue('');
  await expect(rows).toHaveCount(3);

  await fill(page, { Person: 'nobody' });
  await button(page, 'Search').click();
  await expect(results).toContainText('Nothing matches');
  await page.getByRole('link', { name: 'Clear the search' }).click();
  await expect(page.getByLabel('Words')).toHaveValue('');

  await page.goto('/decisions?q=buoy');
  await expect(results).toContainText('25 results so far');
  expect((await exportedCsv(page)).trimEnd().split('\r\n')).toHaveLength(31);
  await button(page, 'Show more').click();
  await expect(rows).toHaveCount(30);
  await expect(button(page, 'Show more')).toBeHidden();
});

test('the log shows its progress, and why it refuses a request', async ({ visit, watch }) => {
  watch.allow(/status of 40[04]/);
  const page = await visit('ann', '/decisions?kind=memo');
  await expect(page.getByRole('alert')).toContainText('There is no kind "memo"');
  await expect(page.getByLabel('Kind')).toHaveValue('memo');
  await page.goto('/decisions/docs/adr/absent.md');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('There is no such decision');

  const json = {
    items: [],
    next: null,
    warnings: ['Still indexing.'],
    indexing: { done: 5, total: 9 },
  };
  await page.route('**/v1/decisions?*', (route) => route.fulfill({ json }));
  await page.goto('/decisions?q=nylon');
  await expect(page.getByRole('progressbar')).toHaveAttribute('value', '5');
  await expect(card(page, 'Best match first')).toContainText(
    /Still indexing.*Nothing found so far/,
  );
  await expectAccessible(page);
  await page.unrouteAll();
  await expect(page.getByRole('link', { name: 'Nylon tethers' })).toBeVisible();
  await expect(page.getByRole('progressbar')).toBeHidden();
});

test('a decision links to its successor and its document', async ({ visit }) => {
  const page = await visit('ann', `/decisions/${OLD}`, { timezoneId: 'America/Los_Angeles' });
  await expect(card(page, 'Who signed')).toContainText('It has had no round');
  await card(page, 'Superseded by').getByRole('link', { name: 'Dyneema tethers' }).click();
  await expect(card(page, 'Supersedes').getByRole('link')).toHaveText('Nylon tethers');
  await expect(page.getByRole('main')).toContainText('1 Mar 2024');
  await expect(button(page, 'Open a round')).toBeHidden();
  await page.getByRole('link', { name: 'Read the document' }).click();
  await expect(page.getByRole('main')).toContainText('Dyneema tethers last longer.');
});

test('an ADR goes from the log to a round, and leaves an action', async ({ visit, plenum }) => {
  const act = (action: string, body: object) =>
    plenum.api.post(`/v1/rounds/adr:0003-dyneema-reels/${action}`, body);
  const mara = await visit('mara', `/decisions/${PROPOSED}`);
  await completeDialog(mara, 'Open a round', { Stakeholders: 'ann, bo' });
  await expect(card(mara, 'Related decisions')).toContainText('Dyneema tethers');
  plenum.folder.write(PROPOSED, `${plenum.folder.read(PROPOSED)}\nEach reel has a brake.\n`);
  await mara.getByRole('tab', { name: 'History' }).click();
  await expect(mara.getByRole('main')).toContainText('The document changed');
  await expect(mara.getByRole('main')).not.toContainText(/version 1|PRD|epic/i);

  await act('request-signoff', { author: 'mara' });
  await act('votes', { author: 'bo', decision: 'block', note: 'Reels jam with sand.' });
  await act('votes', { author: 'ann', decision: 'approve' });
  await act('votes', { author: 'bo', decision: 'approve-note', note: 'ACTION: @dee oil them' });
  await expect(card(mara, 'Actions')).toContainText('@dee oil them');
  await expect(button(mara, 'Mark as done: A1')).toBeVisible();
  const ann = await visit('ann', mara.url());
  await expect(card(ann, 'Actions')).toContainText('To do');
  await expect(button(ann, 'Mark as done: A1')).toBeHidden();

  const dee = await visit('dee', '/');
  await card(dee, 'Waiting on you').getByRole('link', { name: 'Reels for Dyneema' }).click();
  await completeDialog(dee, 'Mark as done: A1', { Note: 'All twelve.' });
  await expect(card(dee, 'Actions')).toContainText(/Done.*Marked by dee.*All twelve\./);
  await dee.getByRole('link', { name: 'Home' }).click();
  await expect(dee.getByText('Nothing waits on you')).toBeVisible();

  await mara.getByRole('link', { name: 'In the decision log' }).click();
  await expect(card(mara, 'Who signed').getByRole('listitem')).toHaveText([/ann/, /bo.*oil them/]);
  await expect(card(mara, 'Who objected, and why')).toContainText(/bo.*Reels jam.*Lifted/s);
  await expect(card(mara, 'Rounds')).toContainText(/Round 1.*Approved/);
});

test("the form suggests a kind's documents, and a path alone opens a round", async ({
  visit,
  plenum,
}) => {
  const path = 'docs/adr/0004-flags.md';
  plenum.folder.write(path, adrText('Warning flags', 'Red means stop.', 'Proposed'));
  const page = await visit('mara', '/rounds');
  await button(page, 'Open a round').click();
  const dialog = page.getByRole('dialog');
  const suggested = (start: string) => dialog.locator(`datalist option[value^="${start}"]`);
  await fill(dialog, { Kind: 'ADR' });
  await expect(suggested('docs/adr/')).toHaveCount(4);
  await expect(suggested('docs/prd/')).toHaveCount(0);
  await fill(dialog, { Kind: 'Any kind', Document: path, Stakeholders: 'eli' });
  await button(dialog, 'Open round').click();
  await expect(page).toHaveURL('/rounds/adr:0004-flags:1');
  await page.getByRole('link', { name: 'Rounds' }).first().click();
  await expect(page.getByRole('listitem').filter({ hasText: 'Warning flags' })).toContainText(
    /ADRmara/,
  );
});

test("a KEP's round shows both files that an approval covers", async ({ visit, plenum }) => {
  const folder = 'keps/harbour/0042-night-berths';
  for (const path of [`${folder}/README.md`, `${folder}/kep.yaml`])
    plenum.folder.write(path, readFileSync(packagePath(`test/fixtures/proposals/${path}`), 'utf8'));
  const page = await visit('mara', '/rounds');
  await completeDialog(page, 'Open a round', { Kind: 'KEP', Document: '0042-night-berths' });
  await expect(page.getByRole('main')).toContainText('KEP 0042-night-berths, round 1');
  await expect(card(page, `${folder}/README.md`).getByRole('heading').nth(1)).toBeVisible();
  await expect(card(page, `${folder}/kep.yaml`)).toContainText('approvers:');
  await expectAccessible(page);
});

import { button, card, expect, expectAccessible, test } from './support/fixtures.js';
import { seedShowcase } from './support/showcase.js';
import { tabTo } from './support/sign-in.js';

const SCREENS = {
  'a desktop in light mode': { viewport: { width: 1280, height: 800 }, colorScheme: 'light' },
  'a phone in dark mode': { viewport: { width: 360, height: 740 }, colorScheme: 'dark' },
} as const;

let showcase: Awaited<ReturnType<typeof seedShowcase>>;

test.beforeAll(async ({ plenum, models }) => {
  showcase = await seedShowcase(plenum, models);
  plenum.folder.write('docs/sample.mmd', 'flowchart LR\n  Reserve --> Pay --> Fly --> Return');
});

for (const [screen, options] of Object.entries(SCREENS)) {
  test(`axe finds nothing, and nothing overflows, on ${screen}`, async ({ visit }) => {
    test.slow();
    const { discussion, feedback, synthesis, signoff, closed } = showcase;
    const tours = {
      ann: [
        ['/', 'New discussion'],
        ['/discussions'],
        [discussion.page, 'Run a turn'],
        [feedback.page, 'Give feedback'],
        [signoff.page, 'Block'],
        [closed.page, 'Mark as done: A1'],
        ['/decisions'],
        [`/decisions/${closed.path}`],
        ['/decisions/docs/prd/kite-rentals.md'],
        ['/diagrams?tab=flows'],
        ['/files/docs/sample.mmd'],
      ],
      mara: [
        ['/rounds', 'Open a round'],
        [`${synthesis.page}?tab=feedback`, 'Resolve F1'],
        [`${synthesis.page}?tab=proposals`],
        [`${signoff.page}?tab=history`],
      ],
    };
    for (const [name, stops] of Object.entries(tours)) {
      const page = await visit(name, '/', options);
      for (const [address, opener] of stops) {
        await page.goto(address!);
        await expect(page).toHaveTitle(/ · Plenum$/);
        await expectAccessible(page);
        if (!opener) continue;
        await button(page, opener).click();
        await expectAccessible(page);
      }
    }
  });
}

test('dark mode follows the system', async ({ visit }) => {
  const page = await visit('ann', '/', { colorScheme: 'dark' });
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(16, 17, 22)');
  await page.emulateMedia({ colorScheme: 'light' });
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(246, 246, 248)');
});

test('feedback and a vote can be given by keyboard alone', async ({ visit, plenum }) => {
  const round = await plenum.round('keyboard', { stakeholders: ['kim'] });
  const discussion = await plenum.discussion('keyboard');
  const page = await visit('kim', '/');
  const { keyboard } = page;

  await tabTo(card(page, 'Waiting on you').getByRole('link'));
  await keyboard.press('Enter');
  await expect(page.getByRole('main')).toBeFocused();
  await tabTo(button(page, 'Give feedback'));
  await keyboard.press('Enter');
  await keyboard.type('Typed without a mouse.');
  await keyboard.press('Escape');
  await expect(button(page, 'Give feedback')).toBeFocused();
  await keyboard.press('Enter');
  await keyboard.press('Control+Enter');
  await expect(page.getByText('Your feedback is recorded.')).toBeVisible();
  await tabTo(page.getByRole('tab', { name: 'Document' }));
  await keyboard.press('ArrowRight');
  await expect(page.getByRole('tabpanel')).toContainText('Typed without a mouse.');
  expect((await round.read()).items).toHaveLength(1);

  await page.goto(discussion.page);
  await tabTo(page.getByRole('radio', { name: 'No vote' }));
  await keyboard.press('ArrowRight');
  await keyboard.press('Tab');
  await keyboard.press('Enter');
  await expect(card(page, 'Votes')).toContainText(/kim\s*Ready/);
});

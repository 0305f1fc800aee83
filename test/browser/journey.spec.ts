import type { Page } from '@playwright/test';
import { button, card, expect, expectAccessible, test } from './support/fixtures.js';
import { finger, keyboard, mouse } from './support/hands.js';
import {
  type PlenumWithGitea,
  signInThroughGitea,
  startPlenumWithGitea,
} from './support/sign-in.js';

const WAYS = [
  { way: 'with a mouse', hands: mouse, screen: { viewport: { width: 1280, height: 800 } } },
  {
    way: 'on a phone',
    hands: finger,
    screen: {
      viewport: { width: 375, height: 700 },
      isMobile: true,
      hasTouch: true,
      colorScheme: 'dark',
    },
  },
  { way: 'by keyboard alone', hands: keyboard, screen: { viewport: { width: 1280, height: 800 } } },
] as const;

const SENTENCE = 'A worker retries every five minutes.';

let service: PlenumWithGitea;

test.beforeAll(async () => {
  const signoff = { type: 'count', minimum_approvals: 2 };
  service = await startPlenumWithGitea({
    users: ['mara', 'ann', 'bo'],
    config: { kinds: { adr: { paths: ['docs/adr/*.md'], signoff, stakeholders: ['ann', 'bo'] } } },
  });
});

test.afterAll(() => service.stop());

for (const { way, hands, screen } of WAYS) {
  test(`an ADR goes from a blank draft to the decision log ${way}`, async ({ browser, watch }) => {
    watch.allow(/status of 401/);
    const title = `Queue orders ${way}`;
    const textOf = (heading: string, decision: string) =>
      `${heading}\n\n## Status\n\nProposed\n\n## Context\n\nOrders are lost when the mail server is down.\n\n## Decision\n\nWe keep each order until it is sent. ${decision} The owner gets a report.\n`;

    async function signIn(login: string, address: string) {
      const page = await (await browser.newContext({ baseURL: service.url, ...screen })).newPage();
      watch.page(page, service.url);
      await page.goto(address);
      await signInThroughGitea(page, login, service, watch);
      return page;
    }

    async function send(page: Page, submit: string, fields: Record<string, string> = {}) {
      const dialog = page.getByRole('dialog');
      for (const [label, text] of Object.entries(fields))
        await hands.type(dialog.getByLabel(label, { exact: true }), text);
      await hands.press(button(dialog, submit));
      await expect(dialog).toBeHidden();
    }

    async function approve(page: Page) {
      await hands.press(button(page, 'Approve'));
      await send(page, 'Approve');
    }

    const mara = await signIn('mara', '/');
    const editor = mara.getByRole('textbox', { name: 'Text' });
    let heading = '';

    await test.step('the author drafts it, and opens a round', async () => {
      await hands.press(button(mara, 'New document'));
      await hands.choose(mara.getByLabel('Kind'), 'ADR');
      await send(mara, 'Start writing', { Title: title });
      await expect(editor).toContainText(title);
      heading = (await editor.locator('.cm-line').first().textContent())!;
      await hands.type(editor, textOf(heading, SENTENCE));
      await expect(mara.getByRole('tabpanel').getByRole('paragraph').last()).toContainText(
        SENTENCE,
      );
      if (hands !== keyboard) await expectAccessible(mara);
      await hands.press(button(mara, 'Save the draft'));
      await hands.press(button(mara, 'Open a round'));
      await send(mara, 'Open round');
      await expect(card(mara, 'Stakeholders')).toContainText(/ann.*bo/s);
    });

    const ann = await signIn('ann', mara.url());
    const note = (page: Page) => page.getByRole('list', { name: 'Feedback on this passage' });

    await test.step('a reviewer comments on a passage, and the author replies', async () => {
      await hands.pointAt(ann, 'Decision', SENTENCE);
      await send(ann, 'Send', { 'Your feedback': 'Is that soon enough?' });
      await expect(note(mara)).toContainText('Is that soon enough?');
      await hands.press(button(mara, 'Reply to F1'));
      await send(mara, 'Send', { 'Your reply': 'I will ask the shop.' });
      await expect(note(ann)).toContainText(/soon enough.*mara.*ask the shop/s);
    });

    await test.step('an edit after an approval shows its signer what has changed', async () => {
      await hands.press(button(mara, 'Request sign-off'));
      await send(mara, 'Request sign-off');
      await approve(ann);
      await hands.press(mara.getByRole('link', { name: 'Edit', exact: true }));
      await expect(mara.getByRole('main')).toContainText('ann must approve again');
      await hands.type(editor, textOf(heading, SENTENCE.replace('five', 'two')));
      await hands.press(button(mara, 'Save'));

      const changes = card(ann, 'Changed since the approval');
      await expect(changes.getByRole('deletion')).toHaveText(['five']);
      await expect(changes.getByRole('insertion')).toHaveText(['two']);
      await expect(note(ann)).toContainText(`This passage has changed. It read:${SENTENCE}`);
      if (hands !== keyboard) await expectAccessible(ann);
      await hands.openTab(ann, 'Changes');
      await expect(card(ann, 'What changed').getByRole('insertion')).toHaveText(['two']);
    });

    await test.step('it is signed off, and stands in the log', async () => {
      await hands.press(button(ann, 'Read the new text'));
      await approve(ann);
      await approve(await signIn('bo', ann.url()));
      await expect(card(mara, 'Approved')).toBeVisible();
      await hands.press(mara.getByRole('link', { name: 'Decisions', exact: true }));
      await hands.press(mara.getByRole('link', { name: title }));
      await expect(mara.getByRole('main')).toContainText('Approved');
      await expect(card(mara, 'Who signed').getByRole('listitem')).toHaveText([/ann/, /bo/]);
    });

    const path = decodeURIComponent(mara.url().split('/decisions/')[1]!);
    expect(service.folder.read(path)).toMatch(/## Status\n\nAccepted\n.*every two minutes/s);
    for (const context of browser.contexts()) await context.close();
  });
}

import { expect, type Locator, type Page } from '@playwright/test';
import { tabTo } from './sign-in.js';

/** One way to work a page. */
export interface Hands {
  press(target: Locator): Promise<void>;
  type(field: Locator, text: string): Promise<void>;
  choose(list: Locator, option: string): Promise<void>;
  openTab(page: Page, name: string): Promise<void>;
  /** Opens the form for feedback on a sentence of the document. */
  pointAt(page: Page, section: string, sentence: string): Promise<void>;
}

/** Where some words of the document begin and end on the screen, once they are in view. */
function edgesOf(page: Page, words: string, nth: number) {
  return page
    .locator('.review .prose')
    .first()
    .evaluate(
      (root, { words, nth }) => {
        const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
        const nodes: Text[] = [];
        while (walker.nextNode()) nodes.push(walker.currentNode as Text);
        const node = nodes.filter(
          ({ data, parentElement }) => data.includes(words) && !parentElement!.closest('.notes'),
        )[nth]!;
        node.parentElement!.scrollIntoView({ block: 'center' });
        const range = new Range();
        range.setStart(node, node.data.indexOf(words));
        range.setEnd(node, range.startOffset + words.length);
        // A long press, which selects on a phone, cannot be played.
        if (matchMedia('(pointer: coarse)').matches) getSelection()!.addRange(range);
        const lines = [...range.getClientRects()];
        const [first, last] = [lines[0]!, lines.at(-1)!];
        return [
          [first.left + 1, first.top + first.height / 2],
          [last.right - 1, last.top + last.height / 2],
        ] as const;
      },
      { words, nth },
    );
}

export async function dragOver(page: Page, words: string, nth = 0) {
  await expect(page.locator('.review')).toContainText(words);
  const [from, to] = await edgesOf(page, words, nth);
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to);
  await page.mouse.up();
}

const commentButton = (page: Page) => page.getByRole('button', { name: 'Comment', exact: true });

export const mouse: Hands = {
  press: (target) => target.click(),
  type: (field, text) => field.fill(text),
  choose: async (list, label) => void (await list.selectOption({ label })),
  openTab: (page, name) => page.getByRole('tab', { name }).click(),
  async pointAt(page, _section, sentence) {
    await dragOver(page, sentence);
    await commentButton(page).click();
  },
};

export const finger: Hands = {
  ...mouse,
  press: (target) => target.tap(),
  openTab: (page, name) => page.getByRole('tab', { name }).tap(),
  async pointAt(page, _section, sentence) {
    await expect(page.locator('.review')).toContainText(sentence);
    await page.evaluate(() => getSelection()!.removeAllRanges());
    await edgesOf(page, sentence, 0);
    await commentButton(page).tap();
  },
};

async function pressUntil(page: Page, key: string, isThere: () => Promise<boolean>) {
  for (let presses = 0; presses < 20 && !(await isThere()); presses += 1)
    await page.keyboard.press(key);
  expect(await isThere(), `${key} gets there`).toBe(true);
}

export const keyboard: Hands = {
  async press(target) {
    await tabTo(target);
    await target.page().keyboard.press('Enter');
  },
  async type(field, text) {
    await tabTo(field);
    await field.page().keyboard.press('Control+a');
    await field.page().keyboard.insertText(text);
  },
  async choose(list, option) {
    await expect(list).toContainText(option);
    await tabTo(list);
    await list.page().keyboard.press('Home');
    const chosen = list.locator('option:checked');
    await pressUntil(list.page(), 'ArrowDown', async () => (await chosen.textContent()) === option);
  },
  async openTab(page, name) {
    const tab = page.getByRole('tab', { name });
    await expect(tab).toBeVisible();
    await tabTo(page.getByRole('tab', { selected: true }));
    const isOpen = async () => (await tab.getAttribute('aria-selected')) === 'true';
    await pressUntil(page, 'ArrowRight', isOpen);
  },
  async pointAt(page, section, sentence) {
    await keyboard.press(page.getByRole('button', { name: 'Give feedback' }));
    await keyboard.choose(page.getByLabel('Section', { exact: true }), section);
    await keyboard.choose(page.getByLabel('Passage', { exact: true }), sentence);
  },
};

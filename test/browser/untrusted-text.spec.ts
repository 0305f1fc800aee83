import type { Page } from '@playwright/test';
import { button, card, completeDialog, expect, fill, test } from './support/fixtures.js';

const TAGS = '<script>alert(1)</script><img src=x onerror=alert(2)>';

const MARKDOWN = `${TAGS}

Inline <svg onload=alert(3)> and <a href="javascript:alert(4)">a raw link</a>.

[a link](javascript:alert(5)) [an entity](&#106;avascript:alert(6)) <javascript:alert(7)>
[some data](data:text/html,hello) ![a picture](https://pictures.invalid/a.png) [a guide](guide.md)

<details open ontoggle=alert(8)><style>body { display: none }</style></details>

<iframe srcdoc="<script>alert(9)</script>"></iframe><form action=/v1/rounds></form>`;

const DIAGRAM = `flowchart TD
  a["${TAGS} first"] --> b["<a href='javascript:alert(3)'>second</a>"]
  click a "javascript:alert(4)"
  click b call alert(5)`;

// Without the policy, only the dashboard's own handling stands between a text and a script.
const NO_POLICY = { bypassCSP: true };

/** Locators reach into shadow roots, so this covers diagrams too. */
async function expectInert(page: Page) {
  const main = page.getByRole('main');
  await expect(main.getByRole('status', { name: 'Loading' })).toHaveCount(0);
  await expect(main.locator('script, img, image, iframe, .prose style, .prose form')).toHaveCount(
    0,
  );
  const active = await main.locator('*').evaluateAll((elements) =>
    elements
      .flatMap((element) => [...element.attributes])
      .filter(
        ({ name, value }) =>
          /^on/.test(name) || (/href$/.test(name) && /^\s*(javascript:|data:text)/i.test(value)),
      )
      .map(({ name, value }) => `${name}=${value}`),
  );
  expect(active).toEqual([]);
}

test('titles, proposals, comments and model replies stay text', async ({
  visit,
  plenum,
  models,
}) => {
  const discussion = await plenum.discussion('untrusted', { title: TAGS, body: MARKDOWN });
  await discussion.act('comments', { author: 'bo', text: `Q: @eve ${TAGS}\n\n${MARKDOWN}` });
  models.respond(() => ({ json: { comment: `From the model: ${MARKDOWN}` } }));

  const page = await visit('eve', discussion.page, NO_POLICY);
  await completeDialog(page, 'Run a turn', { Architect: true });
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(TAGS);
  await expect(card(page, 'Proposal')).toContainText(TAGS);
  await expect(card(page, 'Thread')).toContainText(`From the model: ${TAGS}`);
  await expect(card(page, 'Proposal').getByRole('link')).toHaveText([
    'Edit',
    '[Outside image: a picture]',
    'a guide',
  ]);
  await expectInert(page);

  await page.getByRole('link', { name: 'Home' }).click();
  await expect(card(page, 'Waiting on you').getByRole('link', { name: TAGS })).toBeVisible();
  await expectInert(page);
});

test("a round's document, items, notes and proposals stay text", async ({
  visit,
  plenum,
  models,
}) => {
  models.respond(() => ({ json: { new_text: TAGS, rationale: TAGS, items: ['F1'] } }));
  const round = await plenum.round('untrusted', { title: `\`${TAGS}\`\n\n${MARKDOWN}` });
  await round.act('feedback', { author: 'bo', type: 'scope', section: 'Deposits', text: MARKDOWN });
  await round.act('feedback', { author: 'bo', type: 'scope', section: TAGS, text: 'Fine.' });
  await round.act('close-feedback', { author: 'mara' });
  await expect.poll(async () => (await round.read()).proposals.length).toBeGreaterThan(0);
  await round.act('request-signoff', { author: 'mara', reason: TAGS });
  await round.act('votes', { author: 'bo', decision: 'block', note: TAGS });

  const page = await visit('mara', round.page, NO_POLICY);
  for (const name of ['Document', 'Feedback', 'Proposals', 'History']) {
    await page.getByRole('tab', { name }).click();
    await expect(page.getByRole('tabpanel')).toContainText('onerror=alert(2)');
    await expectInert(page);
  }
});

test('the decision log and the actions of a closed round stay text', async ({ visit, plenum }) => {
  const round = await plenum.round('logged', { title: `\`${TAGS}\`` });
  await round.act('request-signoff', { author: 'mara' });
  await round.act('votes', { author: 'bo', decision: 'block', note: `Quokka ${MARKDOWN}` });
  await round.act('votes', { author: 'ann', decision: 'approve' });
  await round.act('votes', { author: 'bo', decision: 'approve-note', note: `ACTION: @cy ${TAGS}` });
  await expect.poll(async () => (await round.read()).stage).toBe('closed');
  await round.act('actions/A1/done', { author: 'cy', note: TAGS });

  const page = await visit('cy', '/decisions?q=quokka', NO_POLICY);
  const results = card(page, 'Best match first');
  await expect(results).toContainText('Quokka <script>');
  await expectInert(page);
  await results.getByRole('link', { name: TAGS }).click();
  await expect(card(page, 'Who signed')).toContainText(TAGS);
  await expect(card(page, 'Who objected, and why')).toContainText(TAGS);
  await expectInert(page);
  await card(page, 'Rounds').getByRole('link', { name: 'Round 1' }).click();
  await expect(card(page, 'Actions')).toContainText(`@cy ${TAGS}`);
  await expect(card(page, 'Actions')).toContainText(`: ${TAGS}`);
  await expectInert(page);
});

test('labels and click actions in a diagram do nothing', async ({ visit, plenum }) => {
  plenum.folder.write('docs/untrusted.mmd', DIAGRAM);
  const page = await visit('ann', '/files/docs/untrusted.mmd', NO_POLICY);
  for (const label of ['first', 'second']) {
    await page.getByRole('img').locator('text', { hasText: label }).click();
  }
  await expect(page.getByRole('img').locator('a')).toHaveCount(0);
  await expectInert(page);
});

test("a generated diagram shows a PRD's tags as its label", async ({ visit, plenum }) => {
  const prd =
    '# Shop\n\n## User Flows\n\n### Rent\n\n1. The visitor types `<script>go()</script>`.\n2. The system answers.\n';
  plenum.folder.write('untrusted/prd.md', prd);
  const page = await visit('ann', '/diagrams', NO_POLICY);
  await page.getByText('More options').click();
  await fill(page, { PRD: 'untrusted/prd.md', 'Use no model': true });
  await button(page, 'Generate').click();
  await expect(page.getByRole('img').locator('svg')).toContainText('<script>go()</script>');
  await expectInert(page);
});

test('the Content-Security-Policy stops a script that got into the page', async ({
  visit,
  watch,
}) => {
  watch.allow(/Content Security Policy/);
  const page = await visit('ann', '/');
  const violated = await page.evaluate(
    () =>
      new Promise((resolve) => {
        addEventListener('securitypolicyviolation', (event) => resolve(event.effectiveDirective));
        const script = document.createElement('script');
        script.textContent = 'alert(1)';
        document.body.append(script);
      }),
  );
  expect(violated).toBe('script-src-elem');
});

import { readFile } from 'node:fs/promises';
import { expect, expectAccessible, test } from './support/fixtures.js';

const PICTURE =
  '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"><script>alert(1)</script></svg>';

const DOCUMENT = `# Kites

See [the end](#größe--weight), [the prices](../prices/#by-the-hour) and a note.[^wind]
Then Vec<T>.

![The shop](img/shop%20front.svg) <img src="/rendered/a/img/shop front.svg" alt="Again" width="20">
![Lost](img/lost.png) ![A badge](https://badges.invalid/ok.png) <img src="//badges.invalid/b.png" alt="Another">

> [!WARNING]
> Storms break spars.
>
> > Said the sailmaker.

<table><tr><th colspan="2">Sizes</th></tr><tr><td class="button">Small</td><td>

**Large**

</td></tr></table>

<details open><summary>How it goes</summary>

1. Like this:
   \`\`\`mermaid
   flowchart LR
     Reserve --> Fly
   \`\`\`

</details>

- [x] Buy string

<ol type="a"><li>A clause</li></ol><p>An open <b title="quote>hides nothing.</p>

${'Filler.\n\n'.repeat(40)}## Größe & weight

[^wind]: Up to force five.
`;

const DIAGRAMS = {
  sequence: `%%{init: {'themeVariables': {'actorTextColor': 'white'}}}%%\nsequenceDiagram\n${Array.from({ length: 14 }, (_, at) => `Party${at}->>Party${at + 1}: asks`).join('\n')}`,
  class: 'classDiagram\nclass Kite {\n+fly()\n}',
  er: "%%{init: {'theme': 'dark'}}%%\nerDiagram\nKITE ||--o{ RENTAL : has",
};

test('a document has its images, links, notes, alerts, tables and diagrams', async ({
  visit,
  plenum,
  watch,
}) => {
  watch.allow(/status of 404|Blocked script execution/);
  plenum.folder.write('rendered/a/kites.md', DOCUMENT);
  plenum.folder.write('rendered/a/img/shop front.svg', PICTURE);
  plenum.folder.write('rendered/prices/README.md', `${'Filler.\n\n'.repeat(60)}## By the hour\n`);
  const page = await visit('ann', '/files/rendered/a/kites.md');
  const main = page.getByRole('main');

  for (const name of ['The shop', 'Again'])
    await expect(main.getByRole('img', { name })).toHaveJSProperty('naturalWidth', 40);
  await expect(main).toContainText(
    '[Image not shown: Lost] [Outside image: A badge] [Outside image: Another]',
  );
  await expect(main).toContainText('Then Vec<T>.');
  await expect(main.locator('.alert.warn')).toHaveText(
    /^\s*WarningStorms break spars.\s*Said the sailmaker.\s*$/,
  );
  await expect(main.getByRole('columnheader')).toHaveAttribute('colspan', '2');
  await expect(main.getByRole('cell').locator('strong')).toHaveText('Large');
  await expect(main.locator('.prose .button')).toHaveCount(0);
  await expect(main.locator('details li svg text', { hasText: 'Reserve' })).toBeVisible();
  await expect(main.getByRole('listitem').nth(1)).toHaveText('☑ Buy string');
  await expect(main.getByText('A clause')).toHaveCSS('list-style-type', 'lower-alpha');
  await expect(main).toContainText('hides nothing.');
  await expectAccessible(page);

  await main.getByRole('link', { name: '[1]' }).click();
  await expect(main.getByText('Up to force five.')).toBeInViewport();
  await main.getByRole('link', { name: 'the end' }).click();
  await expect(main.getByRole('heading', { name: 'Größe & weight' })).toBeInViewport();
  await main.getByRole('link', { name: 'the prices' }).click();
  await expect(main.getByRole('heading', { name: 'By the hour' })).toBeInViewport();

  // The watch fails the test if the picture's script opens its alert.
  await page.goto(`/v1/files/${encodeURIComponent('rendered/a/img/shop front.svg')}`);
});

test('diagrams can be read in dark mode and when large, and their files stand alone', async ({
  visit,
  plenum,
}) => {
  const fences = Object.values(DIAGRAMS).map((source) => `\`\`\`mermaid\n${source}\n\`\`\``);
  plenum.folder.write('rendered/diagrams.md', fences.join('\n\n'));
  const page = await visit('ann', '/files/rendered/diagrams.md', { colorScheme: 'dark' });

  for (const name of ['Party0', 'Kite', 'RENTAL']) {
    const text = page.locator('svg text', { hasText: new RegExp(`^${name}$`) }).first();
    const { pixels, ink, grounds } = await text.evaluate((element: SVGTextElement) => {
      const lightness = (shape: Element) =>
        Math.min(...getComputedStyle(shape).fill.match(/\d+/g)!.slice(0, 3).map(Number));
      const shapes = [...element.ownerSVGElement!.querySelectorAll('rect')];
      return {
        pixels: parseFloat(getComputedStyle(element).fontSize) * element.getScreenCTM()!.a,
        ink: lightness(element),
        grounds: shapes.filter((shape) => getComputedStyle(shape).fill !== 'none').map(lightness),
      };
    });
    expect(pixels, name).toBeGreaterThanOrEqual(12);
    expect(Math.min(...grounds) - ink, name).toBeGreaterThan(150);
  }

  const download = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Download' }).first().click();
  const svg = await readFile(await (await download).path(), 'utf8');
  expect(svg).not.toMatch(/var\(|prefers-color-scheme/);
  expect(svg).toMatch(/^<svg [^>]*width="[\d.]+"[^>]*><rect [^>]*fill="#fff"/);
});

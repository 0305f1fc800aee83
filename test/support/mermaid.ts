import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import type { Page } from '@playwright/test';
import { findMermaidProblem } from '../../adapters/diagram/mermaid.js';
import { findChromium } from './programs.js';

export const MERMAID_VERSIONS = [11, 13] as const;
export type MermaidVersion = (typeof MERMAID_VERSIONS)[number];

interface MermaidGlobal {
  parse(source: string): Promise<unknown>;
  render(id: string, source: string): Promise<{ svg: string }>;
}

const { resolve } = createRequire(import.meta.url);
const BUNDLES = {
  11: resolve('mermaid11/dist/mermaid.min.js'),
  13: resolve('mermaid/dist/mermaid.min.js'),
};

/** Mermaid 11 needs a DOM even to parse. It gets one of its own, so no global is touched. */
async function loadMermaid11(): Promise<MermaidGlobal> {
  const { JSDOM } = createRequire(import.meta.url)('jsdom');
  const { runInContext } = await import('node:vm');
  const dom = new JSDOM('', { runScripts: 'outside-only' });
  dom.window.structuredClone = structuredClone;
  runInContext(await readFile(BUNDLES[11], 'utf8'), dom.getInternalVMContext());
  return dom.window.mermaid;
}

let mermaid11: Promise<MermaidGlobal> | undefined;

/** What Mermaid 11 and 13 hold against a source: empty if both parse it. Needs no browser. */
export async function parseProblems(source: string): Promise<string[]> {
  const problems: string[] = [];
  const mermaid = await (mermaid11 ??= loadMermaid11());
  await mermaid.parse(source).catch((error) => problems.push(`Mermaid 11: ${error.message}`));
  const problem = await findMermaidProblem(source);
  if (problem) problems.push(`Mermaid 13: ${problem}`);
  return problems;
}

export interface MermaidBrowser {
  /**
   * Each label that is drawn, in document order. The lines of a wrapped label are joined by a
   * space, except that Mermaid 11 draws each line of a sequence label as a label of its own.
   */
  drawnTexts(source: string, version: MermaidVersion): Promise<string[]>;
  png(source: string, version: MermaidVersion): Promise<Buffer>;
  close(): Promise<void>;
}

async function draw(page: Page, source: string): Promise<void> {
  await page.evaluate(async (text) => {
    const { mermaid } = globalThis as unknown as { mermaid: MermaidGlobal };
    document.body.innerHTML = '';
    document.body.innerHTML = (await mermaid.render('diagram', text)).svg;
  }, source);
}

function readTexts(page: Page): Promise<string[]> {
  return page.$$eval('svg text, svg foreignObject', (elements) =>
    elements
      .map((element) => {
        const lines = [...element.querySelectorAll(':scope > tspan[x]')];
        const parts = lines.length > 0 ? lines : [element];
        return parts.map((part) => part.textContent).join(' ');
      })
      .map((text) => text.replaceAll('\u2060', '').replace(/\s+/g, ' ').trim())
      .filter((text) => text !== ''),
  );
}

/** Real Chromium with both Mermaid versions loaded. Open one per file, in test/diagrams/ only. */
export async function openMermaidBrowser(): Promise<MermaidBrowser> {
  const { chromium } = await import('@playwright/test');
  const browser = await chromium.launch({ executablePath: findChromium() });
  const context = await browser.newContext({ offline: true });
  const pages = { 11: await context.newPage(), 13: await context.newPage() };
  for (const version of MERMAID_VERSIONS) {
    await pages[version].setContent('<!doctype html><meta charset="utf-8"><body></body>');
    await pages[version].addScriptTag({ path: BUNDLES[version] });
  }
  return {
    async drawnTexts(source, version) {
      await draw(pages[version], source);
      return readTexts(pages[version]);
    },
    async png(source, version) {
      await draw(pages[version], source);
      return pages[version].locator('body > svg').screenshot();
    },
    close: () => browser.close(),
  };
}

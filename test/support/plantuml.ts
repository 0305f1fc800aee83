import { createRequire } from 'node:module';
import { execa } from 'execa';
import { findPlantUml } from './programs.js';

const { JSDOM } = createRequire(import.meta.url)('jsdom');

/** The texts that real PlantUML draws. Throws if it refuses the source. */
export async function plantUmlTexts(source: string): Promise<string[]> {
  const { stdout } = await execa(findPlantUml(), ['-tsvg', '-pipe', '-charset', 'UTF-8'], {
    input: source,
    env: { JAVA_TOOL_OPTIONS: '-Djava.awt.headless=true -XX:TieredStopAtLevel=1' },
  });
  const svg: Document = new JSDOM(stdout, { contentType: 'image/svg+xml' }).window.document;
  return [...svg.querySelectorAll('text')].map((text) =>
    (text.textContent ?? '').replace(/\s+/g, ' ').trim(),
  );
}

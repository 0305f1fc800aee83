import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { flowchartToMermaid, NODE_KINDS } from '../../../domain/diagram/flowchart.js';
import { plainLabel } from '../../../domain/diagram/labels.js';
import { stateDiagramToMermaid } from '../../../domain/diagram/state.js';
import { renderOutput } from '../../../domain/workflow-docs/render/render.js';
import { anyText, HARD_LABELS } from '../../fixtures/diagram/labels.js';
import { deriveKites, HARD_NAME, HEADER } from '../../fixtures/workflow-docs/project.js';
import {
  MERMAID_VERSIONS,
  openMermaidBrowser,
  parseProblems,
  type MermaidBrowser,
} from '../../support/mermaid.js';

const LABELS = [...HARD_LABELS, 'title x', 'accTitle: x', '19:00 : late', 'a<br>b', '[*]'];

function flowchartWith([group, solid, dotted, ...labels]: string[]) {
  const nodes = NODE_KINDS.map((kind, index) => ({ key: kind, kind, label: labels[index] }));
  const edges = [
    { from: 'step', to: 'decision', label: solid },
    { from: 'step', to: 'exception', label: dotted, dotted: true },
  ];
  return flowchartToMermaid({
    direction: 'TD',
    groups: [{ key: 'group', label: group, nodes, edges }],
  });
}

function stateDiagramWith([from, to, trigger]: string[]) {
  return stateDiagramToMermaid({
    states: [from, to],
    transitions: [{ from, to, trigger }],
  });
}

const KINDS = [
  { kind: 'flowchart', positions: 3 + NODE_KINDS.length, write: flowchartWith },
  { kind: 'state diagram', positions: 3, write: stateDiagramWith },
];

/** A label may be wrapped anywhere. */
const squeezed = (text: string) => text.replaceAll(' ', '');

let browser: MermaidBrowser;
beforeAll(async () => void (browser = await openMermaidBrowser()));
afterAll(() => browser?.close());

describe.each(MERMAID_VERSIONS)('Mermaid %i in Chromium', (version) => {
  test.each(KINDS)(
    'parses and draws any text as written in every position of a $kind',
    async ({ positions, write }) => {
      const examples = LABELS.map((_, start): [string[]] => [
        Array.from({ length: positions }, (_, at) => LABELS[(start + at) % LABELS.length]),
      ]);
      const property = fc.asyncProperty(
        fc.array(anyText, { minLength: positions, maxLength: positions }),
        async (labels) => {
          expect(await parseProblems(write(labels))).toEqual([]);
          const drawn = (await browser.drawnTexts(write(labels), version)).map(squeezed);
          for (const label of labels.map(plainLabel).filter(Boolean))
            expect(drawn, label).toContain(squeezed(label));
        },
      );
      await fc.assert(property, {
        seed: 20_300_110,
        examples,
        numRuns: examples.length + 25,
        endOnFailure: true,
      });
    },
  );

  test("draws the example's diagrams with the PRD's own words", async () => {
    const process = deriveKites();
    const { files } = renderOutput(process, { header: HEADER, author: undefined, templates: {} });
    const drawn = new Map<string, string[]>();
    for (const { name, text } of files.slice(1))
      drawn.set(name, (await browser.drawnTexts(text, version)).map(squeezed));

    const steps = process.workflows.flatMap(({ steps }) =>
      steps.map(({ text }, index) => `${index + 1} · ${text}`),
    );
    const expected = {
      'workflow.mmd': [`[F2] Flow 2: ${HARD_NAME}`, ...steps],
      'sequence-pay-a-deposit-refund-on-return-50.mmd': [
        `[F2] Flow 2: ${HARD_NAME}`,
        '2 · The visitor enters a card',
      ],
      'state-booking.mmd': ['Held', '15 minutes pass'],
    };
    for (const [name, labels] of Object.entries(expected)) {
      expect(drawn.get(name), name).toEqual(expect.arrayContaining(labels.map(squeezed)));
    }
  });
});

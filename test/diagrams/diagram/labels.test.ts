import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { DiagramIds } from '../../../domain/diagram/ids.js';
import { mermaidQuoted, mermaidText, plainLabel } from '../../../domain/diagram/labels.js';
import { sequenceToMermaid } from '../../../domain/diagram/sequence-mermaid.js';
import { sequenceToPlantUml } from '../../../domain/diagram/sequence-plantuml.js';
import {
  anyText,
  diagramWith,
  HARD_LABELS,
  LABEL_POSITIONS,
} from '../../fixtures/diagram/labels.js';
import {
  MERMAID_VERSIONS,
  openMermaidBrowser,
  type MermaidBrowser,
} from '../../support/mermaid.js';
import { plantUmlTexts } from '../../support/plantuml.js';

const SEED = 20_260_101;
const TIMEOUT = 120_000;

function texts(count: number) {
  return fc.array(anyText, { minLength: count, maxLength: count });
}

function shown(labels: string[]): string[] {
  return labels.map(plainLabel).filter((label) => label !== '');
}

function withoutSpaces(text: string): string {
  return text.replaceAll(' ', '');
}

/**
 * Everything that could be one label. A frame's stands in brackets, and may be wrapped over
 * several lines, with or without a hyphen.
 */
function runsOf(drawn: string[]): string[] {
  const lines = drawn.map(withoutSpaces);
  const runs = lines.flatMap((_, from) =>
    lines.slice(from).map((_, count) => lines.slice(from, from + count + 1).join('\n')),
  );
  const framed = runs.filter((run) => /^\[.*\]$/s.test(run)).map((run) => run.slice(1, -1));
  return [...lines, ...framed.flatMap((run) => [run.replace(/\n/g, ''), run.replace(/-?\n/g, '')])];
}

function narrowFrameWith([label]: string[]): string {
  return sequenceToMermaid({
    participants: [{ key: 'a', label: 'a' }],
    steps: [{ kind: 'opt', label, steps: [{ kind: 'note', over: 'a', text: 'a' }] }],
  });
}

function flowchartWith([group, start, choice, edge]: string[]): string {
  const ids = new DiagramIds();
  const [from, to] = [ids.idFor('from', start), ids.idFor('to', choice)];
  return [
    'flowchart TD',
    `subgraph ${ids.idFor('group', group)}[${mermaidQuoted(group)}]`,
    `${from}[${mermaidQuoted(start)}]`,
    `${to}{${mermaidQuoted(choice)}}`,
    `${from} -->|${mermaidQuoted(edge)}| ${to}`,
    'end',
  ].join('\n');
}

function stateDiagramWith([first, second, transition]: string[]): string {
  const ids = new DiagramIds();
  const [from, to] = [ids.idFor('from', first), ids.idFor('to', second)];
  return [
    'stateDiagram-v2',
    `state ${mermaidQuoted(first)} as ${from}`,
    `state ${mermaidQuoted(second)} as ${to}`,
    `${from} --> ${to}: ${mermaidText(transition)}`,
    `${to} --> [*]`,
  ].join('\n');
}

const KINDS = [
  {
    kind: 'sequence diagram',
    positions: LABEL_POSITIONS,
    write: (labels: string[]) => sequenceToMermaid(diagramWith(labels)),
  },
  { kind: 'narrow frame', positions: 1, write: narrowFrameWith },
  { kind: 'flowchart', positions: 4, write: flowchartWith },
  { kind: 'state diagram', positions: 3, write: stateDiagramWith },
];

describe.each(MERMAID_VERSIONS)('Mermaid %i in Chromium', (version) => {
  let browser: MermaidBrowser;
  beforeAll(async () => void (browser = await openMermaidBrowser()), TIMEOUT);
  afterAll(() => browser?.close());

  test.each(KINDS)(
    'draws any text unchanged in every position of a $kind',
    async ({ positions, write }) => {
      const examples = HARD_LABELS.map((_, start): [string[]] => [
        Array.from(
          { length: positions },
          (_, at) => HARD_LABELS[(start + at) % HARD_LABELS.length],
        ),
      ]);
      const property = fc.asyncProperty(texts(positions), async (labels) => {
        const drawn = await browser.drawnTexts(write(labels), version);
        for (const label of shown(labels)) {
          expect(runsOf(drawn), label).toContain(withoutSpaces(label));
        }
      });
      await fc.assert(property, { seed: SEED, examples, numRuns: examples.length + 40 });
    },
    TIMEOUT,
  );
});

describe('PlantUML', () => {
  const labels = [...HARD_LABELS, ...shown(fc.sample(anyText, { seed: SEED, numRuns: 100 }))];

  test(
    'draws any text unchanged as a participant, message, note and frame',
    async () => {
      const numbered = labels.map((label, index) => ({ key: String(index), label }));
      const drawn = await plantUmlTexts(
        sequenceToPlantUml({
          participants: numbered.map(({ key, label }) => ({ key, label, idHint: label })),
          steps: numbered.flatMap(({ key, label }) => [
            { kind: 'message', from: key, to: '0', label, arrow: 'async' },
            { kind: 'opt', label, steps: [{ kind: 'note', over: key, text: label }] },
          ]),
        }),
      );
      // A participant is drawn at the top and at the bottom.
      const expected = labels.flatMap((label) => [label, label, label, label, 'opt', `[${label}]`]);
      expect(drawn.toSorted()).toEqual(expected.toSorted());
    },
    TIMEOUT,
  );

  test(
    'draws a title made of all the hard cases unchanged',
    async () => {
      const title = HARD_LABELS.join(' ');
      const participants = [{ key: 'a', label: 'a' }];
      const drawn = await plantUmlTexts(sequenceToPlantUml({ title, participants, steps: [] }));
      expect(drawn).toEqual([title, 'a', 'a']);
    },
    TIMEOUT,
  );
});

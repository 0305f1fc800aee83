import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findMermaidProblem, renderMermaidSvg } from '../../../adapters/diagram/mermaid.js';
import { DiagramIds } from '../../../domain/diagram/ids.js';
import { mermaidSequenceText, mermaidText } from '../../../domain/diagram/labels.js';
import { sequenceToMermaid } from '../../../domain/diagram/sequence-mermaid.js';
import { sequenceToPlantUml } from '../../../domain/diagram/sequence-plantuml.js';
import { anyText, diagramWith, LABEL_POSITIONS } from '../../fixtures/diagram/labels.js';
import { parseProblems } from '../../support/mermaid.js';

const ORDER = diagramWith([
  ...['Checkout', 'Buyer', 'shop/cart.py', 'pay()', 'poll()', 'declined', 'holds stock'],
  ...['card is valid', 'card is refused', 'until shipped'],
]);

describe('sequence emitters', () => {
  test('write Mermaid', () => {
    expect(sequenceToMermaid(ORDER)).toBe(`sequenceDiagram
    title Checkout
    actor Buyer as Buyer
    participant ShopCartPy as shop/cart.py
    Note over ShopCartPy: holds stock
    alt card is valid
        Buyer->>ShopCartPy: pay()
    else card is refused
        ShopCartPy-->>Buyer: declined
    end
    loop until shipped
        Buyer-)ShopCartPy: poll()
    end`);
  });

  test('write PlantUML', () => {
    expect(sequenceToPlantUml(ORDER)).toBe(`@startuml
title Checkout
actor "Buyer" as Buyer
participant "shop/cart.py" as ShopCartPy
note over ShopCartPy : holds stock
alt card is valid
    Buyer -> ShopCartPy : pay()
else card is refused
    ShopCartPy --> Buyer : declined
end
loop until shipped
    Buyer ->> ShopCartPy : poll()
end
@enduml`);
  });

  test('refuse a step whose participant is not declared', () => {
    expect(() => sequenceToMermaid({ ...ORDER, participants: [] })).toThrow('not a participant');
  });

  test('give Mermaid 11 and 13 something they parse, whatever the labels', async () => {
    const labels = fc.array(anyText, { minLength: LABEL_POSITIONS, maxLength: LABEL_POSITIONS });
    const property = fc.asyncProperty(labels, async (texts) => {
      expect(await parseProblems(sequenceToMermaid(diagramWith(texts)))).toEqual([]);
    });
    await fc.assert(property, { seed: 6, numRuns: 200 });
  }, 60_000);
});

describe('ids and labels', () => {
  test('ids are readable, distinct and never keywords', () => {
    const ids = new DiagramIds();
    const hints = ['csv writer', 'CSV', 'csv_writer', 'end', 'Link', '2fa', '日本', 'Größe'];
    expect(hints.map((hint) => ids.idFor(hint))).toEqual([
      ...['CsvWriter', 'CSV', 'CsvWriter_2', 'End_', 'Link_', 'N2fa', 'N', 'GroE'],
    ]);
    expect(ids.idFor('csv_writer', 'another hint')).toBe('CsvWriter_2');
  });

  test('harmless text stays readable', () => {
    expect(mermaidSequenceText('__init__()')).toBe('__init__()');
    expect(mermaidText("Is the user's write_rows (v1.2) done?")).toBe(
      "Is the user's write_rows (v1.2) done?",
    );
  });
});

describe('validation', () => {
  const edges = (count: number) => 'flowchart TD\n' + 'A --> B\n'.repeat(count);

  test.each([
    ['a semicolon in a message', 'sequenceDiagram\nA->>B: a; b c', /line 2/],
    ['two diagrams in one source', edges(1) + edges(1), /line 3/],
    ['501 edges', edges(501), /limit is 500/],
    ['too many characters', `sequenceDiagram\nA->>B: ${'x'.repeat(50_000)}`, /at most 50000/],
  ])('refuses %s', async (_name, source, reason) => {
    expect(await findMermaidProblem(source)).toMatch(reason);
  });

  test('the test parsers can fail too', async () => {
    expect(await parseProblems('flowchart TD\nA[a (b)]')).toHaveLength(2);
  }, 60_000);

  test('draws the same SVG every time', async () => {
    const svg = await renderMermaidSvg(sequenceToMermaid(ORDER));
    expect(svg).toContain('>shop/cart.py</text>');
    expect(await renderMermaidSvg(sequenceToMermaid(ORDER))).toBe(svg);
  });
});

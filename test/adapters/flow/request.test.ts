import { describe, expect, test } from 'vitest';
import { flowResultSchema } from '../../../domain/flow/result.js';
import { CSV_FILES, CSV_MERMAID, CSV_PLANTUML, CSV_REQUEST } from '../../fixtures/flow/csv.js';
import { arrowsOf, draw } from '../../fixtures/flow/draw.js';

const drawCsv = (changes: object = {}, files = {}) =>
  draw({ ...CSV_FILES, ...files }, { ...CSV_REQUEST, ...changes });

describe('the CSV export', () => {
  test.each([
    ['mermaid', 'mermaid', CSV_MERMAID, true],
    ['plantuml', 'uml', CSV_PLANTUML, 'n/a'],
  ])('has 3 participants and 4 messages in %s', async (renderer, directive, source, parsed) => {
    const result = await drawCsv({ renderer_override: renderer });
    expect(flowResultSchema.parse(result)).toEqual(result);
    expect(result).toMatchObject({ status: 'ok', unresolved: [], notes: [] });
    expect(result.diagrams).toMatchObject([
      {
        scenario: 'default',
        renderer,
        source,
        diagram_block: `.. ${directive}::\n   :caption: FEAT_csv_export — flow from entry point\n\n${source.replace(/^/gm, '   ')}`,
        participant_count: 3,
        message_count: 4,
        element_count: 7,
        review: { overall: 'pass', blockers: [], axes: { parser_clean: { passed: parsed } } },
      },
    ]);
    expect(result.diagrams[0].calls[0]).toEqual({
      from: 'commands/csv.py',
      to: 'csv/export.py',
      label: 'run_export()',
      line: 13,
      async: false,
      inferred: false,
    });
  });

  test('is the same from files with a BOM, CRLF or UTF-16', async () => {
    const saved = (path: keyof typeof CSV_FILES) =>
      `\uFEFF${CSV_FILES[path].replaceAll('\n', '\r\n')}`;
    const result = await drawCsv(
      {},
      {
        'src/commands/csv.py': saved('src/commands/csv.py'),
        'src/csv/export.py': Buffer.from(saved('src/csv/export.py'), 'utf16le'),
      },
    );
    expect(result.diagrams[0].source).toBe(CSV_MERMAID);
  });

  test.each([
    ['# -*- coding: latin-1 -*-', Buffer.from('écrire', 'latin1'), 'écrire()'],
    ['#!/usr/bin/python\r\n# vim: fileencoding=ISO_8859_15', Buffer.from([0xbd]), 'œ()'],
    ['# coding=cp1251', Buffer.from([0xe4, 0xe0]), 'да()'],
    ['# coding: euc_jp', Buffer.from([0xc6, 0xfc, 0xcb, 0xdc]), '日本()'],
    ['# coding: latin-1', Buffer.from('écrire'), 'écrire()'],
  ])('reads Python that starts with %j (%#)', async (line, name, label) => {
    const saved = Buffer.concat([Buffer.from(`${line}\ndef `), name, Buffer.from('(): pass\n')]);
    const result = await draw(
      { 'a.py': `import b\ndef main(): b.${label}\n`, 'b.py': saved },
      { entry_point: { file: 'a.py', symbol: 'main' } },
    );
    expect(arrowsOf(result)).toEqual([`a.py -> b.py: ${label}`]);
  });

  test.each([
    ['# café', 'src/csv/writer.py is not valid UTF-8'],
    ['import os\n# coding: latin-1 é', 'src/csv/writer.py is not valid UTF-8'],
    ['# coding: cp437 é', 'src/csv/writer.py cannot be read as cp437'],
  ])('refuses Latin-1 bytes in %j', async (text, message) => {
    const files = { 'src/csv/writer.py': Buffer.from(text, 'latin1') };
    await expect(drawCsv({}, files)).rejects.toThrow(message);
  });

  test.each([
    [
      { entry_point: { file: 'other.py', symbol: 'export' } },
      'entry_point.file other.py is not in the files list',
    ],
    [
      { entry_point: { file: 'commands/csv.py', symbol: 'port' } },
      'entry_point.symbol port not found in commands/csv.py',
    ],
    [
      { files: ['commands/csv.py', 'gone.py'] },
      'gone.py is in the files list, but src/gone.py does not exist',
    ],
    [{ files: ['commands/csv.py', '../../x.py'] }, 'leads outside the workspace'],
    [{ files: ['a.go'], entry_point: { file: 'a.go', symbol: 'a' } }, 'It reads .py, .ts'],
    [{ files: Array(2001).fill('commands/csv.py') }, 'over the limit of 2000'],
    [{ max_depth: 21 }, 'over the limit of 20'],
  ])('refusal %# names its cause', async (changes, message) => {
    await expect(drawCsv(changes)).rejects.toThrow(message);
  });

  test('without cross-file calls is one participant and a note', async () => {
    const result = await drawCsv({ entry_point: { file: 'csv/writer.py', symbol: 'CSVWriter' } });
    expect(result.diagrams[0]).toMatchObject({ element_count: 1, review: { overall: 'pass' } });
    expect(result.diagrams[0].source).toContain(
      'Note over Writer: entry point has no cross-file calls',
    );
  });

  test('is truncated at max_depth, with a note', async () => {
    const result = await drawCsv({ max_depth: 1 });
    expect(arrowsOf(result)).toEqual(['commands/csv.py -> csv/export.py: run_export()']);
    expect(result.notes).toEqual([
      expect.stringMatching(/truncated at depth 1.*CSVWriter\(\) at csv\/export.py:8/),
    ]);
  });

  test('is not drawn until a pharaoh.toml without a renderer is confirmed', async () => {
    expect(await drawCsv({}, { 'pharaoh.toml': '[pharaoh]\n' })).toEqual({
      status: 'needs_confirmation',
      proposal: {
        rationale: expect.stringContaining('[pharaoh.diagrams]'),
        tailoring_patch: expect.objectContaining({
          patch: '[pharaoh.diagrams]\nrenderer = "mermaid"\n',
        }),
      },
    });
  });
});

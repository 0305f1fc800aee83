import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { readDocument } from '../../../domain/document/read.js';
import { decodeText } from '../../../domain/text.js';

const fixture = (name: string) =>
  decodeText(readFileSync(new URL(`../../fixtures/document/${name}`, import.meta.url)), name).text;
const expected: Record<string, { summary_has?: string[]; warnings_have?: string[] }> = JSON.parse(
  fixture('expected.json'),
);
const below = (text: string) => readDocument(`# Kites\n\n${text}\n`);

it.each(Object.entries(expected))(
  'reads %s',
  (name, { summary_has = [], warnings_have = [], ...fields }) => {
    const document = readDocument(fixture(name));
    expect(document).toMatchObject(fields);
    for (const words of summary_has) expect(document.summary).toContain(words);
    for (const words of warnings_have) expect(document.warnings.join()).toContain(words);
  },
);

it.each([
  ['# Product Requirements Document (PRD): Kites', 'Kites'],
  ['# Kites Product Requirements Document (PRD)', 'Kites'],
  ['# 🪁 **Kites** – PRD v1.2', 'Kites'],
  ['# [PRD] Kites', 'Kites'],
  ['# PRD for Kites', 'Kites'],
  ['# EPIC-001: Kites', 'Kites'],
  ['# Epic 2.1 - Kites', 'Kites'],
  ['# Epic: Kites', 'Kites'],
  ['# Kites (Epic 4)', 'Kites'],
  ['# PRD: 2FA for kites', '2FA for kites'],
  ['# PRD - 3D kites', '3D kites'],
  ['# PRD 3D kites', '3D kites'],
  ['# Epic adventures', 'Epic adventures'],
  ['# PRDify', 'PRDify'],
  ['# 风筝租赁产品需求文档（PRD）', '风筝租赁'],
  ['Kites\n=====', 'Kites'],
  ['```\n# Code\n```\n# Kites', 'Kites'],
  ['# PRD\n\n**Product name:** Kites\n\n## Overview', 'Kites'],
  ['---\ntitle: "PRD-003: Kites"\n---\n## Overview', 'Kites'],
  ['---\n# Kites\n\nText\n\n---\n', 'Kites'],
  ['', ''],
])('finds the title in %j', (text, title) => {
  expect(readDocument(text).title).toBe(title);
});

describe('fields', () => {
  it.each([
    ['**Version:** 1.5 | **Status:** Approved | **Date:** today', '1.5', 'approved'],
    ['Version: v2 · Status: Approved', '2', 'approved'],
    [
      '📌 **Version**: `3.0` (MVP)<br>\n**Epic Status:** ✅ **APPROVED** — by the board',
      '3.0',
      'approved',
    ],
    ['**Status: Approved**\n*Version: 4*', '4', 'approved'],
    ['**Version:** 5\n**Status:** Approved\n---', '5', 'approved'],
    ['Field | Value\n--- | ---\nVERSION: | 6\n`status` | [Approved]', '6', 'approved'],
    ['## Status\n\nApproved\n\n## Version: 7', '7', 'approved'],
    ['**版本**：V8\n**状态**：草稿', '8', '草稿'],
    ['**Status:** Approved\n\n**Status:** Draft', '1', 'approved'],
    ['## A\n\n## B\n\n---\n\n**Document Status:** Approved', '1', 'approved'],
  ])('are read from %j', (text, version, status) => {
    expect(below(text)).toMatchObject({ version, status });
  });

  it.each([
    '| Status | Approved |\n|---|---|\n| a | b |',
    '| A | B | C |\n|---|---|---|\n| Status | Approved | x |',
    '```\n**Status:** Approved\n```',
    '    Status: Approved',
    '`Status: Approved`',
    '<!--\nStatus: Approved\n-->',
    'The form shows **Status:** Approved',
    '## Story 1.1\n\n**Status:** Approved',
    '## Scope\n\n### US-12: Pay\n\n#### Details\n\n- **Status:** Approved',
    '## Scope\n\nText\n\n## Data model\n\n- **status**: approved',
    '## Scope\n\nText\n\n## Orders\n\n- status: approved',
    '## Scope\n\nText\n\n## Screens\n\n### Order page\n\n#### Status\n\nApproved',
  ])('are not read from %j', (text) => {
    expect(below(text)).toMatchObject({ status: 'draft', statusText: null });
  });
});

describe('people', () => {
  it.each([
    ['**Stakeholders:** @bo (design, web), @BO; `@cy`', ['bo', 'cy']],
    ['**Stakeholders:** @bo,\n@cy\n**Owner:** @ann', ['bo', 'cy']],
    ['**Stakeholders:**\n\n- @bo\n- @cy\n\nThanks to @dee', ['bo', 'cy']],
    ['- Stakeholders:\n  - @bo\n  - @acme/web.team\n- Owner: @ann', ['bo', 'acme/web.team']],
    [
      '## 3. Key stakeholders\n\n| @who | Role |\n|---|---|\n| @bo | Design |\n\n## Next\n\n@cy',
      ['bo'],
    ],
    ['**Stakeholders:** @bo/@cy_acme', ['bo', 'cy_acme']],
    ['**Stakeholders:** bo@example.com, https://example.com/@cy, @dee.lee, @José', []],
  ])('are read from %j', (text, stakeholders) => {
    expect(below(text).stakeholders).toEqual(stakeholders);
  });

  it.each([
    ['owner: @ann\nstakeholders: [@bo, @cy]'],
    ['productOwner: "@ann"\nstakeholders: bo, cy'],
    ['product_owner: ann\nstakeholders:\n  - @bo\n  - { name: Cy Park, github: cy }'],
  ])('are read from the front matter %j', (yaml) => {
    const people = { owner: 'ann', stakeholders: ['bo', 'cy'], warnings: [] };
    expect(readDocument(`---\n${yaml}\n---\n# Kites\n`)).toMatchObject(people);
  });

  it('are reported where they have no handle', () => {
    expect(below('**Owner:** Ann Lee\n**Stakeholders:** Legal, @bo, TBD')).toMatchObject({
      owner: null,
      warnings: [expect.stringContaining('"Ann Lee".'), expect.stringContaining(': "Legal".')],
    });
  });
});

it('warns of front matter that is not YAML', () => {
  const { warnings } = readDocument('---\nstatus: draft\ntitle: PRD: Kites\n---\n');
  expect(warnings).toEqual([expect.stringContaining('line 3')]);
});

describe('the summary', () => {
  it.each([
    ['## Overview\n\nO.\n\n## 2. Problem\n\nP.\n\n## 3. Product vision\n\nV.', 'V.\n\nP.'],
    ['> [!WARNING]\n> These have moved.\n>\n> Go there.\n\nKites fly.', 'Kites fly.'],
    ['## Summary\r\n\r\n> [!note] Moved.\r\n\r\n> Kites fly.', 'Kites fly.'],
    ['Intro.\n\n## Executive summary\n\n- One\n- [Two](x)\n\n## Goals\n\nG.', 'One; Two'],
    ['![logo](x)\n\n**Date:** today\n\n<!-- note -->\n\nFirst *prose*.\n\nSecond.', 'First prose.'],
    ['## Vision\n\n## Story 1\n\n### Problem\n\nP.', ''],
  ])('of %j', (text, summary) => {
    expect(below(text).summary).toBe(summary);
  });

  it('is cut at a word', () => {
    expect(below('windsurfing '.repeat(200)).summary).toMatch(/^(windsurfing ){40,}windsurfing…$/);
  });
});

import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { changedSections } from '../../../domain/document/changes.js';
import { fingerprint } from '../../../domain/document/fingerprint.js';
import { readDocument } from '../../../domain/document/read.js';
import { raiseVersion, reviseSection } from '../../../domain/document/revise.js';
import { findSection, readSections } from '../../../domain/document/sections.js';
import { writeFields } from '../../../domain/document/write.js';
import { sha256 } from '../../../domain/hash.js';
import { decodeText, encodeText } from '../../../domain/text.js';

const bytesOf = (name: string) =>
  readFileSync(new URL(`../../fixtures/document/${name}`, import.meta.url));
const template = bytesOf('template.md').toString();
const DEADLINE = '2030-01-15 23:59 Europe/Berlin';

describe('writing back', () => {
  it.each([
    ['template.md', 'Draft'],
    ['template-bom-crlf.md', 'Approved'],
    ['front-matter.md', 'feedback'],
    ['bold-key-table.md', 'Draft'],
    ['generic-title-quote.md', 'In Review'],
    ['epic-list-fields.md', 'Draft'],
  ])('changes only the Status of %s, and can put it back', (name, old) => {
    const { text, format } = decodeText(bytesOf(name), name);
    const written = writeFields(text, { status: 'Sign-off' }).text;
    expect(encodeText(written, format).toString()).toBe(
      bytesOf(name).toString().replace(old, 'Sign-off'),
    );
    expect(readDocument(written).status).toBe('sign-off');
    expect(fingerprint(written)).toEqual(fingerprint(text));
    expect(writeFields(written, { status: readDocument(text).statusText! }).text).toBe(text);
  });

  it.each([
    ['# K\n**Status:** `Draft`  \n', '# K\n**Status:** `Feedback`  \n'],
    ['# K\n**Status:** Draft | **Date:** x', '# K\n**Status:** Feedback | **Date:** x'],
    ['# K\n**Status: Draft**', '# K\n**Status: Feedback**'],
    ['# K\nStatus: Draft <!-- or Approved -->', '# K\nStatus: Feedback <!-- or Approved -->'],
    ['# K\n**Status:**\n', '# K\n**Status:** Feedback\n'],
    ['# K\n## Status\n\nDraft\n', '# K\n## Status\n\nFeedback\n'],
    ['# K\n## Status: Draft\n', '# K\n## Status: Feedback\n'],
    ['|a|b|\n|-|-|\n|Status||', '|a|b|\n|-|-|\n|Status| Feedback |'],
    ['---\r\nstatus: "draft" # a note\r\n---\r\n', '---\r\nstatus: "Feedback" # a note\r\n---\r\n'],
    ['---\nstatus:\nowner: ann\n---\n', '---\nstatus: Feedback\nowner: ann\n---\n'],
    ['---\nstatus: >\n  draft\nowner: ann\n---\n', '---\nstatus: >\n  Feedback\nowner: ann\n---\n'],
  ])('keeps the form of %j', (before, after) => {
    expect(writeFields(before, { status: 'Feedback' })).toEqual({ text: after, missing: [] });
    expect(fingerprint(after)).toEqual(fingerprint(before));
  });

  it('writes the deadline row along with Status', () => {
    const { text } = writeFields(template, { status: 'Feedback', deadline: DEADLINE });
    expect(text).toBe(template.replace('Draft', 'Feedback').replace('| - |', `| ${DEADLINE} |`));
    expect(fingerprint(text)).toEqual(fingerprint(template));
  });

  it("names what is missing, and leaves the product's own deadline alone", () => {
    const text = '# Kites\n\n**Deadline:** June\n';
    expect(writeFields(text, { status: 'Feedback', deadline: DEADLINE })).toEqual({
      text,
      missing: ['status', 'deadline'],
    });
  });
});

describe('the fingerprint', () => {
  it('is the hash that records hold', () => {
    const text = '# Kites\r\n\r\n**Status:**  Draft\r\n\r\nText.\r\n';
    expect(fingerprint(text).hash).toBe(sha256('# Kites\n\n**Status:** …\n\nText.'));
  });

  it.each([
    ['five minutes', 'ten minutes', ['In short']],
    ['## Problem Statement', '## Problem', ['Problem', 'Problem Statement']],
    ['**Version:** 3', '**Version:** 4', ['(top of the document)']],
    ['| Pending |', '| Approved |', ['Sign-off Status']],
  ])('changes with %j', (from, to, sections) => {
    const [before, after] = [fingerprint(template), fingerprint(template.replace(from, to))];
    expect(after.hash).not.toBe(before.hash);
    expect(changedSections(before.sections, after.sections)).toEqual(sections);
  });

  it('names sections that only moved', () => {
    const [before, after] = [
      fingerprint('# K\n## A\na\n## B\nb'),
      fingerprint('# K\n## B\nb\n## A\na'),
    ];
    expect(changedSections(before.sections, after.sections)).toEqual(['B', 'A']);
  });
});

describe('sections', () => {
  const text =
    '# K\n## 1. 🎯 Goals\n\nFly.\n\n---\n## Story 1\n### Notes\na\n## Story 2\n### Notes\nb\n';

  it('have unique names', () => {
    const names = ['1. 🎯 Goals', 'Story 1', 'Story 1 > Notes', 'Story 2', 'Story 2 > Notes'];
    expect(readSections(text).map(({ heading }) => heading)).toEqual(names);
  });

  it.each([
    ['goals', 'Fly.'],
    ['Story 2', '### Notes\nb'],
    ['story 2 > notes', 'b'],
    ['Notes', undefined],
    ['K', undefined],
  ])('are found by %j', (heading, body) => {
    expect(findSection(text, heading)?.body).toBe(body);
  });
});

describe('a revision', () => {
  const revision = {
    heading: 'problem statement',
    body: 'Kites cost\ntoo much.',
    date: '2030-02-01',
    author: 'ann',
    note: 'F1 | <b>',
  };

  it.each(['\n', '\r\n'])('changes section, version and history once, with %j', (eol) => {
    const expected = template
      .replace(/Visitors.*/, revision.body)
      .replace('** 3', '** 4')
      .replace('Deposits |', 'Deposits |\n| 4 | 2030-02-01 | F1 \\| &lt;b> |');
    const revised = reviseSection(template.replaceAll('\n', eol), revision);
    expect(revised).toEqual({ text: expected.replaceAll('\n', eol), version: '4', warnings: [] });
    expect(reviseSection(revised.text, revision)).toEqual(revised);
  });

  it('puts the row first where the newest is first, and keeps a v', () => {
    const history = '## Change log\n| Date | Version | Author |\n|-|-|-|\n';
    const rows = '| b | v1.10 | bo |\n| a | v1.9 | bo |';
    const text = `# K\nVersion: v1.10 (beta)\n## Problem statement\nOld.\n${history}${rows}`;
    const revised = reviseSection(text, revision).text;
    expect(revised).toContain('Version: v1.11 (beta)');
    expect(revised).toContain(`${history}| 2030-02-01 | v1.11 | ann |\n${rows}`);
  });

  it.each([
    ['## A\nOld.\n## B\n', '## A\n\nNew.\n# Sub\nText.', '## A\nNew.\n### Sub\nText.\n## B\n'],
    ['## A\n\n## B\n', 'New.', '## A\n\nNew.\n\n## B\n'],
    ['## A\n- old\n---\n## B\n', 'New.', '## A\nNew.\n\n---\n## B\n'],
  ])('stays inside its section in %j', (before, body, after) => {
    const revised = reviseSection(`# K\n${before}`, { ...revision, heading: 'A', body });
    expect(revised).toMatchObject({ text: `# K\n${after}`, version: '1' });
    expect(revised.warnings).toEqual([expect.stringContaining('no version')]);
  });

  it.each([
    [{ heading: 'Pricing' }, 'section_not_found'],
    [{ body: '```\nunclosed' }, 'invalid_section'],
  ])('refuses %j', (changes, code) => {
    expect(() => reviseSection(template, { ...revision, ...changes })).toThrow(
      expect.objectContaining({ code }),
    );
  });

  it.each([
    ['1.9', '1.10'],
    ['0.4.1', '0.4.2'],
    ['09', '10'],
    ['2-draft', '3-draft'],
    ['alpha', undefined],
  ])('raises %s to %s', (version, raised) => {
    expect(raiseVersion(version)).toBe(raised);
  });
});

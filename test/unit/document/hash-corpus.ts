// The fixture holds release 0.3.0's hashes of exactly these documents, so they must not change.
import { createHash } from 'node:crypto';

const list = (words: string) => words.split(/\s*;\s*/);

const KNOWN_LABELS = list(`Status; STATUS; Document Status; doc_status; PRD-Status; Epic status;
  docStatus; 🚦 Status; \`Status\`; 状态; 文档状态; 상태; 문서 상태; Feedback Deadline; feedback_due;
  Review Deadline; reviewDue`);
/** Version 1 hashes their values like any other text. */
const OTHER_LABELS = list(`Version; Owner; Stakeholders; Title; Deadline; Due; Due Date; Stage;
  State; Statut; Estado; Статус; ステータス; ADR Status; RFC Status; Project Status; Review Status;
  Status Quo; Sign-off Deadline; Comments Due; Date; Deciders`);
const VALUES = [
  ...['Draft', '', '  In review  ', '✅ Approved (by @ann)', '`Draft`', '**Draft**', '"draft"'],
  ...['Accepted, 2030-01-15', 'Superseded by [9](9.md)', 'Draft <!-- or Done -->', 'Draft\\'],
  ...['2030-01-15 23:59 Europe/Berlin', '-', '[a, b]', '@ann', 'Draft —', 'Draft&nbsp;', 'Open;'],
  ...['a'.repeat(60), 'a'.repeat(61)],
];

/** `L` stands for the label and `V` for the value. */
const FORMS = [
  ...['**L:** V', '**L**: V', '__L:__ V', '**L：**V', '**L :** V', '*L:* V', '_L_: V', '**L: V**'],
  ...['L: V', 'L：V', 'L:V', 'L - V', 'L = V', '`L: V`', '📌 L: V', '• L: V', 'Some prose\nL: V'],
  ...['- L: V', '* **L:** V', '1. L: V', '- a\n  - L: V', '- [ ] L: V', '> L: V', '> - **L:** V'],
  ...['**Id:** 2 · **L:** V', 'Id: 2 | L: V | By: ann', 'Id: 2<br>L: V', '**L:** V\n---'],
  ...['| a | b |\n|-|-|\n| L | V |', 'a | b\n-|-\n**L** | V', '> |a|b|\n> |-|-|\n> |L:|V|'],
  ...['| L | V |\n|-|-|\n| a | b |', '| a | b | c |\n|-|-|-|\n| L | V | c |'],
  ...['# L: V', '## L: V', '### L: V', '## L\n\nV', '## 2. L\nV\n\nMore.', '### L\n\nV'],
  ...['## L\n\nV\nand more', '## L\n\n- V', 'L\n---\n\nV', 'L: V\n===', '> ## L\n>\n> V'],
  ...['```\nL: V\n```', '    L: V', '<!--\nL: V\n-->', '<div>\nL: V\n</div>', '<b>L:</b> V'],
];
const FRONT_MATTER_FORMS = [
  ...['---\nL: V\n---', '--- \n# Ours\nid: 7\nL:   V # note\n...', "---\n'L': 'V'\n---"],
  ...['---\nL: >\n  V\nid: 7\n---', '---\nL:\n  - V\n---', '---\nmeta:\n  L: V\n---'],
  ...['---\nL: V\nL: again\n---', '---\nid: [\nL: V\n---', '---\nL: V\nid: a: b\n---'],
  ...['---\n{L: V}\n---', '---\n  L: V\n---', '---\nL: V', '\n---\nL: V\n---', '+++\nL = V\n+++'],
  ...['\uFEFF---\nL: V\n---', '---\n# Kites\n\n**L:** V\n\n---', '---\nProse.\n\nL: V\n\n---'],
];

const TITLES = list(`# Kites; # PRD; # PRD-007: Kites; # Product Requirements Document; # Epic 4;
  # 产品需求文档; # [Epic]; # PRD v2; # RFC; # ADR-7; # 7. Use queues; # Story 1; ## Kites;
  Kites\n=====; \uFEFF# Kites; No heading.`);
const SECTIONS = list(`Overview; Metadata; Meta data; 2. 📋 Document Control; Project Information;
  Info; Details; Properties; Header; PRD Status; 文档信息; 基本信息; Story 4.1; User Stories;
  用户故事; US-12: Pay; Epic 2; Feature 1; Task #3; Phase 2; Milestone 1; Sprint 9; Requirement 4;
  Risk 1; Use Case 2; Step 1; Option 2; Data Model; Database; Schema; Entities; Endpoints; API;
  Tech Stack; Dependencies; Risks; Milestones; Roadmap; Glossary; Open Questions; Version History;
  Changelog; Context; Decision; Alternatives; Appendix; Summary; Motivation; Stakeholders`);

function fill(form: string, label: string, value: string): string {
  return form.replace(/\b[LV]\b|(?<=_)L|L(?=_)/g, (slot) => (slot === 'L' ? label : value));
}

/** The seed's own hash makes the choices, so no library's upgrade can change them. */
function generated(seed: number): string {
  let draws = 0;
  const pick = <Item>(items: Item[]): Item => {
    const bytes = createHash('sha256').update(`${seed}.${draws++}`).digest();
    return items[bytes.readUInt32BE() % items.length]!;
  };
  const field = (forms: string[]) =>
    fill(pick(forms), pick(pick([KNOWN_LABELS, KNOWN_LABELS, OTHER_LABELS])), pick(VALUES));
  const section = () => `${pick(['#', '##', '##', '###'])} ${pick(SECTIONS)}`;
  const block = () => pick([section, section, () => field(FORMS), () => pick(['Text.', '---'])])();
  const blocks = [
    ...pick([[], [], [field(FRONT_MATTER_FORMS)]]),
    pick(TITLES),
    ...Array.from({ length: pick([0, 2, 5, 9]) }, block),
    field(FORMS),
  ];
  const text = blocks.map((each) => each + pick(['\n\n', '\n\n', '\n', ' \n\n\n'])).join('');
  return text.replaceAll('\n', pick(['\n', '\n', '\r\n', '\r']));
}

const inEveryForm = (label: string, value: string, step = 1) => [
  ...FORMS.filter((_form, index) => index % step === 0).map(
    (form) => `# Kites\n\n${fill(form, label, value)}\n\n## Wind\n\nText.\n`,
  ),
  ...FRONT_MATTER_FORMS.filter((_form, index) => index % step === 0).map(
    (form) => `${fill(form, label, value)}\n# Kites\n`,
  ),
];
const PLAIN_AND_BOLD = ['Status: Draft', '**Status:** Draft'];

export const CORPUS: Record<string, string[]> = {
  forms: [...inEveryForm('Status', 'Draft'), ...inEveryForm('Review Due', '2030-01-15')],
  labels: [...KNOWN_LABELS, ...OTHER_LABELS].flatMap((label) => inEveryForm(label, 'Draft', 18)),
  values: VALUES.flatMap((value) => inEveryForm('Status', value, 18)),
  titles: TITLES.map((title) => `${title}\n\n## Kites\n\n## Wind\n\nStatus: Draft\n`),
  scopes: SECTIONS.flatMap((name) =>
    PLAIN_AND_BOLD.flatMap((field) => [
      `# Kites\n\n## Wind\n\n## ${name}\n\n${field}\n`,
      `# Kites\n\n## ${name}\n\n### Notes\n\n${field}\n\n## Sand\n\n### Notes\n`,
    ]),
  ),
  limits: [
    '',
    ...[9992, 9993].map((length) => `Status: ${'a'.repeat(length)}`),
    ...[65_521, 65_522].map((length) => `---\nstatus: a\nid: ${'a'.repeat(length)}\n---\n`),
    `# Kites\n\n## ${'a'.repeat(301)}\n\n## *A* <b>b</b> ![c](d) &amp; \`e\`\n\n## A\n\n## A\n`,
  ],
  generated: Array.from({ length: 1000 }, (_each, seed) => generated(seed)),
};

/** Eight characters that stand for a document's hash, its sections' names and their hashes. */
export function digestOf(fingerprint: {
  hash: string;
  sections: { heading: string; hash: string }[];
}): string {
  const parts = [
    fingerprint.hash,
    fingerprint.sections.map(({ heading, hash }) => [heading, hash]),
  ];
  return createHash('sha256').update(JSON.stringify(parts)).digest('base64url').slice(0, 8);
}

import { mermaidSequenceText } from './labels.js';

/** Every string is plain text. */
export interface Timeline {
  sections: { label: string; periods: { when: string; events: string[] }[] }[];
}

/** A period that starts with one of these would be read as that statement. */
const STATEMENT_START = /^(?=title|section|timeline|acc(?:Title|Descr))./i;

/** The default theme writes white on a pale ground in its first and fourth sections. */
const COLOURS = {
  cScale0: '#93c5fd',
  cScaleLabel0: '#111827',
  cScale3: '#c4b5fd',
  cScaleLabel3: '#111827',
};
const LEGIBLE_THEME = `    %%{init: ${JSON.stringify({ themeVariables: COLOURS })}}%%`;

function timelineText(text: string): string {
  return mermaidSequenceText(text).replace(
    STATEMENT_START,
    (letter) => `#${letter.charCodeAt(0)};`,
  );
}

/** The source has no final line end. */
export function timelineToMermaid({ sections }: Timeline): string {
  const lines = sections.flatMap(({ label, periods }) => [
    `    section ${timelineText(label)}`,
    ...periods.map(
      ({ when, events }) => `        ${[when, ...events].map(timelineText).join(' : ')}`,
    ),
  ]);
  return ['timeline', LEGIBLE_THEME, ...lines].join('\n');
}

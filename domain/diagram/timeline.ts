import { mermaidSequenceText } from './labels.js';

/** Every string is plain text. */
export interface Timeline {
  sections: { label: string; periods: { when: string; events: string[] }[] }[];
}

/** A period that starts with one of these would be read as that statement. */
const STATEMENT_START = /^(?=title|section|timeline|acc(?:Title|Descr))./i;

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
  return ['timeline', ...lines].join('\n');
}

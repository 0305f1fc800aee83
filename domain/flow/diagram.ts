import { posix } from 'node:path';
import { plainLabel } from '../diagram/labels.js';
import { sequenceToMermaid } from '../diagram/sequence-mermaid.js';
import { sequenceToPlantUml } from '../diagram/sequence-plantuml.js';
import type { Participant, Renderer, Step } from '../diagram/sequence.js';
import { stepsOf } from './frames.js';
import type { Passage } from './passage.js';
import { withoutRepeats } from './repeats.js';
import { listedName, type FlowRequest } from './request.js';
import type { FlowCall, FlowDiagram } from './result.js';
import { namedFew } from './walk.js';

const NO_CALLS_NOTE = 'entry point has no cross-file calls';
export const CAPTION_PHRASE = '— flow from entry point';
const NONE_FOUND_NOTE = 'no cross-file calls were found, but some calls could not be followed';
const OUT_OF_TIME_NOTE = 'incomplete, because the time ran out';
export const CLOSING_NOTES = [NO_CALLS_NOTE, NONE_FOUND_NOTE, OUT_OF_TIME_NOTE];

const ERROR_SCENARIO = 'error_handling';

const RENDERINGS = {
  mermaid: { directive: 'mermaid', write: sequenceToMermaid },
  plantuml: { directive: 'uml', write: sequenceToPlantUml },
};

export type DraftDiagram = Omit<FlowDiagram, 'review'>;

/** A package's index file goes by the name of its folder. */
function moduleOf(file: string): string {
  return file.replace(/\.\w+$/, '').replace(/\/(__init__|index)$/, '');
}

/** `csv/export.py` is `Export`, or `CsvExport` if another file has that name too. */
function participantsFor(files: string[]): Participant[] {
  const names = files.map((file) => posix.basename(moduleOf(file)));
  return files.map((file, index) => {
    const name = names[index] ?? file;
    const isShared = names.indexOf(name) !== names.lastIndexOf(name);
    return { key: file, label: file, idHint: isShared ? moduleOf(file) : name };
  });
}

function callsIn(passages: Passage[]): Required<FlowCall>[] {
  return passages.flatMap(({ call, inner }) => [...(call ? [call] : []), ...callsIn(inner)]);
}

function exceptionsIn(passages: Passage[]): Passage[] {
  return passages.flatMap((one) => (one.exception ? [one] : exceptionsIn(one.inner)));
}

function withoutExceptions(passages: Passage[]): Passage[] {
  return passages
    .filter(({ exception }) => !exception)
    .map((passage) => ({ ...passage, inner: withoutExceptions(passage.inner) }));
}

/** Exceptions are left to `error_handling`, unless there is nothing else to draw. */
function passagesFor(scenario: string, passages: Passage[]): Passage[] {
  const story = withoutExceptions(passages);
  return scenario === ERROR_SCENARIO || callsIn(story).length === 0 ? passages : story;
}

/** Names the calls that none of these scenarios draws. */
export function omissionNotes(passages: Passage[], scenarios: string[]): string[] {
  const drawn = new Set(scenarios.flatMap((scenario) => callsIn(passagesFor(scenario, passages))));
  const labels = exceptionsIn(passages)
    .filter((one) => callsIn([one]).some((call) => !drawn.has(call)))
    .flatMap(({ exception }) => exception ?? []);
  if (labels.length === 0) return [];
  return [
    `The making of exceptions is not drawn: ${namedFew([...new Set(labels)])}. The scenario ${ERROR_SCENARIO} draws it.`,
  ];
}

/** What a walk found, and how sure it is that there is no more. */
export interface Findings {
  passages: Passage[];
  hasGaps?: boolean;
  outOfTime?: boolean;
}

function closingNotes({ hasGaps, outOfTime }: Findings, isEmpty: boolean): string[] {
  if (outOfTime) return [OUT_OF_TIME_NOTE];
  return isEmpty ? [hasGaps ? NONE_FOUND_NOTE : NO_CALLS_NOTE] : [];
}

/** Keeps emphasis, roles, references and substitutions from being read into a caption. */
export function escapeRst(text: string): string {
  return text.replace(/[\\*`|]|_(?![\p{L}\p{N}])/gu, '\\$&');
}

function rstBlock(renderer: Renderer, caption: string, source: string): string {
  const body = source.split('\n').map((line) => `   ${line}`);
  const directive = `.. ${RENDERINGS[renderer].directive}::`;
  return [directive, `   :caption: ${escapeRst(caption)}`, '', ...body].join('\n');
}

export function draftDiagram(
  request: FlowRequest,
  findings: Findings,
  scenario: string,
  renderer: Renderer,
): DraftDiagram {
  const passages = withoutRepeats(passagesFor(scenario, findings.passages));
  const calls = callsIn(passages).map(({ in_handler, ...call }) =>
    scenario === ERROR_SCENARIO ? { ...call, in_handler } : call,
  );
  const entryFile = listedName(request.entry_point.file);
  const files = [...new Set([entryFile, ...calls.map(({ to }) => to)])];
  const source = RENDERINGS[renderer].write({
    title: request.feat_title,
    participants: participantsFor(files),
    steps: [
      ...stepsOf(passages),
      ...closingNotes(findings, calls.length === 0).map((text): Step => ({
        kind: 'note',
        over: entryFile,
        text,
      })),
    ],
  });
  const suffix = scenario === 'default' ? '' : `, scenario: ${scenario}`;
  const caption = plainLabel(`${request.feat_id} ${CAPTION_PHRASE}${suffix}`);
  return {
    scenario,
    renderer,
    caption,
    diagram_block: rstBlock(renderer, caption, source),
    source,
    element_count: files.length + calls.length,
    participant_count: files.length,
    message_count: calls.length,
    calls,
  };
}

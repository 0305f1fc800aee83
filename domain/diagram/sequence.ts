import { DiagramIds } from './ids.js';

export const RENDERERS = ['mermaid', 'plantuml'] as const;
export type Renderer = (typeof RENDERERS)[number];

/** Every string in the model is plain text. The emitters make it safe. */
export interface SequenceDiagram {
  title?: string;
  /** In the order in which they are drawn. */
  participants: Participant[];
  steps: Step[];
}

export interface Participant {
  /** What steps call this participant. */
  key: string;
  label: string;
  /** What the id in the diagram's source is made from; the key by default. */
  idHint?: string;
  /** Drawn as a person. */
  actor?: boolean;
}

export type Step = Message | Note | Block;

export type Arrow = 'sync' | 'async' | 'reply';

export interface Message {
  kind: 'message';
  from: string;
  to: string;
  label: string;
  arrow: Arrow;
}

export interface Note {
  kind: 'note';
  over: string;
  text: string;
}

/** A frame around steps. Only `alt` has further branches. */
export type Block =
  ({ kind: 'opt' | 'loop' | 'break' } & Branch) | ({ kind: 'alt'; otherwise: Branch[] } & Branch);

export interface Branch {
  label: string;
  steps: Step[];
}

/** How one renderer spells each line. Ids and texts arrive already safe. */
export interface SequenceSyntax {
  opening: string[];
  closing: string[];
  /** What the top-level lines start with. */
  margin: string;
  arrows: Record<Arrow, string>;
  text(plain: string): string;
  /** A label that a frame cannot hold is drawn as a note inside the frame. */
  fitsFrame(label: string): boolean;
  participant(keyword: 'actor' | 'participant', id: string, label: string): string;
  message(from: string, arrow: string, to: string, label: string): string;
  note(over: string, text: string): string;
}

const INDENT = '    ';

function firstParticipant([step]: Step[]): string | undefined {
  if (step?.kind === 'message') return step.from;
  if (step?.kind === 'note') return step.over;
  return step && firstParticipant(step.steps);
}

export function writeSequence(diagram: SequenceDiagram, syntax: SequenceSyntax): string {
  const ids = new DiagramIds();
  const declared = new Map(
    diagram.participants.map(({ key, idHint }) => [key, ids.idFor(key, idHint)]),
  );

  function idOf(key: string): string {
    const id = declared.get(key);
    if (id === undefined) throw new Error(`A step names "${key}", which is not a participant.`);
    return id;
  }

  function branchLines(keyword: string, { label, steps }: Branch): string[] {
    const body = steps.flatMap(stepLines).map((line) => INDENT + line);
    const text = syntax.text(label);
    const over = firstParticipant(steps) ?? diagram.participants[0]?.key;
    if (syntax.fitsFrame(text) || over === undefined) return [`${keyword} ${text}`, ...body];
    return [keyword, INDENT + syntax.note(idOf(over), text), ...body];
  }

  function stepLines(step: Step): string[] {
    if (step.kind === 'note') return [syntax.note(idOf(step.over), syntax.text(step.text))];
    if (step.kind === 'message') {
      const arrow = syntax.arrows[step.arrow];
      return [syntax.message(idOf(step.from), arrow, idOf(step.to), syntax.text(step.label))];
    }
    const otherwise = step.kind === 'alt' ? step.otherwise : [];
    const elseLines = otherwise.flatMap((branch) => branchLines('else', branch));
    return [...branchLines(step.kind, step), ...elseLines, 'end'];
  }

  const body = [
    ...(diagram.title ? [`title ${syntax.text(diagram.title)}`] : []),
    ...diagram.participants.map(({ key, label, actor }) =>
      syntax.participant(actor ? 'actor' : 'participant', idOf(key), syntax.text(label)),
    ),
    ...diagram.steps.flatMap(stepLines),
  ];
  const indented = body.map((line) => syntax.margin + line);
  return [...syntax.opening, ...indented, ...syntax.closing].join('\n');
}

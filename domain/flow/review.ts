import { plainLabel } from '../diagram/labels.js';
import { CLOSING_NOTES, escapeRst, type DraftDiagram } from './diagram.js';
import type { Review, ReviewAxis } from './result.js';
import { CONVENTIONS_FILE } from './tailoring.js';

export interface ReviewContext {
  featId: string;
  maxParticipants: number;
  /** Undefined if no parser was run. */
  parsed?: { problem: string | undefined };
}

function passed(reason: string): ReviewAxis {
  return { passed: true, reason };
}

function failed(reason: string, severity: ReviewAxis['severity'] = 'critical'): ReviewAxis {
  return { passed: false, reason, severity };
}

function traceToParent(caption: string, featId: string): ReviewAxis {
  const id = plainLabel(featId);
  return id !== '' && caption.includes(escapeRst(id))
    ? passed(`The caption names ${id}.`)
    : failed('The caption does not name the feature. Give a feat_id that can be printed.');
}

function parserClean({ parsed }: ReviewContext): ReviewAxis {
  if (!parsed) return { passed: 'n/a', reason: 'PlantUML was not run.' };
  if (parsed.problem === undefined) return passed('The Mermaid parser accepts the diagram.');
  return failed(`${parsed.problem} Lower max_depth, or use PlantUML.`);
}

function requiredElements({ source, participant_count, message_count }: DraftDiagram): ReviewAxis {
  if (participant_count >= 2 && message_count >= 1)
    return passed('It has participants and messages.');
  return CLOSING_NOTES.some((note) => source.includes(note))
    ? passed('A diagram that says why it has no calls is exempt.')
    : failed('A sequence diagram needs two participants and a message.');
}

function withinBounds(count: number, limit: number): ReviewAxis {
  return count <= limit
    ? passed(`Participants: ${count}, of at most ${limit}.`)
    : failed(
        `Participants: ${count}, over the limit of ${limit}. To allow them, raise element_count_max in ${CONVENTIONS_FILE}. A smaller max_depth draws fewer.`,
        'warning',
      );
}

/** Reads the block as it would be published. No model takes part. */
export function reviewDiagram(diagram: DraftDiagram, context: ReviewContext): Review {
  const caption = /^ {3}:caption: (.+)$/m.exec(diagram.diagram_block)?.[1] ?? '';
  const axes = {
    trace_to_parent: traceToParent(caption, context.featId),
    caption_present: caption
      ? passed('The block has a caption.')
      : failed('The block has no caption.'),
    parser_clean: parserClean(context),
    required_elements_for_type: requiredElements(diagram),
    element_count_within_bounds: withinBounds(diagram.participant_count, context.maxParticipants),
  };
  const blockers = Object.entries(axes).flatMap(([name, { severity }]) =>
    severity === 'critical' ? [name] : [],
  );
  return {
    parent_need_id: context.featId,
    diagram_type: 'feat_flow_extract',
    renderer: diagram.renderer,
    axes,
    overall: blockers.length > 0 ? 'fail' : 'pass',
    blockers,
  };
}

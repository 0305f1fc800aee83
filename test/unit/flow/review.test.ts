import { describe, expect, test } from 'vitest';
import { draftDiagram } from '../../../domain/flow/diagram.js';
import { flowRequestSchema } from '../../../domain/flow/request.js';
import { reviewDiagram } from '../../../domain/flow/review.js';
import { CSV_REQUEST } from '../../fixtures/flow/csv.js';

describe('the review', () => {
  const request = flowRequestSchema.parse({ ...CSV_REQUEST, feat_id: '*F_\n.. raw::' });
  const draft = draftDiagram(request, { passages: [] }, 'default', 'mermaid');
  const context = { featId: request.feat_id, maxParticipants: 7, parsed: { problem: undefined } };

  test('passes a caption whose markup is escaped', () => {
    expect(draft.diagram_block).toContain(':caption: \\*F\\_ .. raw:: — flow from entry point\n');
    expect(reviewDiagram(draft, context).overall).toBe('pass');
  });

  test.each([
    [{}, { featId: 'other' }, ['trace_to_parent']],
    [{ diagram_block: '.. mermaid::' }, {}, ['trace_to_parent', 'caption_present']],
    [{}, { parsed: { problem: 'Bad line.' } }, ['parser_clean']],
    [{ source: 'sequenceDiagram' }, {}, ['required_elements_for_type']],
  ])('blocks on a critical finding (%#)', (changes, contextChanges, blockers) => {
    const review = reviewDiagram({ ...draft, ...changes }, { ...context, ...contextChanges });
    expect(review).toMatchObject({ overall: 'fail', blockers });
  });
});

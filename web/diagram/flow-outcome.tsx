import type { ReactNode } from 'react';
import type { FlowDiagram, FlowEntries, FlowResult } from '../../domain/flow/result.js';
import { Diagram } from '../content/diagram.js';
import { Source } from '../content/markdown.js';
import { Notice, Warnings } from '../ui/notice.js';
import { inPlainWords } from '../ui/problem-text.js';
import { counted } from '../words.js';

function Scenario({ diagram }: { diagram: FlowDiagram }): ReactNode {
  const { caption, renderer, source, participant_count, message_count, calls, review } = diagram;
  const inferred = calls.filter((call) => call.inferred).length;
  const failed = Object.values(review.axes).filter(({ passed }) => passed === false);
  return (
    <div className="stack tight">
      <div>
        <h3>{caption}</h3>
        <p className="facts-line">
          <span>{counted(participant_count, 'participant')}</span>
          <span>{counted(message_count, 'message')}</span>
          {inferred > 0 && <span>{counted(inferred, 'inferred call')}</span>}
        </p>
      </div>
      <Warnings warnings={failed.map(({ reason }) => inPlainWords(reason))} />
      {renderer === 'mermaid' ? (
        <Diagram source={source} name={caption} />
      ) : (
        <pre tabIndex={0}>{source}</pre>
      )}
      <Source label="As reStructuredText" text={diagram.diagram_block} />
    </div>
  );
}

export function FlowOutcome({ result }: { result: FlowResult | FlowEntries }): ReactNode {
  if ('entries' in result) {
    const text = result.entries.map(({ file, symbol }) => `${file}:${symbol}`).join('\n');
    return <Source label="Routes and commands" text={text} />;
  }
  if (result.status === 'needs_confirmation') {
    const { rationale, tailoring_patch } = result.proposal;
    return (
      <>
        <Notice tone="warn">{rationale}</Notice>
        <Source label={`To add to ${tailoring_patch.target_file}`} text={tailoring_patch.patch} />
      </>
    );
  }
  const { status, diagrams, notes, unresolved, not_followed = [] } = result;
  return (
    <>
      {status === 'review_failed' && <Notice tone="bad">The diagram failed its review.</Notice>}
      {diagrams.map((diagram) => (
        <Scenario key={diagram.scenario} diagram={diagram} />
      ))}
      <Warnings warnings={notes.map((note) => inPlainWords(note))} />
      {unresolved.length > 0 && (
        <Source
          label={`${counted(unresolved.length, 'call')} that could not be resolved`}
          text={unresolved.map(({ from, line, label }) => `${from}:${line}  ${label}`).join('\n')}
        />
      )}
      {not_followed.length > 0 && (
        <Source
          label={`${counted(not_followed.length, 'import')} not followed`}
          text={not_followed
            .map(({ from, module, reason }) => `${from}  ${module}  (${reason.replace('_', ' ')})`)
            .join('\n')}
        />
      )}
    </>
  );
}

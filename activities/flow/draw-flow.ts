import type { Analysis } from '../../adapters/code/analysis.js';
import type { Language } from '../../adapters/code/language.js';
import { languageOf, LANGUAGES } from '../../adapters/code/languages.js';
import { runAnalysis } from '../../adapters/code/run-analysis.js';
import { findMermaidProblem } from '../../adapters/diagram/mermaid.js';
import type { Store } from '../../adapters/store/store.js';
import { unprocessable } from '../../domain/errors.js';
import { draftDiagram } from '../../domain/flow/diagram.js';
import { checkFlowRequest, listedName, type FlowRequest } from '../../domain/flow/request.js';
import type { FlowCall, FlowDiagram, FlowResult } from '../../domain/flow/result.js';
import { reviewDiagram } from '../../domain/flow/review.js';
import { resolveTailoring, type Tailoring } from '../../domain/flow/tailoring.js';
import type { CallChain } from '../../domain/flow/walk.js';
import { ProjectFiles } from './project-files.js';

export interface FlowContext {
  store: Pick<Store, 'read'>;
  /** The store's folder. */
  workspace: string;
  signal?: AbortSignal;
}

function entryLanguage(file: string): Language {
  const language = languageOf(file);
  if (language) return language;
  const extensions = LANGUAGES.flatMap(({ grammars }) => Object.keys(grammars)).join(', ');
  throw unprocessable(
    'unsupported_language',
    `entry_point.file ${file} is not in a language that Plenum reads. It reads ${extensions}.`,
  );
}

function entryNotFound({ entry_point: entry }: FlowRequest, { syntaxErrors }: Analysis): Error {
  const broken = syntaxErrors.find(({ file }) => file === listedName(entry.file));
  const hint = broken ? ` (it has a syntax error at line ${broken.line})` : '';
  return unprocessable(
    'entry_symbol_not_found',
    `entry_point.symbol ${entry.symbol} not found in ${entry.file}${hint}`,
  );
}

async function readCalls(
  request: FlowRequest,
  files: ProjectFiles,
  signal?: AbortSignal,
): Promise<CallChain> {
  const { file, symbol } = request.entry_point;
  const language = entryLanguage(file);
  const { sources, names } = await files.sources(language);
  const entry = { file: files.mountedPath(listedName(file)), symbol };
  const job = { ...sources, entry, maxDepth: request.max_depth, names: Object.fromEntries(names) };
  const analysis = await runAnalysis(language, job, signal);
  if (!analysis.chain) throw entryNotFound(request, analysis);
  const warnings = analysis.syntaxErrors.map(
    (error) =>
      `Warning: ${error.file} has a syntax error at line ${error.line}. Only what could be read is drawn.`,
  );
  return {
    ...analysis.chain,
    notes: [...files.notes, ...warnings, ...analysis.notes, ...analysis.chain.notes],
  };
}

async function reviewedDiagram(
  request: FlowRequest,
  calls: FlowCall[],
  scenario: string,
  { renderer, maxParticipants }: Tailoring,
): Promise<FlowDiagram> {
  const draft = draftDiagram(request, calls, scenario, renderer);
  const parsed =
    renderer === 'mermaid' ? { problem: await findMermaidProblem(draft.source) } : undefined;
  const review = reviewDiagram(draft, { featId: request.feat_id, maxParticipants, parsed });
  return { ...draft, review };
}

/** From a request to reviewed diagrams. It writes nothing, so it is safe to run twice. */
export async function drawFlow(request: FlowRequest, context: FlowContext): Promise<FlowResult> {
  checkFlowRequest(request);
  const files = new ProjectFiles(context.store, context.workspace, request);
  const tailoring = resolveTailoring(request, await files.tailoring());
  if ('rationale' in tailoring) return { status: 'needs_confirmation', proposal: tailoring };

  const { calls, unresolved, notes } = await readCalls(request, files, context.signal);
  const diagrams = await Promise.all(
    tailoring.scenarios.map((scenario) => reviewedDiagram(request, calls, scenario, tailoring)),
  );
  const isBlocked = diagrams.some(({ review }) => review.blockers.length > 0);
  return { status: isBlocked ? 'review_failed' : 'ok', diagrams, unresolved, notes };
}

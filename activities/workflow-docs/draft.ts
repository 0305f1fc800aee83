import type { Model } from '../../adapters/models/model.js';
import { tooLarge } from '../../domain/errors.js';
import { estimateTokens } from '../../domain/participant/tokens.js';
import { findingsOf, withKnownSubjects } from '../../domain/workflow-docs/check-process.js';
import { deriveProcess } from '../../domain/workflow-docs/derive/derive-process.js';
import { nameInPath } from '../../domain/workflow-docs/layout.js';
import { processSchema, type Process } from '../../domain/workflow-docs/process.js';
import { systemPrompt, userPrompt, type Draft } from '../../domain/workflow-docs/prompt.js';
import type { Inputs } from '../../adapters/store/workflow-docs/inputs.js';

export function deriveByRules({ prd, brief }: Inputs): Process {
  return deriveProcess({ prd: prd.text, brief, fallbackName: nameInPath(prd.path) });
}

/** One answer of the model, with what the checks find wrong with it. */
export async function draftByModel(
  model: Model,
  inputs: Inputs,
  rejected: Draft | undefined,
  signal: AbortSignal | undefined,
): Promise<Draft> {
  const derived = deriveByRules(inputs);
  const system = systemPrompt(inputs.settings.lang);
  const sources = {
    prd: inputs.prd.text,
    brief: inputs.brief,
    derived,
    findings: rejected?.findings ?? [],
  };
  const room = model.promptTokens(processSchema);
  // Where its last answer does not fit beside the PRD, the model gets the findings alone.
  const prompt = [
    userPrompt({ ...sources, lastAnswer: rejected?.process }),
    userPrompt(sources),
  ].find((candidate) => estimateTokens(system + candidate) <= room);
  if (prompt === undefined) {
    throw tooLarge(
      'model_context_exceeded',
      `${inputs.prd.path} does not fit the ${model.contextTokens} tokens of ${model.id}. Raise the provider's context_tokens, split the PRD, or use the method "rules".`,
    );
  }
  const { output } = await model.generate({ system, prompt, schema: processSchema, signal });
  const process = withKnownSubjects(output, derived);
  return { process, findings: findingsOf(process, derived) };
}

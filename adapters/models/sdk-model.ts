import { PlenumError, upstreamRefused } from '../../domain/errors.js';
import { readJsonReply } from '../../domain/participant/json-reply.js';
import { estimateTokens } from '../../domain/participant/tokens.js';
import type { Metrics } from '../metrics.js';
import { checkModel } from './check.js';
import { completer, type Completion } from './completion.js';
import type { Model, ModelReply, ModelRequest, TokenUsage } from './model.js';
import { outputFormat } from './output-format.js';
import { assertKey, modelId, type ModelSettings } from './provider.js';

/** For the chat template and the note of a repair attempt. */
const OVERHEAD_TOKENS = 200;
const CUT_OFF = 'it was cut off at the output limit';

export function sdkModel(settings: ModelSettings, metrics?: Metrics): Model {
  const id = modelId(settings);
  const key = `providers.${settings.provider}`;
  const complete = completer(settings);

  async function askWithRepair<Output>(
    request: ModelRequest<Output>,
    signal: AbortSignal,
    tokens: TokenUsage,
  ): Promise<Output> {
    const format = outputFormat(request.schema);
    const system = `${request.system}\n\n${format.instruction}`;
    const maxOutputTokens = request.maxOutputTokens ?? settings.maxOutputTokens;
    const ask = async (prompt: string): Promise<{ output: Output } | { problem: string }> => {
      const completion = await complete({ system, prompt, format, maxOutputTokens, signal });
      tokens.input += completion.tokens.input;
      tokens.output += completion.tokens.output;
      metrics?.tokens.inc({ model: id, direction: 'input' }, completion.tokens.input);
      metrics?.tokens.inc({ model: id, direction: 'output' }, completion.tokens.output);
      assertAnswered(completion);
      // Whatever parses in a reply that was cut off may be a draft.
      if (completion.ending === 'cut_off') return { problem: CUT_OFF };
      return readJsonReply(completion.text, request.schema, format.keys);
    };

    const first = await ask(request.prompt);
    if ('output' in first) return first.output;
    const second = await ask(`${request.prompt}\n\n${repairNote(first.problem)}`);
    if ('output' in second) return second.output;
    const advice =
      second.problem === CUT_OFF
        ? `Raise ${key}.max_output_tokens.`
        : 'Try again, or use another model.';
    throw upstreamRefused(
      'invalid_reply',
      `${id} gave no usable reply, even after one repair attempt: ${second.problem}. ${advice}`,
    );
  }

  function assertAnswered({ ending, tokens }: Completion): void {
    if (ending === 'refused') {
      throw upstreamRefused('model_refused', `${id} declined to answer. Try another model.`);
    }
    if (ending === 'prompt_truncated') {
      throw upstreamRefused(
        'model_context_exceeded',
        `${id} read only ${tokens.input} tokens of a longer prompt. Raise the server's context length, or set ${key}.context_tokens to it.`,
      );
    }
  }

  async function generate<Output>(request: ModelRequest<Output>): Promise<ModelReply<Output>> {
    assertKey(settings);
    const deadline = AbortSignal.timeout(settings.timeoutMs);
    const signal = request.signal ? AbortSignal.any([request.signal, deadline]) : deadline;
    const tokens = { input: 0, output: 0 };
    try {
      return { output: await askWithRepair(request, signal, tokens), tokens };
    } catch (error) {
      request.signal?.throwIfAborted();
      const failure = deadline.aborted ? timedOut() : error;
      if (!(failure instanceof PlenumError) || tokens.input === 0) throw failure;
      throw new PlenumError({ ...failure.problem, tokens });
    }
  }

  function timedOut(): PlenumError {
    return upstreamRefused(
      'model_timeout',
      `${id} timed out after ${settings.timeoutMs / 1000} s. Raise ${key}.timeout, or use a faster model.`,
    );
  }

  return {
    id,
    contextTokens: settings.contextTokens,
    promptTokens: (schema) =>
      settings.contextTokens -
      settings.maxOutputTokens -
      estimateTokens(outputFormat(schema).instruction) -
      OVERHEAD_TOKENS,
    generate,
    check: () => checkModel(settings),
  };
}

function repairNote(problem: string): string {
  return `Your last reply could not be used: ${problem}. Answer again, briefly, with exactly one complete JSON object.`;
}

import { upstreamRefused } from '../../domain/errors.js';
import { estimateTokens } from '../../domain/participant/tokens.js';
import { classify, refusesStructuredOutput, statusInBody, unreachable } from './failures.js';
import type { TokenUsage } from './model.js';
import type { OutputFormat } from './output-format.js';
import { languageModel, modelId, type ModelSettings } from './provider.js';

export interface CompletionRequest {
  system: string;
  prompt: string;
  format: OutputFormat;
  maxOutputTokens: number;
  signal: AbortSignal;
}

export interface Completion {
  text: string;
  ending: 'complete' | 'cut_off' | 'refused' | 'prompt_truncated';
  tokens: TokenUsage;
}

/** No tokenizer packs text this tightly, so a lower count means that the server dropped some. */
const MOST_CHARACTERS_PER_TOKEN = 7;
const SMALLEST_CONTEXT = 2000;

/** One call to the model. Once the server refuses a schema, that one goes in the prompt alone. */
export function completer(
  settings: ModelSettings,
): (request: CompletionRequest) => Promise<Completion> {
  const refused = new Set<string>();

  return async function complete(request): Promise<Completion> {
    const { APICallError } = await import('ai');
    const schema = JSON.stringify(request.format.jsonSchema);
    const wasStructured = settings.structuredOutput && !refused.has(schema);
    try {
      return await callSdk(settings, request, wasStructured);
    } catch (error) {
      // The SDK's errors hold the request and the response, so none of them is passed on.
      request.signal.throwIfAborted();
      if (!APICallError.isInstance(error)) {
        throw error instanceof TypeError ? unreachable(error, settings) : notAModel(settings);
      }
      const { statusCode, responseHeaders: headers = {}, responseBody: body } = error;
      if (statusCode === undefined || body === undefined) throw unreachable(error, settings);
      const status = statusCode < 300 ? statusInBody(body) : statusCode;
      if (status === undefined) throw notAModel(settings);
      const failure = { status, headers, body };
      if (!wasStructured || !refusesStructuredOutput(failure)) throw classify(failure, settings);
      refused.add(schema);
      return complete(request);
    }
  };
}

async function callSdk(
  settings: ModelSettings,
  { system, prompt, format, maxOutputTokens, signal }: CompletionRequest,
  structured: boolean,
): Promise<Completion> {
  const { generateText, Output } = await import('ai');
  // The SDK would print its warnings among the service's JSON logs.
  globalThis.AI_SDK_LOG_WARNINGS = false;
  const json = { type: 'json', name: 'reply', schema: format.jsonSchema } as const;
  const strictness = { strictJsonSchema: format.strict };
  const { text, finishReason, usage } = await generateText({
    model: await languageModel(settings),
    system,
    prompt,
    // Asks for JSON but takes the raw text: the SDK's parser gives up on prose and reasoning.
    ...(structured && { output: { ...Output.text(), responseFormat: Promise.resolve(json) } }),
    providerOptions: { openai: strictness, compatible: strictness },
    maxOutputTokens,
    maxRetries: 0,
    abortSignal: signal,
  });
  // A server that counts nothing must not make a token budget endless.
  const tokens = {
    input: usage.inputTokens || estimateTokens(system + prompt),
    output: usage.outputTokens || estimateTokens(text),
  };
  const truncated = settings.kind === 'openai-compatible' && dropsText(system + prompt, tokens);
  const ending = truncated ? 'prompt_truncated' : endingOf(finishReason);
  return { text: settings.redact(text), ending, tokens };
}

function endingOf(finishReason: string): Completion['ending'] {
  if (finishReason === 'content-filter') return 'refused';
  return finishReason === 'length' ? 'cut_off' : 'complete';
}

/** Ollama cuts a prompt down to its context and answers as if it had read it all. */
function dropsText(sent: string, { input }: TokenUsage): boolean {
  const withoutRuns = sent.replace(/(.)\1+/gs, '$1');
  return input >= SMALLEST_CONTEXT && withoutRuns.length / input > MOST_CHARACTERS_PER_TOKEN;
}

function notAModel(settings: ModelSettings): Error {
  return upstreamRefused(
    'model_invalid_response',
    `The server of ${modelId(settings)} did not answer in the ${settings.kind} format. Check kind and base_url in providers.${settings.provider}.`,
  );
}

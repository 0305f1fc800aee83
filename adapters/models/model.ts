import type { z } from 'zod';

export interface TokenUsage {
  input: number;
  output: number;
}

export interface ModelRequest<Output> {
  system: string;
  prompt: string;
  /** Describes a JSON object. */
  schema: z.ZodType<Output>;
  maxOutputTokens?: number;
  signal?: AbortSignal;
}

export interface ModelReply<Output> {
  output: Output;
  /** Of all the calls made, a repair attempt included. */
  tokens: TokenUsage;
}

export interface ModelCheck {
  ok: boolean;
  detail: string;
}

export interface Model {
  /** `provider/model`. */
  readonly id: string;
  readonly contextTokens: number;
  /** What is left of the context for `system` and `prompt`, beside the schema and the reply. */
  promptTokens(schema: z.ZodType): number;
  /**
   * Gives output that passed the schema, after one repair attempt at most. A passing fault
   * (rate limit, 5xx, network) throws `TransientError`; any other throws `PlenumError`, with
   * `tokens` in its problem if some were used.
   */
  generate<Output>(request: ModelRequest<Output>): Promise<ModelReply<Output>>;
  /** Asks the provider about the model, at no cost in tokens. It reports a fault, never throws. */
  check(): Promise<ModelCheck>;
}

export interface Models {
  /** The model of that `provider/model` name, else the default one; undefined if neither is set. */
  get(id?: string): Model | undefined;
}

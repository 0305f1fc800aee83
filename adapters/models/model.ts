import type { z } from 'zod';

export interface TokenUsage {
  input: number;
  output: number;
}

export interface ModelRequest<Output> {
  system: string;
  prompt: string;
  schema: z.ZodType<Output>;
  maxOutputTokens?: number;
  signal?: AbortSignal;
}

export interface ModelReply<Output> {
  output: Output;
  /** Of all the calls made, a repair attempt included. */
  tokens: TokenUsage;
}

export interface Model {
  /** `provider/model`. */
  readonly id: string;
  readonly contextTokens: number;
  /**
   * Gives output that passed the schema, after one repair attempt at most. A passing fault
   * (rate limit, 5xx, network) throws `TransientError`; any other throws `PlenumError`.
   */
  generate<Output>(request: ModelRequest<Output>): Promise<ModelReply<Output>>;
}

export interface Models {
  /** The model of that `provider/model` name, else the default one; undefined if neither is set. */
  get(id?: string): Model | undefined;
}

import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { CallToolResult, ToolAnnotations } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import type { ApiClient } from '../../client/client.js';
import { PlenumError } from '../../domain/errors.js';

export interface ToolContext {
  api: ApiClient;
  /** Who the user is, where the service has no tokens. A tool's arguments never say that. */
  author: string | undefined;
  /** Fires when the client gives up on the call. */
  signal: AbortSignal;
}

interface ToolSpec<Input extends z.ZodObject> {
  name: string;
  title: string;
  description: string;
  input: Input;
  effect: keyof typeof ANNOTATIONS;
  call(input: z.output<Input>, context: ToolContext): Promise<object>;
}

export type Tool = (server: McpServer, context: Omit<ToolContext, 'signal'>) => void;

const ANNOTATIONS = {
  reads: { readOnlyHint: true },
  adds: { readOnlyHint: false, destructiveHint: false },
  replaces: { readOnlyHint: false, destructiveHint: true },
} satisfies Record<string, ToolAnnotations>;

/** A value that goes into a URL's path. `.` and `..` would lead to another route. */
export const pathPart = z
  .string()
  .min(1)
  .refine((value) => value !== '.' && value !== '..', 'expected a name or a path');

function answer(value: object): CallToolResult {
  return {
    content: [{ type: 'text', text: JSON.stringify(value) }],
    structuredContent: { ...value },
  };
}

export function tool<Input extends z.ZodObject>(spec: ToolSpec<Input>): Tool {
  const { name, title, description, effect } = spec;
  const inputSchema: z.ZodObject = spec.input;
  return (server, context) => {
    const config = { title, description, inputSchema, annotations: ANNOTATIONS[effect] };
    server.registerTool(name, config, async (input, { signal }) => {
      try {
        return answer(await spec.call(input as z.output<Input>, { ...context, signal }));
      } catch (error) {
        if (error instanceof PlenumError) return { ...answer(error.problem), isError: true };
        throw error;
      }
    });
  };
}

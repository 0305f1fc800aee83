import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readBody } from 'node:stream/consumers';

export type WireFormat = 'anthropic' | 'openai';

export interface RecordedRequest {
  format: WireFormat;
  model: string;
  system: string;
  /** The user's messages. */
  prompt: string;
  /** The persona that a participant's prompt is for. */
  persona: string | undefined;
  /** It asks for structured output. */
  structured: boolean;
  headers: IncomingHttpHeaders;
  body: WireRequest;
  receivedAt: number;
  /** The client hung up before the answer. */
  aborted: boolean;
}

interface Completion {
  /** Sent as JSON text, or as the tool's input if the request forces a tool. */
  json?: unknown;
  text?: string;
  /** Sent in the wire format's own field for reasoning. */
  reasoning?: string;
  finish?: 'stop' | 'length' | 'refusal';
  /** 100 in and 20 out by default; null leaves the counts out. */
  usage?: { input: number; output: number } | null;
}

export type ModelAnswer =
  | Completion
  | { fault: keyof typeof FAULTS; headers?: Record<string, string> }
  | { status: number; body: unknown; headers?: Record<string, string> }
  | { hang: true };

export type Responder = (request: RecordedRequest) => ModelAnswer | Promise<ModelAnswer>;

interface WireRequest {
  model: string;
  system?: Content;
  messages: { role: string; content: Content }[];
  tools?: { name: string }[];
  [key: string]: unknown;
}

type Content = string | { text?: string }[];

/** Status, error type and message, in each wire format. */
const FAULTS = {
  rate_limit: {
    anthropic: [429, 'rate_limit_error', 'Too many requests this minute.'],
    openai: [429, 'rate_limit_exceeded', 'Too many requests this minute.'],
  },
  overloaded: {
    anthropic: [529, 'overloaded_error', 'Overloaded'],
    openai: [503, 'server_error', 'Overloaded'],
  },
  unauthorized: {
    anthropic: [401, 'authentication_error', 'invalid x-api-key: {key}'],
    openai: [401, 'invalid_api_key', 'Incorrect API key provided: {key}'],
  },
  quota: {
    anthropic: [429, 'enforced_spend_limit_reached', 'The spending limit is reached.'],
    openai: [429, 'insufficient_quota', 'The account has no credit.'],
  },
  context_length: {
    anthropic: [400, 'invalid_request_error', 'prompt is too long: 250000 tokens > 200000'],
    openai: [400, 'context_length_exceeded', 'The messages are over the limit.'],
  },
  no_structured_output: {
    anthropic: [400, 'invalid_request_error', 'output_config: not permitted'],
    openai: [400, 'invalid_request_error', 'response_format is not supported'],
  },
} as const;

const FINISH_REASONS = {
  anthropic: { stop: 'end_turn', length: 'max_tokens', refusal: 'refusal' },
  openai: { stop: 'stop', length: 'length', refusal: 'content_filter' },
};

export type ModelServer = Awaited<ReturnType<typeof startModelServer>>;

/** A loopback server that speaks Anthropic's Messages and OpenAI's Chat Completions formats. */
export async function startModelServer(
  responder: Responder = () => ({ json: { comment: 'Looks sound.', vote: 'READY' } }),
) {
  const requests: RecordedRequest[] = [];
  const models = ['test-model'];

  const server = createServer(async (incoming, response) => {
    const send = (status: number, body: unknown, headers = {}) => {
      response.writeHead(status, { 'content-type': 'application/json', ...headers });
      response.end(typeof body === 'string' ? body : JSON.stringify(body));
    };
    if (incoming.method === 'GET') return send(...listing(incoming.url ?? '', models));
    if (!/^\/v1\/(messages|chat\/completions)$/.test(incoming.url ?? '')) return send(404, {});

    const request = await record(incoming);
    requests.push(request);
    response.on('close', () => (request.aborted = !response.writableEnded));
    const answer = await responder(request);
    if ('hang' in answer) return;
    if ('status' in answer) return send(answer.status, answer.body, answer.headers);
    if ('fault' in answer) return send(...fault(answer.fault, request), answer.headers);
    send(200, (request.format === 'anthropic' ? anthropicBody : openaiBody)(answer, request));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;

  return {
    url,
    requests,
    /** What `GET /v1/models` lists. */
    models,
    /** For `providers` in plenum.yaml. The first two need their API key in the environment. */
    providers: {
      anthropic: { base_url: url },
      openai: { base_url: url },
      local: { kind: 'openai-compatible', base_url: url },
    },
    /** Replaces the responder and forgets the requests so far. */
    respond(next: Responder) {
      responder = next;
      requests.length = 0;
    },
    requestsOf: (persona: string) => requests.filter((request) => request.persona === persona),
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

/** Gives the answers in order, and then the last one for ever. */
export function inOrder(...answers: ModelAnswer[]): Responder {
  let calls = 0;
  return () => answers[Math.min(calls++, answers.length - 1)];
}

/** A script of answers for each persona. */
export function byPersona(scripts: Record<string, ModelAnswer[]>): Responder {
  const responders = new Map(
    Object.entries(scripts).map(([persona, answers]) => [persona, inOrder(...answers)]),
  );
  return (request) =>
    responders.get(request.persona ?? '')?.(request) ?? { status: 400, body: 'No script.' };
}

async function record(incoming: IncomingMessage): Promise<RecordedRequest> {
  const body: WireRequest = JSON.parse(await readBody(incoming));
  const textOf = (content: Content = '') =>
    typeof content === 'string' ? content : content.map((part) => part.text).join('\n');
  const said = (...roles: string[]) =>
    body.messages
      .filter(({ role }) => roles.includes(role))
      .map(({ content }) => textOf(content))
      .join('\n');
  const system = textOf(body.system) + said('system', 'developer');
  return {
    format: incoming.url?.endsWith('/messages') ? 'anthropic' : 'openai',
    model: body.model,
    system,
    prompt: said('user'),
    persona: /under the name "(.+?)"/.exec(system)?.[1],
    structured: Boolean(body.response_format ?? body.output_config ?? body.tools),
    headers: incoming.headers,
    body,
    receivedAt: Date.now(),
    aborted: false,
  };
}

function listing(url: string, models: string[]): [number, unknown] {
  if (url === '/v1/models') return [200, { data: models.map((id) => ({ id })) }];
  const id = models.find((model) => url === `/v1/models/${model}`);
  return id ? [200, { id }] : [404, { error: { message: 'No such model.' } }];
}

function fault(name: keyof typeof FAULTS, { format, headers }: RecordedRequest): [number, unknown] {
  const [status, type, template] = FAULTS[name][format];
  const message = template.replace('{key}', String(headers['x-api-key'] ?? headers.authorization));
  if (format === 'anthropic') return [status, { type: 'error', error: { type, message } }];
  return [status, { error: { type, code: type, message, param: null } }];
}

function anthropicBody(answer: Completion, { model, body }: RecordedRequest) {
  const { json, reasoning, finish = 'stop', usage = { input: 100, output: 20 } } = answer;
  const tool = json === undefined ? undefined : body.tools?.[0];
  const content = tool
    ? { type: 'tool_use', id: 'toolu_1', name: tool.name, input: json }
    : { type: 'text', text: answer.text ?? JSON.stringify(json) ?? '' };
  const thinking = reasoning ? [{ type: 'thinking', thinking: reasoning, signature: 'sig' }] : [];
  return {
    id: 'msg_1',
    type: 'message',
    role: 'assistant',
    model,
    content: [...thinking, content],
    stop_reason: tool && finish === 'stop' ? 'tool_use' : FINISH_REASONS.anthropic[finish],
    usage: { input_tokens: usage?.input ?? 0, output_tokens: usage?.output ?? 0 },
  };
}

function openaiBody(answer: Completion, { model }: RecordedRequest) {
  const { json, reasoning, finish = 'stop', usage = { input: 100, output: 20 } } = answer;
  const content = answer.text ?? JSON.stringify(json) ?? '';
  return {
    id: 'chatcmpl-1',
    object: 'chat.completion',
    created: 0,
    model,
    choices: [
      {
        index: 0,
        message: { role: 'assistant', content, reasoning_content: reasoning },
        finish_reason: FINISH_REASONS.openai[finish],
      },
    ],
    ...(usage && { usage: { prompt_tokens: usage.input, completion_tokens: usage.output } }),
  };
}

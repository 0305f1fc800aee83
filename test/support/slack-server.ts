import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export interface SlackMessage {
  text: string;
  blocks: { text: { type: string; text: string } }[];
}

export type TestSlack = Awaited<ReturnType<typeof startSlackServer>>;

/** An incoming webhook. Each entry pushed to `failures` answers one request. */
export async function startSlackServer() {
  const messages: SlackMessage[] = [];
  const failures: { status: number; body?: string; headers?: Record<string, string> }[] = [];
  const server = createServer(async (request, response) => {
    const message = (await json(request)) as SlackMessage;
    const isValid = message.blocks.every(({ text }) => text.text && text.text.length <= 3000);
    const failure = isValid ? failures.shift() : { status: 400, body: 'invalid_blocks' };
    if (!failure) messages.push(message);
    response.writeHead(failure?.status ?? 200, failure?.headers).end(failure?.body ?? 'ok');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/services/T0/B0/secret`;
  return {
    url,
    env: { SLACK_WEBHOOK_URL: url },
    messages,
    /** Each message as one text. */
    texts: () => messages.map(({ blocks }) => blocks.map(({ text }) => text.text).join('\n')),
    failures,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { Metrics } from '../adapters/metrics.js';

/** `/healthz` and `/metrics` for a worker that runs without the API. */
export async function startMonitor(metrics: Metrics, host: string, port: number): Promise<Server> {
  const server = createServer((request, response) => {
    if (request.url === '/healthz') return void response.end('ok\n');
    if (request.url !== '/metrics') return void response.writeHead(404).end();
    response.setHeader('content-type', metrics.registry.contentType);
    void metrics.registry.metrics().then((text) => response.end(text));
  });
  await once(server.listen(port, host), 'listening');
  return server;
}

import { cpSync, readFileSync } from 'node:fs';
import { stringify } from 'yaml';
import { packagePath } from '../../../config/package.js';
import { spawnPlenum } from '../../support/cli.js';
import '../../support/environment.js';
import { tempFolder } from '../../support/folder.js';
import { httpClient } from '../../support/http.js';

const example = readFileSync(packagePath('examples/workspace/docs/prd/kite-rentals.md'), 'utf8');

export type Plenum = Awaited<ReturnType<typeof startPlenum>>;

/** The built `plenum serve`, with its own Temporal server, on a copy of the example workspace. */
export async function startPlenum(config: object, env: Record<string, string> = {}, port = 0) {
  const folder = tempFolder();
  cpSync(packagePath('examples/workspace'), folder.root, { recursive: true });
  folder.write('plenum.yaml', stringify({ time_zone: 'Europe/Berlin', ...config }));
  const server = await spawnPlenum(['serve', '--workspace', folder.root, '--port', String(port)], {
    env,
  });
  const api = httpClient(server.url);

  async function post(path: string, body: object) {
    const answer = await api.post(path, body);
    if (answer.status >= 300) throw new Error(`${path}: ${answer.body.detail}`);
    return answer.body;
  }

  return {
    url: server.url,
    temporalUrl: server.temporal_url,
    folder,
    api,

    /** Starts a discussion through the API. `page` is its address in the dashboard. */
    async discussion(name: string, fields: object = {}) {
      const path = `docs/discussions/${name}.discussion.md`;
      const route = `/v1/discussions/${encodeURIComponent(path)}`;
      await post('/v1/discussions', { path, title: name, body: 'Rent out kites.', ...fields });
      return {
        path,
        route,
        page: `/discussions/${encodeURIComponent(path)}`,
        act: (action: string, body: object) => post(`${route}/${action}`, body),
        read: async () => (await api.get(route)).body,
      };
    },

    /** Opens a round on a copy of the example PRD, which mara owns and ann, bo and cy review. */
    async round(key: string, { title = key, ...fields }: Record<string, unknown> = {}) {
      const path = `docs/prd/${key}.md`;
      const route = `/v1/rounds/prd:${key}`;
      folder.write(path, example.replace('Online Kite Rentals', String(title)));
      await post('/v1/rounds', { document_key: key, author: 'mara', ...fields });
      return {
        path,
        page: `/rounds/prd:${key}`,
        act: (action: string, body: object) => post(`${route}/${action}`, body),
        read: async () => (await api.get(route)).body,
      };
    },

    async stop() {
      await server.stop();
      folder.remove();
    },
  };
}

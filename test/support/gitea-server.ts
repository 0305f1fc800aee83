import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { chown, copyFile, link, realpath, writeFile } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import getPort from 'get-port';
import which from 'which';

const PACKAGE = 'gitea=1.25';
const START_MS = 90_000;
/** Gitea refuses to run as root. */
const NOBODY = { uid: 65534, gid: 65534 };
/** The shell's input ends with this process, however that ends, and Gitea's folder goes with it. */
const SUPERVISOR = '"$0" web & read -r _; kill -9 $!; wait; rm -rf "$HOME" || rm -rf "$HOME"';

/** Sections of app.ini. */
export type GiteaSettings = Record<string, Record<string, string | number | boolean>>;

/** The program that PLENUM_GITEA names, or else conda-forge's, which is installed on first use. */
export async function findGitea(): Promise<string> {
  const named = process.env.PLENUM_GITEA;
  if (named) {
    const path = await which(named, { nothrow: true });
    if (path) return path;
    throw new Error(`PLENUM_GITEA is ${named}, which is no program.`);
  }
  const cache = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
  const prefix = join(cache, 'plenum-ci', PACKAGE.replace('=', '-'));
  const program = join(prefix, 'bin', 'gitea');
  if (existsSync(program)) return program;
  if (!(await which('micromamba', { nothrow: true }))) {
    throw new Error('These tests need Gitea. Install micromamba, or set PLENUM_GITEA to it.');
  }
  await execa('micromamba', ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', PACKAGE]);
  return program;
}

function appIni(root: string, port: number, more: GiteaSettings): string {
  const sections: GiteaSettings = {
    server: {
      HTTP_ADDR: '127.0.0.1',
      HTTP_PORT: port,
      ROOT_URL: `http://127.0.0.1:${port}/`,
      DISABLE_SSH: true,
      OFFLINE_MODE: true,
    },
    database: { DB_TYPE: 'sqlite3', SQLITE_JOURNAL_MODE: 'WAL', SQLITE_TIMEOUT: 20_000 },
    repository: { ROOT: join(root, 'repositories'), DEFAULT_BRANCH: 'main' },
    security: { INSTALL_LOCK: true, PASSWORD_HASH_ALGO: 'pbkdf2$1$16' },
    // Making an RSA key would take seconds.
    oauth2: { JWT_SIGNING_ALGORITHM: 'ES256' },
    webhook: { ALLOWED_HOST_LIST: 'loopback' },
    queue: { TYPE: 'channel' },
    indexer: { ISSUE_INDEXER_TYPE: 'db' },
    actions: { ENABLED: false },
    'cron.update_checker': { ENABLED: false },
    log: { LEVEL: 'Error' },
  };
  return Object.keys({ ...sections, ...more })
    .flatMap((name) => [
      `[${name}]`,
      ...Object.entries({ ...sections[name], ...more[name] }).map((pair) => pair.join(' = ')),
    ])
    .join('\n');
}

/** An empty Gitea on loopback. `token` is its site admin's, and acts as anyone through `Sudo`. */
export async function startGiteaServer(settings: GiteaSettings = {}) {
  const source = await realpath(await findGitea());
  const port = await getPort({ host: '127.0.0.1' });
  const url = `http://127.0.0.1:${port}`;
  const root = mkdtempSync(join(tmpdir(), 'plenum-gitea-'));
  const user = process.getuid?.() === 0 ? NOBODY : undefined;
  const program = join(root, 'gitea');
  const env = { HOME: root, PATH: process.env.PATH, USER: 'gitea', GITEA_WORK_DIR: root };
  const options = { ...user, cwd: root, env, extendEnv: false };
  let stop = async () => rmSync(root, { recursive: true, force: true });
  try {
    // The other user may not enter the folder that the program is installed in.
    await link(source, program).catch(() => copyFile(source, program));
    const conf = join(root, 'custom', 'conf');
    mkdirSync(conf, { recursive: true });
    await writeFile(join(conf, 'app.ini'), appIni(root, port, settings));
    for (const path of [root, join(root, 'custom'), conf, join(conf, 'app.ini')]) {
      if (user) await chown(path, user.uid, user.gid);
    }
    const server = execa('sh', ['-c', SUPERVISOR, program], {
      ...options,
      all: true,
      reject: false,
      cleanup: false,
      detached: true,
    });
    stop = async () => {
      server.stdin.end();
      await server;
    };
    const deadline = Date.now() + START_MS;
    while (!(await fetch(`${url}/api/healthz`).catch(() => undefined))?.ok) {
      if (Date.now() < deadline) await sleep(50);
      else
        throw new Error(
          `Gitea did not start: ${await stop().then(async () => (await server).all)}`,
        );
    }
    const { stdout } = await execa(
      program,
      `admin user create --admin --username site-admin --email site-admin@example.com --random-password --must-change-password=false --access-token`.split(
        ' ',
      ),
      options,
    );
    const [token] = /\b[0-9a-f]{40}\b/.exec(stdout) ?? [];
    if (!token) throw new Error(`Gitea gave no token: ${stdout}`);
    return { url, token, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

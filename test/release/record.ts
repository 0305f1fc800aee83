// `npm run record`: keeps what this version writes, for every later version to be tested against.
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { historyToJSON } from '@temporalio/common/lib/proto-utils';
import { VERSION } from '../../config/package.js';
import { RFC_KIND } from '../fixtures/round/pulls.js';
import { startGithub } from '../support/github-emulator.js';
import { startGithubForge } from '../support/github-forge.js';
import { startModelServer } from '../support/model-server.js';
import { startService, type TestService } from '../support/service.js';
import { startSmtpServer } from '../support/smtp-server.js';
import { playPulls, PULL_DOCUMENT, PULL_RECORD } from './pull-scenario.js';
import { RELEASES } from './releases.js';
import { modelAnswer, playScenario, STORED_ANSWERS, STORED_FILES } from './scenario.js';

/** The poll runs every second, and its runs are much alike. */
const MOST_OF_A_TYPE = 6;
const target = join(RELEASES, VERSION);

// Recording over a release would make its replay pass, whatever had changed.
if (VERSION.endsWith('-dev')) rmSync(target, { recursive: true, force: true });
if (existsSync(target)) {
  console.error(`${VERSION} is recorded already. Raise the version.`);
  process.exit(1);
}

/** Replay reads neither, and both describe the machine that recorded. */
function withoutMachine(key: string, value: unknown) {
  return /^(identity|stackTrace|normalName)$/.test(key) ||
    (key === 'name' && /@/.test(String(value)))
    ? ''
    : value;
}

async function saveHistories(
  { temporal }: TestService,
  counts: Record<string, number>,
  prefix = '',
) {
  for await (const { type, workflowId, runId } of temporal.workflow.list()) {
    counts[type] = (counts[type] ?? 0) + 1;
    if (counts[type] > MOST_OF_A_TYPE) continue;
    const history = await temporal.workflow.getHandle(workflowId, runId).fetchHistory();
    const saved = { workflowId, history: JSON.parse(historyToJSON(history)) };
    const file = join(target, 'histories', `${prefix}${type}-${counts[type]}.json.gz`);
    writeFileSync(file, gzipSync(JSON.stringify(saved, withoutMachine)));
  }
}

const github = await startGithub({ users: ['mara', 'ann', 'bo', 'cy'] });
const models = await startModelServer(modelAnswer);
const smtp = await startSmtpServer();
const counts: Record<string, number> = {};
mkdirSync(join(target, 'histories'), { recursive: true });

const service = await startService({
  config: {
    github: github.config,
    providers: models.providers,
    default_model: 'local/test-model',
    participants: {
      ...Object.fromEntries(
        ['architect', 'security', 'pragmatist'].map((name) => [name, { kind: 'checklist' }]),
      ),
      crashing: { kind: 'command', command: ['false'] },
      stalling: { kind: 'command', command: ['sh', '-c', 'sleep 60'] },
    },
    rounds: { generate_workflow_docs: true },
    people: { bo: { email: 'bo@example.com' } },
    mail_from: 'plenum@example.com',
    working_week: ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'],
  },
  env: { ...github.env, ...smtp.env },
});
try {
  await playScenario(service, github);
  await saveHistories(service, counts);
  for (const path of STORED_FILES) {
    cpSync(service.folder.path(path), join(target, 'workspace', path), { recursive: true });
  }
  const answers = {};
  for (const route of STORED_ANSWERS) {
    const { temporal_url, ...answer } = (await service.get(route)).body;
    answers[route] = answer;
  }
  writeFileSync(join(target, 'answers.json'), `${JSON.stringify(answers, null, 1)}\n`);
} finally {
  await service.stop();
}

const onGithub = await startService({
  config: { store: 'github', github: github.config },
  env: github.env,
});
try {
  await onGithub.post('/v1/discussions', { path: 'a.discussion.md', title: 'A', body: 'Kites.' });
  await saveHistories(onGithub, counts);
} finally {
  await Promise.all([onGithub.stop(), models.close(), smtp.close()]);
  await github.close();
}

const forge = await startGithubForge();
const onPulls = await startService({
  config: { store: 'github', github: forge.config, kinds: { rfc: RFC_KIND } },
  env: forge.env,
});
const pullCounts: Record<string, number> = {};
try {
  await playPulls(forge);
  await saveHistories(onPulls, pullCounts, 'pulls-');
  for (const path of [PULL_RECORD, PULL_DOCUMENT]) {
    const file = join(target, 'pulls', path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, (await forge.readFile(path))!);
  }
} finally {
  await onPulls.stop();
  await forge.close();
}
console.log(counts, pullCounts);

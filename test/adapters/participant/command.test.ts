import { spawn } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { createParticipants } from '../../../worker/participants.js';
import { FAMILY, familyOf, isRunning } from '../../fixtures/participant/processes.js';
import { agentsSchema, discussionText, reviewOf } from '../../fixtures/participant/support.js';

const workspace = realpathSync(mkdtempSync(join(tmpdir(), 'plenum-command-')));
const TEXT = discussionText('Rent kites. 🪁');
const KEY = 'sk-test-0123456789';
const PATIENCE = { timeout: 30_000 };

afterAll(() => rmSync(workspace, { recursive: true }));

function run(command, { env = {}, timeout = 'PT1M', review = reviewOf(TEXT), signal } = {}) {
  const config = agentsSchema.parse({
    providers: { openai: { api_key_env: 'PROXY_KEY' } },
    participants: { linter: { kind: 'command', command, timeout } },
  });
  return createParticipants(config, { env, workspace }).get('linter').review(review, signal);
}

const script = (source) => [process.execPath, '-e', source, '--'];
const reporting = (expression) =>
  script(`console.log(JSON.stringify({ comment: JSON.stringify(${expression}), vote: 'ready' }))`);
const ended = (pids) => expect.poll(() => pids.filter(isRunning), PATIENCE).toEqual([]);

describe('a command participant', PATIENCE, () => {
  it('runs in the workspace, with the discussion on stdin and the callout as one argument', async () => {
    const callout = '"$(echo hi)"; `x` *\nsecond line';
    const reply = await run(
      reporting('[process.cwd(), fs.readFileSync(0, "utf8"), process.argv.slice(1)]'),
      { review: reviewOf(TEXT, callout) },
    );
    expect(reply.vote).toBe('READY');
    expect(JSON.parse(reply.comment)).toEqual([
      workspace,
      TEXT,
      ['--callout', callout, '--templates-dir', join(workspace, 'templates')],
    ]);
  });

  it('gets none of Plenum’s secrets, under any name', async () => {
    const secrets = { OPENAI_API_KEY: KEY, GITHUB_TOKEN: 'a', PROXY_KEY: 'b', SMTP_URL: 'c' };
    const env = { ...secrets, COPY: `Bearer ${KEY}`, TEMPORAL_ADDRESS: 'd', OWN_KEY: 'e' };
    const { comment } = await run(reporting('Object.keys(process.env)'), { env });
    expect(JSON.parse(comment).filter((name) => name in env)).toEqual(['OWN_KEY']);
  });

  it('has a secret that it prints redacted', async () => {
    const env = { ANTHROPIC_API_KEY: KEY };
    expect((await run(reporting(`'${KEY}'`), { env })).comment).toBe('"[redacted]"');
    await expect(run(script(`console.error('${KEY}'); process.exit(1)`), { env })).rejects.toThrow(
      /exited with 1: \[redacted\]$/,
    );
  });

  it('may ignore a large input, log, stay silent and report tokens', async () => {
    const review = { ...reviewOf(TEXT), text: 'x'.repeat(2_000_000) };
    const silent = script(`console.log('starting\\n{"sentinel": "NO_RESPONSE"}')`);
    expect(await run(silent, { review })).toEqual({ status: 'no_response' });
    const counted = script(`console.log('{"comment": "Hi", "tokens": {"input": 5, "output": 2}}')`);
    expect((await run(counted)).tokens).toEqual({ input: 5, output: 2 });
  });

  it.each([
    ['command_not_started', 'no such program', [join(workspace, 'missing')]],
    ['command_failed', 'exited with 3', script(`console.log('{"comment": "x"}'); process.exit(3)`)],
    ['command_failed', 'ended by SIGKILL', script(`process.kill(process.pid, 'SIGKILL')`)],
    ['invalid_reply', 'no JSON object', script(`console.log('VOTE: READY')`)],
    ['limit_exceeded', '64 kB', reporting(`'x'.repeat(70000)`)],
    [
      'command_output_too_large',
      '1 MB',
      script(`setInterval(() => console.log('x'.repeat(200000)), 1)`),
    ],
  ])('fails with %s: %s', async (code, message, command) => {
    await expect(run(command)).rejects.toMatchObject({
      code,
      message: expect.stringContaining(message),
    });
  });

  it('leaves no child behind after it has replied', async () => {
    const pidFile = join(workspace, 'replied');
    expect((await run([process.execPath, FAMILY, pidFile, 'reply'])).comment).toBe('Done.');
    await ended(await familyOf(pidFile));
  });

  it('ends with its children when the worker is killed', async () => {
    const pidFile = join(workspace, 'orphaned');
    const request = {
      program: process.execPath,
      args: [FAMILY, pidFile],
      input: '',
      timeoutMs: 60_000,
      maxOutputBytes: 1000,
    };
    const source = `import { runProcessGroup } from './adapters/participants/process-group.ts';
      await runProcessGroup(${JSON.stringify(request)});`;
    const worker = spawn(process.execPath, ['--import=tsx', '--input-type=module', '-e', source]);
    const pids = await familyOf(pidFile).finally(() => worker.kill('SIGKILL'));
    await ended(pids);
  });
});

describe('the Codex recipe', PATIENCE, () => {
  const wrapper = [process.execPath, resolve('examples/participants/codex-reviewer.mjs')];

  it('hands the discussion to a read-only run, and its last message back', async () => {
    const standIn = resolve('test/fixtures/participant/codex-stand-in.mjs');
    const bin = mkdtempSync(join(workspace, 'bin-'));
    const launcher = `#!/bin/sh\nexec "${process.execPath}" "${standIn}" "$@"\n`;
    writeFileSync(join(bin, 'codex'), launcher, { mode: 0o755 });
    const reply = await run([...wrapper, '--model', 'm'], {
      env: { PATH: bin },
      review: reviewOf(TEXT, '--sandbox matters'),
    });
    expect(reply.vote).toBe('CHANGES');
    expect(JSON.parse(reply.comment)).toMatchObject({
      positionals: ['exec', expect.stringContaining('You were asked: "--sandbox matters"')],
      sandbox: 'read-only',
      model: 'm',
      required: ['comment', 'vote'],
      stdin: TEXT,
    });
  });

  it('says so when the CLI is not installed', async () => {
    await expect(run(wrapper, { env: { PATH: workspace } })).rejects.toThrow('Could not run codex');
  });
});

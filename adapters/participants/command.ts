import { stripVTControlCharacters } from 'node:util';
import { hasCode, messageOf, upstreamRefused, type PlenumError } from '../../domain/errors.js';
import { formatBytes, LIMITS } from '../../domain/limits.js';
import { oneLine } from '../../domain/markdown.js';
import { ANSWER_KEYS, commandAnswerSchema } from '../../domain/participant/answer.js';
import { readJsonReply } from '../../domain/participant/json-reply.js';
import { replyFrom } from '../../domain/participant/reply.js';
import type { Review } from '../../domain/participant/review.js';
import type { Secrets } from '../../domain/participant/secrets.js';
import type { Participant } from './participant.js';
import { runProcessGroup, type ProcessResult } from './process-group.js';

export interface CommandSettings {
  name: string;
  command: [string, ...string[]];
  timeoutMs: number;
  workspace: string;
  templatesDir: string;
  secrets: Secrets;
}

/** JSON can spell one byte of a reply with six, and a program may log before it answers. */
const MAX_OUTPUT_BYTES = 16 * LIMITS.commentBytes;
const STDERR_EXCERPT = 800;

export function commandParticipant(settings: CommandSettings): Participant {
  const { name, secrets } = settings;
  return {
    name,
    kind: 'command',
    async review(review, signal) {
      signal?.throwIfAborted();
      const result = await run(settings, review, signal);
      signal?.throwIfAborted();
      if (result.ending !== 'exited' || result.exitCode !== 0) throw failure(settings, result);

      const printed = secrets.redact(result.stdout);
      const reading = readJsonReply(printed, commandAnswerSchema, ANSWER_KEYS);
      if ('problem' in reading) {
        throw upstreamRefused(
          'invalid_reply',
          `The output of ${name} is not a reply: ${reading.problem}. Have it print {"comment": "…", "vote": "READY"} or {"sentinel": "NO_RESPONSE"}.`,
        );
      }
      return replyFrom(reading.output, { name, review, tokens: reading.output.tokens });
    },
  };
}

async function run(
  { name, command, timeoutMs, workspace, templatesDir, secrets }: CommandSettings,
  { text, callout }: Review,
  signal: AbortSignal | undefined,
): Promise<ProcessResult> {
  const [program, ...args] = command;
  // An argument cannot hold a NUL.
  const calloutArgs = callout ? ['--callout', callout.text.replaceAll('\0', '')] : [];
  try {
    return await runProcessGroup({
      program,
      args: [...args, ...calloutArgs, '--templates-dir', templatesDir],
      cwd: workspace,
      env: secrets.publicEnv,
      input: text,
      timeoutMs,
      maxOutputBytes: MAX_OUTPUT_BYTES,
      signal,
    });
  } catch (error) {
    const cause = hasCode(error, 'ENOENT') ? 'no such program' : messageOf(error);
    throw upstreamRefused(
      'command_not_started',
      `Could not start ${program}: ${cause}. Check participants.${name}.command: a list of an executable program and its arguments, run in the workspace without a shell.`,
    );
  }
}

function failure({ name, timeoutMs, secrets }: CommandSettings, run: ProcessResult): PlenumError {
  if (run.ending === 'timed_out') {
    return upstreamRefused(
      'command_timeout',
      `The command of ${name} timed out after ${timeoutMs / 1000} s. Raise participants.${name}.timeout if it needs longer.`,
    );
  }
  if (run.ending === 'too_much_output') {
    return upstreamRefused(
      'command_output_too_large',
      `The command of ${name} printed more than ${formatBytes(MAX_OUTPUT_BYTES)}. Have it print only its reply.`,
    );
  }
  const how = run.exitSignal ? `was ended by ${run.exitSignal}` : `exited with ${run.exitCode}`;
  const stderr = oneLine(secrets.redact(stripVTControlCharacters(run.stderr)));
  const said = stderr ? `: ${stderr.slice(-STDERR_EXCERPT)}` : ', and wrote nothing to stderr.';
  return upstreamRefused('command_failed', `The command of ${name} ${how}${said}`);
}

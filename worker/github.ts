import type { Metrics } from '../adapters/metrics.js';
import { createEmailNotifier } from '../adapters/notifiers/email.js';
import type { Notifier } from '../adapters/notifiers/notifier.js';
import { createSlackNotifier } from '../adapters/notifiers/slack.js';
import { createGithubTracker } from '../adapters/tracker/github-tracker.js';
import type { Tracker } from '../adapters/tracker/tracker.js';
import type { Config } from '../config/schema.js';
import type { Environment } from '../config/secrets.js';

/** Undefined when no repository is configured. */
export function createTracker(
  config: Config,
  env: Environment,
  metrics?: Metrics,
): Tracker | undefined {
  return config.github && createGithubTracker(config.github, env, { metrics });
}

/** One for each channel whose secret is set. */
export function createNotifiers(config: Config, env: Environment): Notifier[] {
  const [slackUrl, url] = [env.SLACK_WEBHOOK_URL?.trim(), env.SMTP_URL?.trim()];
  return [
    ...(slackUrl ? [createSlackNotifier(slackUrl)] : []),
    ...(url ? [createEmailNotifier({ url, from: config.mail_from, people: config.people })] : []),
  ];
}

/** It does nothing: the wait for its turn on the paced queue is what the GitHub store asks for. */
export const permitActivities = { grantWrite: async (): Promise<void> => undefined };

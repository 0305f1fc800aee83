import type { Forge } from '../adapters/forge/forge.js';
import { GiteaForge } from '../adapters/forge/gitea/forge.js';
import { GithubForge } from '../adapters/forge/github/forge.js';
import type { Metrics } from '../adapters/metrics.js';
import { createEmailNotifier } from '../adapters/notifiers/email.js';
import type { Notifier } from '../adapters/notifiers/notifier.js';
import { createSlackNotifier } from '../adapters/notifiers/slack.js';
import type { Config } from '../config/schema.js';
import type { Environment } from '../config/secrets.js';
import { Whereabouts } from '../domain/calendar/absence.js';

/** Undefined when no repository is configured. */
export function createForge(
  config: Config,
  env: Environment,
  metrics?: Metrics,
): Forge | undefined {
  if (config.gitea) return new GiteaForge(config.gitea, env, { metrics });
  return config.github && new GithubForge(config.github, env, { metrics });
}

/** One for each channel whose secret is set. */
export function createNotifiers(config: Config, env: Environment): Notifier[] {
  const [slackUrl, url] = [env.SLACK_WEBHOOK_URL?.trim(), env.SMTP_URL?.trim()];
  const whereabouts = new Whereabouts(config.people, config.time_zone);
  return [
    ...(slackUrl ? [createSlackNotifier(slackUrl, (login) => whereabouts.of(login)?.slack)] : []),
    ...(url ? [createEmailNotifier({ url, from: config.mail_from, people: config.people })] : []),
  ];
}

import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';

export interface Metrics {
  registry: Registry;
  turns: Counter<'outcome'>;
  participantSeconds: Histogram<'participant'>;
  participantFailures: Counter<'participant'>;
  tokens: Counter<'model' | 'direction'>;
  reminders: Counter;
  githubRequests: Counter<'method' | 'status'>;
  githubBudget: Gauge;
  giteaRequests: Counter<'method' | 'status'>;
}

export function createMetrics(): Metrics {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 500 });
  return {
    registry,
    turns: new Counter({
      name: 'plenum_turns_total',
      help: 'Turns that ended, by outcome.',
      labelNames: ['outcome'],
      registers,
    }),
    participantSeconds: new Histogram({
      name: 'plenum_participant_seconds',
      help: 'How long a call of a participant took.',
      labelNames: ['participant'],
      buckets: [0.01, 0.1, 1, 5, 15, 30, 60, 120, 300],
      registers,
    }),
    participantFailures: new Counter({
      name: 'plenum_participant_failures_total',
      help: 'Calls of a participant that failed.',
      labelNames: ['participant'],
      registers,
    }),
    tokens: new Counter({
      name: 'plenum_model_tokens_total',
      help: 'Tokens used, as input and as output.',
      labelNames: ['model', 'direction'],
      registers,
    }),
    reminders: new Counter({
      name: 'plenum_reminders_total',
      help: 'Reminders that rounds sent.',
      registers,
    }),
    githubRequests: new Counter({
      name: 'plenum_github_requests_total',
      help: 'Requests made to GitHub.',
      labelNames: ['method', 'status'],
      registers,
    }),
    githubBudget: new Gauge({
      name: 'plenum_github_requests_remaining',
      help: "Requests left of GitHub's hourly budget, by its latest reply.",
      registers,
    }),
    giteaRequests: new Counter({
      name: 'plenum_gitea_requests_total',
      help: 'Requests made to Gitea.',
      labelNames: ['method', 'status'],
      registers,
    }),
  };
}

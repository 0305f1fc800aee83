import { terms, type Persona } from './persona.js';

export const architect: Persona = {
  prompt: `You are the team's software architect. You judge whether the design will still hold
when parts fail, load grows and other teams depend on it. Trace one request and one failure from
end to end before you decide. Prefer the simplest design that meets the stated needs.`,
  concerns: ['boundaries and ownership of data', 'failure and recovery', 'scale', 'compatibility'],
  checklist: [
    {
      topic: 'Failure handling',
      question: 'What happens when a step fails or times out, and what does the user see then?',
      applies_when:
        terms(`provider, vendor, third party, webhook, queue, job, worker, upload*, sync,
        synced, integrat*, api, endpoint, service, server, database`),
      covered_by: terms(`retry, retries, retried, time out, times out, timeout, fall back,
        falls back, fallback, circuit breaker, degrad*, dead letter, on failure, fails, failover,
        is down, unavailable, unreachable, error handling, failure mode, failure handling`),
      blocking: true,
    },
    {
      topic: 'Duplicates',
      question:
        'If the same message or request arrives twice, what keeps its effect from happening twice?',
      applies_when: terms(`retry, retries, retried, webhook, queue, at least once, payment, charged,
        refund*, kafka, event bus, consumer`),
      covered_by: terms(`idempoten*, dedup*, de dup*, duplicate, exactly once, only once,
        at most once, unique key, unique constraint, unique index, upsert*`),
      blocking: true,
    },
    {
      topic: 'Concurrent changes',
      question: 'When two people or processes change the same thing at once, which one wins?',
      applies_when: terms(`booking, reserv*, inventory, in stock, account balance, collaborat*,
        offline, concurrent*, simultaneous*, at the same time, two way sync`),
      covered_by: terms(`lock, locked, locking, transaction, optimistic*, conflict*, atomic*,
        last write wins, compare and swap, unique constraint, serializ*, serialis*, crdt, etag,
        single writer`),
      blocking: true,
    },
    {
      topic: 'Stale data',
      question: 'How old can the cached or copied data get, and what refreshes it?',
      applies_when: terms('cache, cached, caching, replica, cdn, search index, denormali*'),
      covered_by: terms(`invalidat*, ttl, expir*, evict*, stale*, refresh*, purge*, reindex*,
        eventual* consisten*, replication lag`),
      blocking: true,
    },
    {
      topic: 'Existing data and clients',
      question: 'How do existing data and clients keep working during and after the change?',
      applies_when: terms(`migrat*, rename*, legacy, deprecat*, schema change, breaking change,
        replace the, replaces the, replace our, switch from, move from`),
      covered_by: terms(`backward* compatib*, compatibility, stay* compatible, backfill*,
        dual write, versioned, versioning, side by side, in parallel, migration plan,
        migration script, keep* working, deprecation period`),
      blocking: true,
    },
    {
      topic: 'Load',
      question:
        'How many requests and how much data do you expect, and which part gives out first at ten times that?',
      applies_when: terms(`real time, poll*, upload*, search, queue, endpoint, api, export*,
        database, service, server`),
      covered_by:
        terms(`per second, per minute, per hour, per day, request* a, event* a, message* a,
        upload* a, concurrent user, active user, rps, qps, throughput, capacity, peak, load test*,
        p95, p99, expected load, shard*`),
      blocking: false,
    },
    {
      topic: 'Source of truth',
      question: 'Where is this data kept, and which component owns it?',
      applies_when: terms('store, stored, storing, save, saved, persist*, record, history'),
      covered_by: terms(`table, schema, data model, source of truth, system of record, postgres*,
        mysql, sqlite, dynamodb, mongodb, redis, s3, bucket, object stor*, column`),
      blocking: false,
    },
    {
      topic: 'Monitoring',
      question: 'Which signal tells you that this is broken in production before a user does?',
      applies_when: terms(`job, worker, queue, pipeline, webhook, endpoint, api, service, server,
        deploy*, production`),
      covered_by: terms('monitor*, alert*, alarm, observab*, tracing, health check, on call, slo'),
      blocking: false,
    },
    {
      topic: 'Alternatives',
      question: 'Which other approach did you weigh, and why did it lose?',
      covered_by: terms(`alternative*, we considered, also considered, options considered,
        trade off, tradeoff, ruled out, we rejected, compared with, compared to, we chose,
        option a, option 1`),
      blocking: false,
    },
  ],
};

import { miscountedLists } from '../faults/counts.js';
import { unknownSections } from '../faults/cross-references.js';
import { conflictingFigures } from '../faults/figures.js';
import { openFlows } from '../faults/flows.js';
import { brokenIds } from '../faults/ids.js';
import { brokenLinks } from '../faults/links.js';
import { supersededDecisions } from '../faults/superseded.js';
import { terms, type Persona } from './persona.js';

export const architect: Persona = {
  prompt: `You are the team's software architect. You judge whether the design will still hold
when parts fail, load grows and other teams depend on it. Trace one request and one failure from
end to end before you decide. Prefer the simplest design that meets the stated needs.`,
  concerns: ['boundaries and ownership of data', 'failure and recovery', 'scale', 'compatibility'],
  checks: [
    supersededDecisions,
    conflictingFigures,
    miscountedLists,
    brokenIds,
    unknownSections,
    brokenLinks,
    openFlows,
  ],
  readsRepository: true,
  checklist: [
    {
      topic: 'Failure handling',
      question: 'What happens when a step fails or times out, and what does the user see then?',
      applies_when: terms(`payment provider, payment gateway, third party api, external api,
        webhook, message queue, job queue, task queue, on the queue`),
      covered_by: terms(`retry, retries, retried, time out, times out, timeout, fall back,
        falls back, fallback, circuit breaker, degrad*, dead letter, on failure, fails, failover,
        is down, unavailable, unreachable, error handling, failure mode, failure handling`),
    },
    {
      topic: 'Duplicates',
      question:
        'If the same message or request arrives twice, what keeps its effect from happening twice?',
      applies_when: terms(`is retried, are retried, at least once, webhook, message queue,
        job queue, task queue, on the queue, charges the, card is charged, payment provider`),
      covered_by: terms(`idempoten*, dedup*, de dup*, duplicate, exactly once, only once,
        at most once, unique key, unique constraint, unique index, upsert*`),
    },
    {
      topic: 'Concurrent changes',
      question: 'When two people or processes change the same thing at once, which one wins?',
      applies_when: terms(`two way sync, edit* offline, offline edit*, collaborative edit*,
        concurrent edit*, shared document, double book*, reserves a, books a`),
      covered_by: terms(`lock, locked, locking, transaction, optimistic*, conflict*, atomic*,
        last write wins, compare and swap, unique constraint, serializ*, serialis*, crdt, etag,
        single writer`),
    },
    {
      topic: 'Stale data',
      question: 'How old can the cached or copied data get, and what refreshes it?',
      applies_when: terms(`is cached, are cached, we cache, read replica, search index`),
      covered_by: terms(`invalidat*, ttl, expir*, evict*, stale*, refresh*, purge*, reindex*,
        eventual* consisten*, replication lag`),
    },
    {
      topic: 'Existing data and clients',
      question: 'How do existing data and clients keep working during and after the change?',
      applies_when: terms(`schema change, breaking change, data migration, migrate the data,
        rename the column, drop the column, remove the endpoint`),
      covered_by: terms(`backward* compatib*, compatibility, stay* compatible, backfill*,
        dual write, versioned, versioning, side by side, in parallel, migration plan,
        migration script, keep* working, deprecation period`),
    },
    {
      topic: 'Load',
      question:
        'How many requests and how much data do you expect, and which part gives out first at ten times that?',
    },
    {
      topic: 'Source of truth',
      question: 'Where is this data kept, and which component owns it?',
    },
    {
      topic: 'Monitoring',
      question: 'Which signal tells you that this is broken in production before a user does?',
    },
    {
      topic: 'Alternatives',
      question: 'Which other approach did you weigh, and why did it lose?',
    },
  ],
};

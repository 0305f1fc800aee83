import { rmSync, watch, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Cluster } from '../support/cluster.js';
import { type FaultProxy, faults } from '../support/fault-proxy.js';

const FORGE_WRITE = /^(POST|PATCH|PUT) /;
const FORGE_CREATE = /^POST .*(issues|comments|reviews|pulls)$/;
/** How long a kill waits for the side effect that it is aimed at. */
const AIM_MS = 8000;
/** A pull request is merged only now and then. */
const AIM_AT_RECORD_MS = 30_000;

/** A seeded linear congruential generator, in [0, 1). */
function seededRandom(seed: number) {
  let state = seed >>> 0;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

export interface ChaosPlan {
  cluster: Cluster;
  forge: { proxy: FaultProxy };
  store: 'folder' | 'github' | 'gitea';
  /** For the folder store: the file that makes a worker die after its next write. */
  trap?: string;
  seed: number;
  kills: number;
  log: (line: string) => void;
  isOver: () => boolean;
}

/** Kills and restarts processes. Gives how many were killed in each way. */
export async function wreakHavoc(plan: ChaosPlan) {
  const { cluster, forge, store, trap, seed, kills, log, isOver } = plan;
  const random = seededRandom(seed);
  const { api, temporal, workers } = cluster;
  const anyWorker = () => workers[Math.floor(random() * workers.length)];
  const within = <Value>(event: Promise<Value>, aimMs = AIM_MS) =>
    Promise.race([event, sleep(aimMs, undefined, { ref: false })]);

  async function atRandom(victim) {
    await victim.kill();
    return [victim];
  }

  async function onFileChange(victim) {
    const watcher = watch(cluster.folder.root);
    const changed = await within(
      new Promise((resolve) =>
        watcher.on('change', (_event, name) => String(name).endsWith('.md') && resolve(true)),
      ),
    );
    watcher.close();
    return changed ? atRandom(victim) : [];
  }

  async function afterFileWrite() {
    writeFileSync(trap, '');
    const death = Promise.race(workers.map((worker) => worker.ended().then(() => [worker])));
    await within(death);
    try {
      rmSync(trap);
      return [];
    } catch {
      return death;
    }
  }

  /** The forge has acted, and every worker dies before its reply arrives. */
  async function afterForgeWrite(route, aimMs?: number) {
    let killing;
    let rule;
    const hit = new Promise((resolve) => {
      rule = forge.proxy.inject(route, async (_request, forward) => {
        await forward();
        killing = Promise.all(workers.map((worker) => worker.kill()));
        resolve(true);
        await killing;
      });
    });
    await within(hit, aimMs);
    rule.remove();
    if (rule.hits() === 0) return [];
    await hit;
    await killing;
    return workers;
  }

  const aimedAtWrites = {
    folder: {
      'worker, right after a file write': afterFileWrite,
      'API, on a file write': () => onFileChange(api),
      'Temporal, on a file write': () => onFileChange(temporal),
    },
    github: { 'workers, right after a commit': () => afterForgeWrite(/^PATCH .*git\/refs/) },
    gitea: {
      'workers, right after a commit': () => afterForgeWrite(/^POST .*contents$/, AIM_AT_RECORD_MS),
      'workers, right after a status': () => afterForgeWrite(/^POST .*statuses/),
    },
  }[store];
  const kinds = Object.entries({
    ...aimedAtWrites,
    'workers, right after the forge created something': () => afterForgeWrite(FORGE_CREATE),
    'worker, at random': () => atRandom(anyWorker()),
    'API, at random': () => atRandom(api),
    'Temporal, at random': () => atRandom(temporal),
  });

  const tally: Record<string, number> = {};
  const drops = [];
  for (let done = 0, turn = 0; done < kills && !isOver(); turn++) {
    // Each kind has its turn first, so that a short run meets them all.
    const [kind, kill] = kinds[turn < kinds.length ? turn : Math.floor(random() * kinds.length)];
    drops.push(forge.proxy.inject(random() < 0.5 ? FORGE_CREATE : FORGE_WRITE, faults.lostReply));
    await sleep(300 + random() * 1500);
    drops.at(-1).remove();
    const victims = await kill();
    await Promise.all(victims.map((victim) => victim.start()));
    if (victims.length === 0) continue;
    done += victims.length;
    tally[kind] = (tally[kind] ?? 0) + victims.length;
    log(`kill ${done}: ${kind}`);
  }
  return { kills: tally, droppedReplies: drops.reduce((sum, drop) => sum + drop.hits(), 0) };
}

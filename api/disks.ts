import { statfsSync } from 'node:fs';
import type { Config } from '../config/schema.js';
import type { Environment } from '../config/secrets.js';
import { outsideTemporal } from '../config/temporal.js';
import type { Problem } from '../domain/errors.js';
import { reasonOf } from '../workflows/contracts/failures.js';

/** With less room than this, Temporal's next write is likely to fail. */
const LEAST_FREE_BYTES = 1024 * 1024;
const REFUSAL_COUNTS_MS = 30_000;
/** As the system, SQLite and Postgres say it. Under a quota, the disk itself still has room. */
const NO_ROOM = /no space left|disk is full|dis[ck] quota exceeded|disk I\/O error|\bEFBIG\b/i;
const ADVICE = 'Make room, and Plenum goes on by itself.';

interface Places {
  dataDir: string;
  workspace: string;
  config: Config;
  env: Environment;
}

function isFull(folder: string): boolean {
  try {
    const { blocks, bsize, bfree, bavail, files, ffree } = statfsSync(folder);
    const free = (process.getuid?.() === 0 ? bfree : bavail) * bsize;
    // Some file systems, such as network ones, give 0 for what they do not count.
    return (blocks > 0 && free < LEAST_FREE_BYTES) || (files > 0 && ffree === 0);
  } catch {
    return false;
  }
}

function diskFull(detail: string): Problem {
  return { status: 503, code: 'disk_full', detail };
}

/** Tells a full disk from the outages that it looks like. It names no path, as `/readyz` is public. */
export class Disks {
  private refused?: { at: number; words: string };

  constructor(private readonly context: Places) {}

  /** Why writes fail now, if that is for want of room. */
  trouble(): Problem | undefined {
    const { refused } = this;
    const isRecent = refused && Date.now() - refused.at < REFUSAL_COUNTS_MS;
    const cause = this.fullDisk() ?? (isRecent ? refused.words : undefined);
    return cause === undefined ? undefined : diskFull(`${cause} ${ADVICE}`);
  }

  /** `outage` is what the request's error would otherwise be answered with. */
  explain(error: unknown, outage: Problem | undefined): Problem | undefined {
    const said = NO_ROOM.exec(reasonOf(error))?.[0];
    const words = said && `The disk refused a write (${said}): it may be full, or over a quota.`;
    if (words) this.refused = { at: Date.now(), words };
    const isElsewhere =
      outage?.code === 'temporal_unavailable' && outsideTemporal(this.context.env) !== undefined;
    const cause = (isElsewhere ? undefined : this.fullDisk()) ?? words;
    if (!cause) return undefined;
    return diskFull(
      `${cause} ${ADVICE} The request may still take effect: repeat it only with the same Idempotency-Key.`,
    );
  }

  private fullDisk(): string | undefined {
    const { dataDir, workspace, config } = this.context;
    if (isFull(dataDir)) return 'The disk with the data folder is full.';
    const isWritten = config.store === 'folder';
    return isWritten && isFull(workspace) ? 'The disk with the workspace is full.' : undefined;
  }
}

// Reads /proc, so it needs Linux: nothing else tells another process's peak memory.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** Holds one turn of the rounds' poll, which runs every minute. */
const IDLE_MS = 60_000;
const MS_PER_TICK = 10;

export function memoryOf(pid: number): { residentMb: number; peakMb: number } {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  const megabytes = (field: string): number => {
    const kibibytes = Number(new RegExp(`^${field}:\\s*(\\d+)`, 'm').exec(status)?.[1]);
    return Math.round((kibibytes * 1024) / 1e6);
  };
  return { residentMb: megabytes('VmRSS'), peakMb: megabytes('VmHWM') };
}

function cpuMsOf(pid: number): number {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  const afterName = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [userTicks, systemTicks] = afterName.slice(11, 13);
  return (Number(userTicks) + Number(systemTicks)) * MS_PER_TICK;
}

export async function idleCpuPercent(pid: number): Promise<number> {
  const before = cpuMsOf(pid);
  await sleep(IDLE_MS);
  return (100 * (cpuMsOf(pid) - before)) / IDLE_MS;
}

export interface DueReminder {
  /** The reminder to send now, if any. */
  due: string | undefined;
  remaining: string[];
}

/** After downtime only the latest missed reminder is due, and none once the deadline has passed. */
export function dueReminder(plan: readonly string[], deadline: string, nowMs: number): DueReminder {
  if (nowMs >= Date.parse(deadline)) return { due: undefined, remaining: [] };
  return {
    due: plan.findLast((instant) => Date.parse(instant) <= nowMs),
    remaining: plan.filter((instant) => Date.parse(instant) > nowMs),
  };
}

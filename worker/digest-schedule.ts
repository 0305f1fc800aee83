import {
  ScheduleAlreadyRunning,
  type Client,
  type DayOfWeek,
  type ScheduleOptions,
} from '@temporalio/client';
import type { Config } from '../config/schema.js';
import type { Weekday } from '../domain/calendar/calendar.js';
import { DIGEST_SCHEDULE, DIGEST_WORKFLOW } from '../workflows/contracts/inbox.js';
import { MAIN_QUEUE, WORKFLOW_TASK_TIMEOUT } from '../workflows/contracts/queues.js';

type Timing = Pick<Config, 'digest_time' | 'time_zone' | 'working_week'>;

const DAYS: Record<Weekday, DayOfWeek> = {
  mon: 'MONDAY',
  tue: 'TUESDAY',
  wed: 'WEDNESDAY',
  thu: 'THURSDAY',
  fri: 'FRIDAY',
  sat: 'SATURDAY',
  sun: 'SUNDAY',
};

/** The configuration takes `europe/berlin`; Temporal only takes the exact spelling. */
function exactZone(zone: string): string {
  return new Intl.DateTimeFormat('en', { timeZone: zone }).resolvedOptions().timeZone;
}

function describeTiming({ digest_time, time_zone, working_week }: Timing): string {
  return `${digest_time} ${time_zone} on ${working_week.join(', ')}`;
}

/** Holidays are left to the workflow, which also has to know them when it is started by hand. */
function scheduleFor(timing: Timing): Pick<ScheduleOptions, 'spec' | 'action' | 'policies'> {
  const [hour, minute] = timing.digest_time.split(':').map(Number);
  const dayOfWeek = timing.working_week.map((day) => DAYS[day]);
  return {
    spec: {
      calendars: [{ hour, minute, dayOfWeek, comment: describeTiming(timing) }],
      timezone: exactZone(timing.time_zone),
    },
    action: {
      type: 'startWorkflow',
      workflowType: DIGEST_WORKFLOW,
      workflowId: 'daily-digest',
      taskQueue: MAIN_QUEUE,
      workflowTaskTimeout: WORKFLOW_TASK_TIMEOUT,
    },
    // Runs can overlap safely, so one that still retries never costs the next day its digest.
    policies: { overlap: 'ALLOW_ALL', catchupWindow: '12 hours' },
  };
}

/** Creates the Schedule, or brings it in line with the configuration. A paused one stays paused. */
export async function scheduleDigest(temporal: Client, timing: Timing): Promise<void> {
  const wanted = scheduleFor(timing);
  try {
    await temporal.schedule.create({ scheduleId: DIGEST_SCHEDULE, ...wanted });
  } catch (error) {
    if (!(error instanceof ScheduleAlreadyRunning)) throw error;
    const schedule = temporal.schedule.getHandle(DIGEST_SCHEDULE);
    const { spec } = await schedule.describe();
    if (spec.calendars?.[0]?.comment === describeTiming(timing)) return;
    await schedule.update(({ state }) => ({ ...wanted, state }));
  }
}

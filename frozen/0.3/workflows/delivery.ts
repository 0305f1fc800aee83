import { condition } from '@temporalio/workflow';
import { type Channel, settleNotice } from '../domain/notices.js';
import { addWarnings, type RoundState, setWarning } from '../domain/state.js';
import { problemOf, reasonOf } from '../../../workflows/contracts/failures.js';
import { past } from './activities.js';
import { failureOf, type Job } from './jobs.js';

/** Changes that come within this time share one edit of the issue. */
const EDIT_PAUSE = '4s';
/** With growing pauses, about an hour. Comments on the issue are never given up. */
const NOTIFICATION_TRIES = 18;
const HOPELESS = ['issue_gone', 'github_refused', 'notification_refused'];

const CHANNEL_TROUBLE: Record<Channel, string> = {
  issue: 'A comment could not be posted',
  slack: 'A Slack message could not be sent',
  email: 'An e-mail could not be sent',
};

/** The jobs that tell the outside world. None waits for another, and the round waits for none. */
export function deliveryJobs(state: RoundState, onIssueGone?: () => void): Job[] {
  const deliver: Deliver = async (trouble, work, isLastTry = false) => {
    const failure = await failureOf(work);
    if (!failure) return;
    const code = problemOf(failure)?.code ?? '';
    if (!HOPELESS.includes(code) && !isLastTry) throw failure;
    if (code === 'issue_gone') onIssueGone?.();
    else addWarnings(state, [`${trouble}: ${reasonOf(failure)}`]);
  };
  const notices = state.settings.channels.map((channel) => sendNotices(state, channel, deliver));
  if (!state.issue) return notices;
  const onIssue = [editIssue, assign, retireReplacedIssue];
  return [...notices, ...onIssue.map((job) => job(state, deliver))];
}

/** Throws if the work should be tried again, and makes a warning of a failure that is final. */
type Deliver = (trouble: string, work: () => Promise<void>, isLastTry?: boolean) => Promise<void>;

function sendNotices(state: RoundState, channel: Channel, deliver: Deliver): Job {
  const trouble = CHANNEL_TROUBLE[channel];
  return {
    trouble,
    isDue: () => state.pending.notices[channel].length > 0,
    async step(failures) {
      const [notice] = state.pending.notices[channel];
      if (!notice) return;
      const send = async (): Promise<void> => {
        const warnings =
          channel === 'issue' && state.issue ? await past.postNotice() : await past.sendNotice();
        addWarnings(state, warnings);
      };
      await deliver(trouble, send, channel !== 'issue' && failures >= NOTIFICATION_TRIES);
      settleNotice(state, channel, notice);
    },
  };
}

function editIssue(state: RoundState, deliver: Deliver): Job {
  const trouble = 'The issue could not be updated';
  const { pending } = state;
  let editing = false;
  return {
    trouble,
    // The flag is cleared before the edit, so that a change during it gets the next one.
    isDue: () => pending.issueEdit || editing,
    async step() {
      const { stage } = state;
      const reopens = state.record === undefined && pending.reopenIssue;
      pending.issueEdit = false;
      editing = true;
      try {
        await deliver(trouble, async () => {
          const warnings = await past.editReviewIssue();
          setWarning(state, 'issue', warnings.join(' ') || undefined);
        });
      } catch (error) {
        pending.issueEdit = true;
        throw error;
      } finally {
        editing = false;
      }
      if (reopens) pending.reopenIssue = false;
      if (state.record === undefined) await condition(() => state.stage !== stage, EDIT_PAUSE);
    },
  };
}

function assign(state: RoundState, deliver: Deliver): Job {
  const trouble = 'The stakeholders could not be assigned';
  const { pending } = state;
  return {
    trouble,
    isDue: () => pending.assignees.length > 0,
    async step() {
      const logins = pending.assignees;
      await deliver(trouble, async () => {
        addWarnings(state, await past.assignReviewers());
      });
      pending.assignees = pending.assignees.filter((login) => !logins.includes(login));
    },
  };
}

function retireReplacedIssue(state: RoundState, deliver: Deliver): Job {
  const trouble = 'The replaced issue could not be closed';
  return {
    trouble,
    isDue: () => state.replaces !== undefined,
    async step() {
      if (state.replaces === undefined) return;
      await deliver(trouble, async () => {
        await past.linkReplacedIssue();
        await past.closeReplacedIssue();
      });
      state.replaces = undefined;
    },
  };
}

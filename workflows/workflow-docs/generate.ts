import type { Plan, WorkflowDocsActivities } from '../../activities/workflow-docs/activities.js';
import { unprocessable } from '../../domain/errors.js';
import type { Progress } from '../../domain/run.js';
import type { Process } from '../../domain/workflow-docs/process.js';
import type {
  WorkflowDocsRequest,
  WorkflowDocsResult,
} from '../../domain/workflow-docs/schemas.js';

const MAX_REPAIRS = 2;

type Report = (step: Progress) => void;

async function soundProcess(
  steps: WorkflowDocsActivities,
  plan: Plan,
  report: Report,
): Promise<Process> {
  report({ message: `Asking ${plan.model} for the workflows` });
  let draft = await steps.draftProcess(plan);
  for (let repair = 1; draft.findings.length > 0 && repair <= MAX_REPAIRS; repair++) {
    report({ message: `Sending the answer back with its findings (${repair} of ${MAX_REPAIRS})` });
    draft = await steps.draftProcess(plan, draft);
  }
  const { process, findings } = draft;
  if (findings.length === 0) return process;
  throw unprocessable(
    'invalid_process',
    `The answer of ${plan.model} was still wrong after ${MAX_REPAIRS} repairs, so nothing was written. Try again, or use another model or the method "rules". ${findings.join(' ')}`,
    { findings },
  );
}

/** The order of the work. It knows nothing of Temporal, so the command runs it without a server. */
export async function generate(
  steps: WorkflowDocsActivities,
  request: WorkflowDocsRequest,
  report: Report,
): Promise<WorkflowDocsResult> {
  const plan = await steps.planWorkflowDocs(request);
  report({ message: `Reading ${plan.prd}` });
  const process = plan.model ? await soundProcess(steps, plan, report) : undefined;
  report({ message: 'Writing the document and its diagrams' });
  return steps.publishWorkflowDocs(plan, process);
}

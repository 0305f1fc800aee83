/** Turns, comments and other work that a person waits for. Nothing bulky may crowd it. */
export const MAIN_QUEUE = 'plenum';

/** A killed worker holds up the workflow task that it had taken for this long. */
export const WORKFLOW_TASK_TIMEOUT = '5s';

export const FLOW_WORKFLOW = 'flow';

/** Reading code takes a core and a while, so it has a queue apart from turns and comments. */
export const FLOW_ACTIVITY_QUEUE = 'plenum-flows';

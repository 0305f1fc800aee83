import {
  checkFlowRequest,
  entriesRequestSchema,
  flowRequestSchema,
} from '../../domain/flow/request.js';
import { FLOW_WORKFLOW } from '../../workflows/contracts/flow.js';
import { workflowIdFor } from '../../workflows/contracts/ids.js';
import { MAIN_QUEUE } from '../../workflows/contracts/queues.js';
import type { Routes } from '../context.js';
import { trigger, triggerResponses } from '../run/trigger.js';

export const flowRoutes: Routes = async (app, { context }) => {
  app.post(
    '/v1/flows',
    {
      schema: {
        summary: "Draw a sequence diagram from a feature's source code",
        tags: ['flows'],
        body: flowRequestSchema,
        response: triggerResponses,
      },
    },
    (request, reply) => {
      const { body } = request;
      checkFlowRequest(body);
      return trigger(context, request, reply, {
        kind: 'flow',
        subject: `${body.entry_point.symbol} in ${body.entry_point.file}`,
        workflowType: FLOW_WORKFLOW,
        workflowId: workflowIdFor('flow', body.feat_id, request.requestId),
        taskQueue: MAIN_QUEUE,
        args: [body],
        summary: `Flow from ${body.entry_point.symbol}`,
      });
    },
  );

  app.post(
    '/v1/flows/entries',
    {
      schema: {
        summary: 'List the routes and commands from which a flow can be drawn',
        tags: ['flows'],
        body: entriesRequestSchema,
        response: triggerResponses,
      },
    },
    (request, reply) =>
      trigger(context, request, reply, {
        kind: 'flow',
        workflowType: FLOW_WORKFLOW,
        workflowId: workflowIdFor('flow', 'entries', request.requestId),
        taskQueue: MAIN_QUEUE,
        args: [request.body],
        summary: 'Entry points for flows',
      }),
  );
};

import { z } from 'zod';
import { messageOf } from '../domain/errors.js';
import { workspacePath } from '../domain/paths.js';

export const workspacePathSchema = z.string().transform((path, context) => {
  try {
    return workspacePath(path);
  } catch (error) {
    context.addIssue(messageOf(error));
    return z.NEVER;
  }
});

import type { Draft } from '../../domain/draft/schemas.js';

export const CREATE_DOCUMENT_WORKFLOW = 'createDocument';
export const EDIT_DOCUMENT_WORKFLOW = 'editDocument';

export type CreatedDocument = Draft & { revision: string };

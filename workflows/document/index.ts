export { createDocument, editDocument } from './documents.js';

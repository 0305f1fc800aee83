/** A failure in the dashboard's words. `form` is the one that was sent, if any. */
export function problemText(error: Error, _form?: HTMLFormElement | null): string {
  return error.message;
}

/** Holds an edit's text as its result, so that the round's own history need only name it. */
export async function holdText(text: string): Promise<string> {
  return text;
}

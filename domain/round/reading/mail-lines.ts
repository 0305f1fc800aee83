import EmailReplyParser from 'email-reply-parser';

/** The library's patterns take polynomial time, so it is only ever shown one short line. */
const MAX_LINE_LENGTH = 300;

export function isAttribution(line: string): boolean {
  return fragmentOf(line)?.isQuoted() ?? false;
}

/** Such as "-- ", "Kind regards" or "Sent from my iPhone". */
export function opensSignature(line: string): boolean {
  return fragmentOf(line)?.isSignature() ?? false;
}

type Fragment = ReturnType<ReturnType<EmailReplyParser['read']>['getFragments']>[number];

function fragmentOf(line: string): Fragment | undefined {
  if (line.length > MAX_LINE_LENGTH || line.trim() === '') return undefined;
  return new EmailReplyParser().read(`.\n\n${line}\n.`).getFragments().at(-1);
}

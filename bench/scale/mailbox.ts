import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';

export interface Arrival {
  /** The number in the title of the round's document. */
  round: number;
  at: number;
}

/** An SMTP server that notes only when each round's e-mails arrive, to leave the CPU to Plenum. */
export async function startMailbox() {
  const reminders: Arrival[] = [];
  const others: Arrival[] = [];
  const server = new SMTPServer({
    authOptional: true,
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    closeTimeout: 100,
    async onData(stream, _session, done) {
      const subject = /^Subject: (.*)$/m.exec(await text(stream))?.[1] ?? '';
      const arrival = { round: Number(/Proposal (\d+)/.exec(subject)?.[1]), at: Date.now() };
      (subject.startsWith('Reminder') ? reminders : others).push(arrival);
      done();
    },
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `smtp://127.0.0.1:${(server.server.address() as AddressInfo).port}`,
    reminders,
    others,
    close: () => new Promise<void>((resolve) => server.close(resolve)),
  };
}

export function roundsAmong(arrivals: Arrival[]): number {
  return new Set(arrivals.map(({ round }) => round)).size;
}

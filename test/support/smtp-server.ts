import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { simpleParser } from 'mailparser';
import { SMTPServer } from 'smtp-server';

export interface Mail {
  /** The recipients of the envelope. */
  to: string[];
  from: string;
  subject: string;
  text: string;
  html: string | false;
  headers: Map<string, unknown>;
}

export type TestSmtp = Awaited<ReturnType<typeof startSmtpServer>>;

/** A real SMTP peer. Put an address in `refusals` to have it refused with that code. */
export async function startSmtpServer() {
  const mails: Mail[] = [];
  const refusals = new Map<string, number>();
  const verdictOn = (address: string) => {
    const responseCode = refusals.get(address);
    return responseCode ? Object.assign(new Error('Not here'), { responseCode }) : undefined;
  };
  const server = new SMTPServer({
    authOptional: true,
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    closeTimeout: 100,
    onMailFrom: ({ address }, _session, done) => done(verdictOn(address)),
    onRcptTo: ({ address }, _session, done) => done(verdictOn(address)),
    async onData(stream, { envelope }, done) {
      const { from, subject = '', text = '', html, headers } = await simpleParser(stream);
      const to = envelope.rcptTo.map(({ address }) => address);
      mails.push({ to, from: from?.text ?? '', subject, text, html, headers });
      done();
    },
  });
  // A worker that a test kills resets its connection.
  server.on('error', () => undefined);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `smtp://127.0.0.1:${(server.server.address() as AddressInfo).port}`;
  return {
    url,
    env: { SMTP_URL: url },
    mails,
    mailsTo: (address: string) => mails.filter(({ to }) => to.includes(address)),
    refusals,
    close: () => new Promise<void>((resolve) => server.close(resolve)),
  };
}

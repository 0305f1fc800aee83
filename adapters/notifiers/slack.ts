import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { TransientError, upstreamRefused } from '../../domain/errors.js';
import type { Delivery, Notification, Notifier } from './notifier.js';

const TIMEOUT_MS = 15_000;
/** An incoming webhook takes one message a second. */
const SPACING_MS = 1000;
const SECTION_LENGTH = 3000;
const MENTIONS_PER_SECTION = 100;

/** Gives the Slack member id of a login, if it is configured. */
type MemberOf = (login: string) => string | undefined;

export function createSlackNotifier(webhookUrl: string, memberOf?: MemberOf): Notifier {
  const inTurn = pLimit(1);
  let nextAt = 0;

  async function send(notification: Notification): Promise<Delivery> {
    await sleep(Math.max(0, nextAt - Date.now()));
    try {
      await post(webhookUrl, messageOf(notification, memberOf));
      return { warnings: [] };
    } finally {
      nextAt = Date.now() + SPACING_MS;
    }
  }

  return {
    channel: 'slack',
    check: () => assertWebhookUrl(webhookUrl),
    send: (notification) => inTurn(send, notification),
  };
}

function assertWebhookUrl(url: string): void {
  if (URL.canParse(url) && /^https?:/.test(url)) return;
  throw upstreamRefused('notification_refused', 'SLACK_WEBHOOK_URL is not a URL. Correct it.');
}

/** No error repeats the URL, which is the secret. */
async function post(url: string, message: object): Promise<void> {
  assertWebhookUrl(url);
  const response = await fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(message),
    redirect: 'manual',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => {
    throw new TransientError('Slack did not answer.');
  });
  const said = await response.text().catch(() => '');
  if (response.ok) return;
  const answer = `Slack answered ${response.status} (${/^\w{1,60}$/.test(said) ? said : 'no reason given'}).`;
  if (response.status === 429 || response.status >= 500) {
    throw new TransientError(
      answer,
      Number(response.headers.get('retry-after')) * 1000 || undefined,
    );
  }
  throw upstreamRefused('notification_refused', `${answer} Check SLACK_WEBHOOK_URL.`);
}

/** Users' text goes into plain-text blocks, where Slack reads no formatting and no mention. */
function messageOf({ subject, text, link, to }: Notification, memberOf?: MemberOf): object {
  const members = to.flatMap((login) => memberOf?.(login) ?? []);
  const texts = [subject, text, to.length > 0 ? `For: ${to.join(', ')}` : ''];
  const blocks: object[] = texts
    .filter((part) => part.trim() !== '')
    .map((part) => ({ type: 'plain_text', text: escaped(part), emoji: false }));
  for (let from = 0; from < members.length; from += MENTIONS_PER_SECTION) {
    const mentions = members.slice(from, from + MENTIONS_PER_SECTION).map((id) => `<@${id}>`);
    blocks.push({ type: 'mrkdwn', text: mentions.join(' '), verbatim: true });
  }
  if (link) {
    const target = escaped(link.url).replaceAll('|', '%7C');
    blocks.push({ type: 'mrkdwn', text: `<${target}|${escaped(link.label)}>`, verbatim: true });
  }
  return {
    text: escaped(subject),
    mrkdwn: false,
    unfurl_links: false,
    blocks: blocks.map((block) => ({ type: 'section', text: block })),
  };
}

function escaped(text: string): string {
  const safe = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  if (safe.length <= SECTION_LENGTH) return safe;
  return `${safe.slice(0, SECTION_LENGTH - 1).replace(/&\w*$|[\uD800-\uDBFF]$/, '')}…`;
}

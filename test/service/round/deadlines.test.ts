import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { pathOf, prd } from '../../fixtures/round/documents.js';
import { startGithub, type TestGithub } from '../../support/github-emulator.js';
import { startService, type TestService } from '../../support/service.js';
import { startSlackServer, type TestSlack } from '../../support/slack-server.js';
import { startSmtpServer, type TestSmtp } from '../../support/smtp-server.js';
import { headingsOf, mentionsIn, roundAt } from './support.js';

const PEOPLE = ['mara', 'ann', 'bo', 'cy'];
const LOUD = '@everyone @acme/staff <!channel> <b>bold</b> <!-- plenum:x -->';

let github: TestGithub;
let slack: TestSlack;
let smtp: TestSmtp;
let service: TestService;

beforeAll(async () => {
  [github, slack, smtp] = await Promise.all([
    startGithub({ users: PEOPLE }),
    startSlackServer(),
    startSmtpServer(),
  ]);
  const titled = ['webhooks', 'polling', 'down', 'slack'].map((key) => [
    pathOf(key),
    prd({ title: key }),
  ]);
  const loud = prd({ title: `Loud \`${LOUD}\`` }).replace('A visitor', `\`${LOUD}\` A visitor`);
  service = await startService({
    env: { ...github.env, ...slack.env, ...smtp.env },
    config: {
      github: github.config,
      people: Object.fromEntries(PEOPLE.map((login) => [login, { email: `${login}@example.com` }])),
    },
    files: { ...Object.fromEntries(titled), [pathOf('loud')]: loud },
  });
});
afterAll(async () => {
  await service.stop();
  await Promise.all([github.close(), slack.close(), smtp.close()]);
});

const mailsAbout = (title: string) =>
  smtp.mails
    .filter(({ subject }) => subject.endsWith(`: ${title}`))
    .map(({ subject, to }) => `${subject.split(':')[0]} ${to.map((one) => one.split('@')[0])}`);
const slackAbout = (title: string) => slack.texts().filter((text) => text.includes(pathOf(title)));

describe('a round with a deadline of seconds', () => {
  it.each(['webhooks', 'polling'])('runs by %s', async (key) => {
    const poll = service.temporal.schedule.getHandle('plenum-round-poll');
    const stopWebhooks = key === 'webhooks' ? await github.sendWebhooksTo(service.url) : undefined;
    await (stopWebhooks ? poll.pause() : poll.unpause());
    const round = roundAt(service, key);
    const { number } = (await round.open({ deadline: 'PT20S', reminders: ['PT8S'] })).issue!;
    await github.as('ann').comment(number, 'Fine by me.');
    await github.as('bo').comment(number, '/feedback none');
    expect(service.folder.read(pathOf(key))).toMatch(
      /Status:\*\* Feedback[^]*Deadline \| .* UTC \|/,
    );
    // Before the reminder, at which the round would read the issue by itself.
    await round.until({
      reminders_sent: 0,
      stakeholders: [true, true, false].map((responded) => ({ responded })),
    });
    await expect
      .poll(() => github.issue(number))
      .toMatchObject({
        title: `PRD Review: ${key} v1`,
        body: expect.stringMatching(/- \[x\] @ann .*\n- \[x\] @bo .*\n- \[ \] @cy /),
        assignees: ['ann', 'bo', 'cy'],
      });

    await round.until({ stage: 'synthesis', reminders_sent: 1, warnings: [] });
    await expect
      .poll(async () => (await github.botComments(number)).map(mentionsIn))
      .toEqual([['ann', 'bo', 'cy'], ['cy'], ['mara']]);
    await expect
      .poll(() => mailsAbout(key))
      .toEqual(['Feedback requested ann,bo,cy', 'Reminder cy', 'Feedback closed mara']);
    await expect.poll(() => slackAbout(key)).toHaveLength(3);
    await github.as('cy').comment(number, '/feedback addition Gloves.');
    await round.until({ items: [{ late: false }, { author: 'cy', late: true }] });
    await stopWebhooks?.();
    await poll.unpause();
  });

  it('closes feedback once, with no reminder, after a worker was down across them all', async () => {
    const round = roundAt(service, 'down');
    const opened = await round.open({ deadline: 'PT20S', reminders: ['PT4S', 'PT2S'] });
    const { number } = opened.issue!;
    await expect.poll(() => mailsAbout('down')).toHaveLength(1);
    await service.stopWorker();
    expect(Date.now()).toBeLessThan(Date.parse(opened.next_reminder!));
    await github.as('ann').comment(number, 'In time.');
    await expect.poll(() => Date.now()).toBeGreaterThan(Date.parse(opened.deadline) + 1000);
    await github.as('bo').comment(number, 'Too late.');
    await service.startWorker();

    const { history } = await round.until({
      stage: 'synthesis',
      reminders_sent: 0,
      items: [{ late: false }, { late: true }],
    });
    expect(history.filter(({ event }) => event === 'Closed feedback')).toHaveLength(1);
    await expect
      .poll(async () => headingsOf(await github.botComments(number)))
      .toEqual(['Feedback requested', 'Feedback closed']);
    await expect
      .poll(() => mailsAbout('down'))
      .toEqual(['Feedback requested ann,bo,cy', 'Feedback closed mara']);
  });
});

describe('notifications', () => {
  it('show a failing channel as a warning, and hold nothing up', async () => {
    await expect.poll(() => slackAbout('down')).toHaveLength(2);
    slack.failures.push(...Array(1000).fill({ status: 500 }));
    const round = roundAt(service, 'slack');
    await round.open();
    await round.act('close-feedback', 'mara');
    await round.until({ stage: 'synthesis', warnings: [expect.stringContaining('Slack')] });
    await expect.poll(() => mailsAbout('slack')).toHaveLength(2);
    slack.failures.length = 0;
    await round.until({ warnings: [] });
    await expect.poll(() => slackAbout('slack')).toHaveLength(2);
  });

  it("keep users' text as text on the issue, in Slack and in mail", async () => {
    const round = roundAt(service, 'loud');
    const opened = await round.open();
    expect(opened.document.title).toContain(LOUD);
    expect(opened.summary).toContain(LOUD);
    const { number } = opened.issue!;
    const text = `${LOUD}\r\nBcc: eve@example.com`;
    await round.act('feedback', 'ann', { type: 'scope', text, section: text });
    await round.act('close-feedback', 'mara');
    await round.act('request-signoff', 'mara', { reason: text });
    await round.vote('bo', 'block', text);
    const mails = () => smtp.mails.filter(({ subject }) => subject.includes('Loud'));
    await expect.poll(() => github.botComments(number)).toHaveLength(4);
    await expect.poll(async () => (await github.issue(number)).body).toContain('Blocks');
    await expect.poll(() => [mails().length, slackAbout('loud').length]).toEqual([4, 4]);

    const { title, body } = await github.issue(number);
    expect(mentionsIn(title)).toEqual([]);
    for (const markdown of [body, ...(await github.botComments(number))]) {
      expect(markdown).toContain('everyone');
      expect(PEOPLE).toEqual(expect.arrayContaining(mentionsIn(markdown)));
      expect(markdown).not.toMatch(/<b>|<!channel/);
      expect(markdown.match(/<!--/g)).toHaveLength(1);
    }
    for (const message of slackAbout('loud')) expect(message).not.toMatch(/<b>|<!/);
    for (const mail of mails()) {
      expect(mail).toMatchObject({ html: false, text: expect.stringContaining(LOUD) });
      expect(mail.to.join()).not.toContain('eve');
    }
  });
});

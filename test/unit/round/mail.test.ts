import { describe, expect, it } from 'vitest';
import { readBody } from '../../../domain/round/commands.js';

const BO = 'Bo Berg <bo@example.com>';
const MASKED = 'Bo Berg ***@***.***>';
const FOOTER =
  '—\nReply to this email directly, view it on GitHub, or unsubscribe.\nYou are receiving this because you were mentioned.Message ID: ***@***.***>';
const OUTLOOK = `From: ${MASKED}\nSent: Monday, January 7, 2030 9:00 AM\nTo: acme/docs\nSubject: Re: Kites (#7)`;
const GMAIL = `On Mon, Jan 7, 2030 at 9:00 AM ${MASKED} wrote:`;
const quoted = (text: string) => text.replace(/^/gm, '> ');

const HEADERS = [
  ['From', 'Sent'],
  ['Von', 'Gesendet'],
  ['De ', 'Envoyé '],
  ['De', 'Enviado el'],
  ['De', 'Enviada em'],
  ['Da', 'Inviato'],
  ['Van', 'Verzonden'],
  ['Från', 'Skickat'],
  ['Od', 'Wysłano'],
  ['От', 'Отправлено'],
  ['差出人', '送信日時'],
  ['发件人', '发送时间'],
].flatMap(([from, sent]) => [
  `${from}: Bo Berg\n${sent}: 2030-01-07 09:00`,
  `${'_'.repeat(32)}\n**${from}:** ${BO}\n**${sent}:** 2030-01-07 09:00`,
]);

const NOTIFICATIONS = [
  OUTLOOK,
  OUTLOOK.replaceAll('\n', '\n\n'),
  OUTLOOK.replaceAll('\n', ' '),
  'From: Bo <notifications@github.example>\nSent: Monday\nTo: acme/docs\nSubject: Re: Kites',
  'From: Bo Berg\nSent: Monday\nSubject: Re: [acme/docs] Kites (Issue #7)',
  `-----Original Message-----\n${OUTLOOK}`,
  `---Original---\nFrom: ${MASKED}\nDate: Mon, Jan 7, 2030`,
  `---- 回复的原邮件 ----\n| 发件人 | ${MASKED} |`,
  GMAIL,
  `${MASKED} 于2030年1月7日周一 09:00写道：`,
  `7 Oca 2030 Pzt 09:00 tarihinde ${MASKED} şunu\nyazdı:`,
  '<span class="email-hidden-toggle"><a href="#">…</a></span><div class="email-hidden-reply">',
];

const ATTRIBUTIONS = [
  'On Mon, Jan 7, 2030 at 9:00 AM Bo Berg <\nbo@example.com>\nwrote:',
  `On Monday, ${BO} wrote:`,
  `Am 07.01.2030 um 09:00 schrieb ${BO}:`,
  `Le lun. 7 janv. 2030 à 09:00, ${BO} a\nécrit :`,
  `W dniu pon., 7 sty 2030 o 09:00 ${BO} napisał(a):`,
  `пн, 7 янв. 2030 г. в 09:00, ${BO}:`,
  `2030年1月7日(月) 9:00 ${BO}:`,
  `${BO} wrote:`,
  `2030/1/7 ${BO}`,
  `${BO} schrieb am Mo., 7.\nJan. 2030 um 09:00 Uhr:`,
];

const TITLES = [
  `  ----- Forwarded Message ----- From: ${BO}To: Cy`,
  '-----Original Message-----',
  '-------- Ursprüngliche Nachricht --------',
  `---------- Forwarded message ---------\nFrom: ${BO}`,
];

describe('a reply by e-mail', () => {
  const ownWordsOnly = { commands: [], text: 'I do not agree' };

  it.each(NOTIFICATIONS)('ends above the notification at %j', (mark) => {
    for (const earlier of ['/signoff approve', '> /signoff block: No.', `/cancel\n\n${FOOTER}`]) {
      for (const gap of ['\n', '\r\n\r\n']) {
        expect(readBody(`I do not agree${gap}${mark}\n\n${earlier}`)).toEqual(ownWordsOnly);
      }
    }
  });

  it.each([...HEADERS, ...ATTRIBUTIONS, ...TITLES])('is cut at %j only above a footer', (mark) => {
    const above = `I do not agree\n\n${mark}\n\n`;
    expect(readBody(`${above}/signoff approve\n\n${FOOTER}`)).toEqual(ownWordsOnly);
    expect(readBody(`${above}/signoff block: No.`)).toEqual({
      commands: [],
      text: `${above}/signoff block: No.`,
      hint: expect.stringContaining('earlier e-mail'),
      meantBlock: true,
    });
  });

  it.each(ATTRIBUTIONS)('ends above %j and its quote', (mark) => {
    expect(readBody(`I do not agree\n\n${mark}\n> /signoff approve`)).toEqual(ownWordsOnly);
  });

  it.each([
    `${OUTLOOK}\n\n> 40 euros\n\n/signoff approve`,
    `${GMAIL}\n\n> 40 euros\n\n/signoff approve\n\n${FOOTER}`,
  ])('takes no approval from a notification that opens with a quote: %j', (history) => {
    expect(readBody(`I do not agree\n\n${history}`).commands).toEqual([]);
  });

  it.each([
    `\n\n${OUTLOOK}\n\n/signoff approve`,
    `\n\n${GMAIL}\n\n${quoted(`/signoff approve\n\n${FOOTER}`)}`,
    `\n\n${quoted(`${GMAIL}\n\n/signoff approve`)}`,
    `    ${GMAIL}\n/signoff approve`,
    `\n\n${FOOTER}`,
    `\n\nOn 1/7/30 09:00, Bo Berg wrote:\n${quoted(`Well?\n\n${FOOTER}`)}`,
  ])('gives a command none of the history in %j', (history) => {
    expect(readBody(`/signoff block: Too dear.${history}`)).toEqual({
      commands: [{ kind: 'vote', decision: 'block', note: 'Too dear.' }],
      text: '',
    });
  });

  it('counts answers between and below quoted passages', () => {
    const body = `${GMAIL}\n> 40 euros\n\n/feedback concern Too dear.\n\n> /signoff approve\n\n/signoff block: No.\n\n${quoted(FOOTER)}`;
    expect(readBody(body).commands).toMatchObject([{ type: 'concern' }, { note: 'No.' }]);
  });

  it('keeps a signature in the text, and out of a reason', () => {
    expect(
      readBody(`/signoff block: No.\n\nSent from my iPhone\n\n${GMAIL}\n> Well?`),
    ).toMatchObject({
      commands: [{ note: 'No.' }],
      text: 'Sent from my iPhone',
    });
  });

  it.each([
    `Hm.\n\nKind regards\nCy\n\n/signoff block: Too dear.\n\n${OUTLOOK}\n\nWell?`,
    `Hm.\n\nKimden: ${BO}\nKonu: Kites\nTarih: 7 Ocak 2030 09:00\nKime: Cy\n\n/signoff block: Too dear.`,
    'Hm.\n\nFrom: shop@example.com\nSubject: Your order\n\n/signoff block: Too dear.',
    'Hm.\n\nFrom: notifications@shop.example\nSent: Monday\nSubject: Hi\n\n/signoff block: Too dear.',
    `Hm.\n\nFrom: Shop\nSubject: Hi\n\n/signoff block: Too dear.\n\n${OUTLOOK}\n\nWell?\n\n${FOOTER}`,
    'Hm. Two problems with ***@***.***:\n\n1. nobody reads it\n\n/signoff block: Too dear.',
    'Hm.\n\n-- \nCy\n/signoff block: Too dear.',
    `Hm.\n\n${OUTLOOK}\n\nWell?\n\n${FOOTER}\n\n/signoff block: Too dear.`,
    `Hm.\n\nBo a scris\n\n/signoff block: Too dear.\n\n${FOOTER}`,
    'Hm. On this:\n\nOn 7 January 2030 we wrote:\nNo fees.\n\n/signoff block: Too dear.',
    `Hm.\n\nFrom: ${BO}\nSent: Monday\n\nI want my money back.\n\n/signoff block: Too dear.`,
  ])('counts nothing that may be someone else’s, and says so: %j', (body) => {
    expect(readBody(body)).toEqual({
      commands: [],
      text: expect.stringMatching(/^Hm\.[^]*Too dear\.$/),
      hint: expect.stringContaining('signature'),
      meantBlock: true,
    });
  });

  it('finds assent above and below the history', () => {
    expect(readBody(`${GMAIL}\n> Well?\n\n+1`).assent).toBe('alone');
    expect(readBody(`+1\n\nBest regards,\nCy Young\n\n${OUTLOOK}\n\nWell?`).assent).toBe('alone');
  });
});

it.each([
  '---',
  '--',
  '_'.repeat(32),
  'Thanks,',
  'Best',
  'Regards',
  'Sent from the queue, it fails.',
  'From: the API we get [nothing]',
  'From: 20 euros\nTo: 40 euros',
  'On Monday we wrote:',
  'On 7 January 2030 we wrote:\n> No fees.',
  '--- original plan ---',
  'Author: Bo <bo@example.com>\nDate: Mon Jan 7 09:00:00 2030',
  'On 2030-01-07 at 09:00 the job wrote:\n```\nfailed\n```',
  'Section 2.10 writes:',
  'Two problems with notifications@shop.example:\n\n1. nobody reads it',
  'We send from notifications@github.com as follows:',
  'My concerns with the launch on 2030-01-07 at 10:00, @ann:',
  'You are receiving this because you subscribed: that footer is missing.',
  '--- error message ---',
  'In 2029 Legal wrote:',
  'Ask <legal@example.com> what they wrote:',
  'Ask <legal@example.com> about these:',
  `\`\`\`\n${OUTLOOK}\n-- \n\`\`\``,
  `${quoted(`No.\n\n${GMAIL}`)}\n\nIndeed.\n\n---`,
])('a comment from the web loses nothing to %j', (line) => {
  const text = `First.\n\n${line}\n\nSecond.`;
  expect(readBody(`${text}\n\n/signoff approve`)).toEqual({
    commands: [{ kind: 'vote', decision: 'approve', note: '' }],
    text,
  });
});

describe('an automatic reply', () => {
  it.each([
    'I am out of the office until Monday.',
    'Out of office until 14 January.',
    'I’m currently on annual leave. Back on Monday.\n\nCy Young\nCTO',
    'Please note that I am away from the office until Monday.',
    'I no longer work at Acme. Please contact Bo Berg.',
    'Automatic reply: I am at a conference. Bo has the keys.',
    'Automatic reply: Kites\n\nThanks for writing. I will review the draft when I return.',
    'This is an automatic reply. Gone fishing.',
    'Hello,\n\nThank you for your message. I am currently on parental leave, with no access to\ne-mail, and will be back on Monday, 4 March. For urgent matters, please contact Bo Berg (bo@example.com).\n\nKind regards,\nCy Young\nHead of Legal',
    `Automatic reply: [acme/docs] Review: Kites (#7)\n\nGone fishing.\n\n${OUTLOOK}\n\n/signoff approve`,
    'Vielen Dank für Ihre Nachricht. Ich bin bis zum 14.01.2030 nicht im Büro. In dringenden Fällen wenden Sie sich bitte an Bo Berg.',
    'Bonjour, je suis absente jusqu’au 14 janvier. Je répondrai à mon retour.',
    'Estoy fuera de la oficina hasta el 14 de enero. Responderé a mi regreso.',
    'Estou de férias até 14 de janeiro. Responderei no meu retorno.',
    'Sono fuori ufficio fino al 14 gennaio. Risponderò al mio rientro.',
    'Ik ben tot 14 januari afwezig. Uw bericht wordt daarna beantwoord.',
    'Jag har semester och är tillbaka den 14 januari.',
    'Jestem poza biurem do 14 stycznia. Odpowiem po powrocie.',
    'Я в отпуске до 14 января. Отвечу после возвращения.',
    '1月14日まで不在にしております。戻り次第ご返信いたします。',
    '这是自动回复。我在外地。',
    '您好，邮件已收到，我会尽快回复。',
    'Delivery has failed to these recipients or groups:\n\ncy@example.com\nThe mailbox is full.',
    '** Address not found **\n\nYour message was not delivered to ***@***.***.',
  ])('is %j', (body) => {
    expect(readBody(body)).toEqual({ commands: [], text: expect.any(String), automatic: true });
  });

  it.each([
    "I'm out of office next week, but /signoff block: too dear",
    "I'm out of office next week.\n/signoff approve",
    'I am out of the office until Monday. The refund takes ages.',
    'I am on vacation until Monday and the price is high.',
    'I am on leave from Friday, can we extend it?',
    'I am out of the office until Monday. LGTM',
    'I am on holiday, sorry for the delay. The contact form loses data.',
    'I am out of office next week. Returns take ages to process.',
    'Ich bin im Urlaub. Der Preis ist zu hoch.',
    'We need an automatic reply for people who are out of office.',
    'Auto-reply: do we need one?',
    'Undeliverable mail is not covered.',
    'Undeliverable: parcels need a refund flow.',
    'Address not found\nis the error we need to handle here.',
    'This no longer works on Safari.',
    'The export will no longer work',
    'Customers are no longer with us after this change',
    'Out of office handling is missing',
    'Out of office:\n- handling is missing',
    'On annual leave the balance goes negative.',
    'When I am on leave the balance goes negative.',
    '休假中余额变成负数',
    'I am out of office. STOP. DO NOT MERGE.',
    'I am on holiday. No. Do Not Ship.',
    'We have received your message. I will respond with my objections.',
    'Auto-reply: This is missing from the scope.',
    'The footer lacks the words this is an automated message.',
    '> I am out of the office until Monday.\n\nWho stands in for Cy',
  ])('is not %j', (body) => {
    expect(readBody(body).automatic).toBeUndefined();
  });

  it('does not vote with a command that a bounce repeats', () => {
    expect(readBody('Undeliverable: Re: [acme/docs] Kites\n\n/signoff approve').commands).toEqual(
      [],
    );
  });
});

it.each([
  '\n',
  ' ',
  '-',
  '> ',
  '*',
  'On 1, ',
  'Op 2030 schreef 9:00:\n',
  `${'2030 from <'.repeat(25)}a@b>:\n`,
  'From: a\n',
  'From: <a@b>\n',
  '[a/b]',
  ' /signoff a',
  '<!--',
  '+1 thanks ',
  'On 2030 ***@',
  '@a',
])('finds the block above 64 kB of %j', (piece) => {
  const { commands } = readBody(
    `/signoff block: No.\n\nSee: ${piece.repeat(65_000 / piece.length)}x`,
  );
  expect(commands).toMatchObject([{ decision: 'block' }]);
});

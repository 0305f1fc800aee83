import { isNameLike } from './signature.js';

const MAX_NOTICE_LENGTH = 1500;
const OPENING_LENGTH = 400;

const LABEL =
  /^\P{L}*(?:auto(?:matic|mated)?[ -]?(?:reply|response)|out of office(?: auto ?reply)?|automatische antwort|abwesenheitsnotiz|réponse automatique|respuesta automática|resposta automática|risposta automatica|automatisch antwoord|autosvar|automatiskt svar|odpowiedź automatyczna|автоматический ответ|автоответ|自[动動]回[复覆]|自動(?:返信|応答)) ?[:：\]】]\s*(.*)/isu;
const SUBJECT = /^(?:re: |aw: |\[\S+\/\S+\])/i;

/** A sentence in which a mail calls itself automatic. */
const DECLARED = anyOf(
  '^\\P{L}*this is an? auto(?:matic(?:ally generated)?|mated|-generated)?[ -]?(?:reply|response|message|e-?mail)(?: e-?mail)?\\W*$',
  '^dies ist eine automatisch\\S* (?:\\S+ )?(?:antwort|nachricht|e-mail)|^ceci est une? (?:réponse|message) automatique',
  '^est[ae] (?:es|é) u[mn]a? (?:resposta|respuesta|mensagem|mensaje) automátic|^questa è una risposta automatica|^dit is een automatisch (?:antwoord|bericht)',
  '^(?:这是|此为|本邮件为).{0,16}自动回复|^このメールは自動(?:返信|送信|応答)',
);

const BOUNCE = anyOf(
  '^this is (?:an? (?:automatically generated )?delivery status notification|the mailer-daemon|the .{0,20}mail (?:agent|server))|^this report relates to a message you sent',
  '^(?:the following message to|unable to deliver message to|an error occurred while trying to deliver|this message could not be delivered)|^\\S+ rejected your message to|^\\W*transcript of session follows',
  '^это письмо (?:создано автоматически|отправлено почтовым сервером)|^il recapito non è riuscito|^no se pudo entregar a estos|^このメールは.{0,20}自動的に',
  '^\\W*(?:undeliverable|unzustellbar|non remis|no se puede entregar|não é possível entregar|non recapitabile|onbestelbaar|olevererbart|nie można dostarczyć|не удается доставить|配信不能|未送达) ?[:：] ?(?:re: |aw: |\\[)',
  '^\\W*(?:address not found|message (?:not delivered|blocked)|undelivered mail returned to sender|delivery status notification|mail delivery (?:failed|subsystem))\\W*(?:$|\\(|returning)',
  '^delivery (?:has failed )?to (?:these|the following) recipient|^this is the .{0,20}(?:mail system|program) at|^hi\\. this is the qmail',
  '^this message was created automatically by|^the original message was received at|^\\W*the following address(?:es|\\(es\\))? (?:had|failed)',
  '^your message (?:to \\S+@\\S+ )?(?:could ?n.t|could not|was ?n.t|was not|cannot) (?:be )?delivered',
  '^(?:sorry, )?we were unable to deliver your message|^fehler bei der nachrichtenzustellung|^échec de la remise|^votre message n.a pas pu être (?:remis|distribué)',
);

const ABSENT =
  '(?:out of (?:the )?office|away(?= from (?:the office|my|work)| until|$)|travell?ing|on (?:\\p{L}+ )?(?:leave|vacation|holiday|a business trip))';

/** A clause in the first person, or one of a few whole forms. */
const AWAY = anyOf(
  `^(?:please note (?:that )?)?i(?: am|['’]m| will be|['’]ll be)(?: \\p{L}+)? ${ABSENT}`,
  `^(?:currently )?${ABSENT}(?: (?:until|till|through)(?: \\S+){1,3})?$`,
  '^i(?: am|.m)? no longer (?:work(?:ing)? (?:at|for|here)|with|employed)|^this .{0,20}(?:inbox|mailbox|address) is no longer (?:in use|monitored)$',
  '^(?:(?:i|we)(?: have|.ve) received your (?:e-?mail|message)|your (?:e-?mail|message) has been received)$',
  'ich (?:bin|befinde).{0,60}(?:nicht im (?:büro|haus)|außer haus|abwesend|im urlaub|nicht erreichbar)|bin ich.{0,60}(?:nicht im (?:büro|haus)|außer haus|abwesend|im urlaub|nicht erreichbar)',
  'je (?:suis|serai) .{0,20}(?:absente?|en congés?|en vacances)|est(?:oy|aré) .{0,20}(?:fuera de la oficina|ausente|de vacaciones)|me encuentro (?:fuera|ausente)',
  'est(?:ou|arei) .{0,20}(?:fora do escritório|ausente|de férias)|(?:sono|sarò) .{0,20}(?:fuori ufficio|fuori sede|assente|in ferie)',
  '(?:ik ben|ben ik) .{0,50}(?:afwezig|niet aanwezig|niet op kantoor|met vakantie)|jag (?:är|har) .{0,30}(?:semester|ledig|frånvarande|inte på kontoret|bortrest)',
  '(?:jestem|przebywam|będę) .{0,40}(?:poza biurem|na urlopie|nieobecn)|(?<!\\p{L})(?:я|нахожусь) .{0,40}(?:в отпуске|вне офиса|отсутствую)|меня нет в офисе',
  '不在(?:にして|とさせて)|休暇を(?:いただ|頂)|(?:まで|は)(?:不在|休暇中)(?:です|となり|のため)|[我本].{0,20}(?:休假中|不在办公室)$|(?:邮件|来信).{0,4}已经?收到$|已经?收到.{0,4}(?:邮件|来信)$',
);

/** What else such a notice says: thanks, the return, whom to ask, and when an answer will come. */
const ROUTINE = anyOf(
  '^(?:hi|hello|dear|hallo|guten tag|sehr geehrte|bonjour|hola|olá|buongiorno|beste|hej|dzień dobry|здравствуйте|добрый день)(?!\\p{L})|^(?:unfortunately|however|otherwise|please|während dieser zeit)$',
  '^(?:many )?thank|your (?:e-?mail|message|mail)|(?:will|^|my|when i) ?return\\b|returning|(?:be|am|.m|get|^) ?back\\b|^until |^(?:if|for|in) .*(?:urgent|pressing|immediate|assistance)',
  '(?:will|.ll|able to|^) ?(?:not )?(?:respond|reply)\\b|(?:please|^) ?(?:contact|call|reach out to) |access to (?:my )?(?:e-?mail|the internet)|e-?mail access|(?:apolog|sorry).* (?:delay|inconvenience)',
  '(?:responses?|replies) (?:may|will) be|my absence|^while i(?: am|.m) (?:away|out)$|(?:this|that) (?:period|time)$|meantime$|not be (?:read|forwarded)|^(?:i )?look forward|^enjoy|as soon as (?:possible|i)',
  'dank|ihre (?:e-?mail|nachricht)|zurück|rückkehr|wieder|dringend|wenden sie|erreichbar|zugriff|weitergeleitet|beantwort',
  'merci|votre (?:message|e-?mail|courriel)|retour|urgen|répond|accès|gracias|su (?:correo|mensaje)|regres|vuelta|respond|acceso|obrigad|sua mensagem|retorn|contat|acesso',
  'grazie|rientr|rispond|accesso|bedankt|uw (?:bericht|e-?mail)|terug|beantwoord|toegang|tack|tillbaka|åter|brådskande|kontakt|svarar|dziękuj|wracam|powro|piln|odpowi|dostęp',
  'спасибо|вернусь|возвращ|срочн|обращайтесь|отвечу|доступ|ありがとう|返信|戻|お急ぎ|緊急|連絡|お世話|よろしく|ご了承|ご迷惑|申し訳|[您你]好|谢|回复|紧急|联系|尽快|期间|^祝',
);

/** A word about the review shows that a person wrote it. */
const ABOUT_REVIEW = anyOf(
  '[?？]|\\b(?:prd|rfc|adr|spec|proposal|document|draft|section|review|feedback|sign.?off|deadline|approv|block|reject|veto|object|oppos|concern|(?:dis)?agree|lgtm|wrong|should(?! you)|must|needs to|too |but\\b(?! (?:i )?will))',
  '\\b(?:aber|mais|pero|mas|ma|maar|men|ale)\\b|(?<!\\p{L})но |vorschlag|abschnitt|proposition|propuesta|proposta|voorstel|förslag|propozycj|предложени|раздел|提案|仕様|反対|但|方案|建议',
);

const CLAUSE_END =
  /[.!;,](?=\s|$)|[。！，、；]|\s(?:and|so|because|und|et|y|e|en|och|i|и|[-–—])\s|\n(?!\p{Ll})/u;

/** A bounce, which names an address or a repository, or a mail that says at its top that it is automatic. */
export function declaresItselfAutomatic(words: string): boolean {
  const opening = words.slice(0, OPENING_LENGTH);
  const top = opening.split('\n', 2);
  if (/[?？](?:\s|$)/.test(top[0] ?? '')) return false;
  if (/[\w*]@[\w*]|\[[\w.-]+\/[\w.-]+\]/.test(words) && top.some((line) => BOUNCE.test(line)))
    return true;
  const rest = LABEL.exec(opening)?.[1];
  if (rest === undefined) return clausesOf(top.join('\n')).some((one) => DECLARED.test(one));
  // A person may use the label as a heading: "Auto-reply: this is missing".
  const isUsual = clausesOf(rest).some((one) => AWAY.test(one) || ROUTINE.test(one));
  const isOfSender = /^I(?: am|.m| will|.ll) /.test(rest) && !ABOUT_REVIEW.test(rest);
  return SUBJECT.test(rest) || isOfSender || (isUsual && !/^\p{Ll}/u.test(rest));
}

/** It says that its sender is away or has the mail, and every other clause is routine. */
export function isAbsenceNotice(words: string): boolean {
  if (words.length > MAX_NOTICE_LENGTH) return false;
  const text = words.replace(/https?:\S+/g, '');
  const clauses = clausesOf(text);
  if (!clauses.some((one) => AWAY.test(one)) || ABOUT_REVIEW.test(text)) return false;
  return clauses.every((one) => AWAY.test(one) || ROUTINE.test(one) || isNameLike(one));
}

function clausesOf(text: string): string[] {
  return text.split(CLAUSE_END).map((clause) => clause.replace(/\s+/g, ' ').trim());
}

function anyOf(...patterns: string[]): RegExp {
  return new RegExp(patterns.join('|'), 'iu');
}

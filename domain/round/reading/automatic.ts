import { isNameLike } from './signature.js';

const MAX_NOTICE_LENGTH = 1500;
const OPENING_LENGTH = 400;

/** A mail that calls itself automatic, in words that nobody uses to talk about such mail. */
const DECLARED = anyOf(
  '^\\W*(?:auto(?:matic|mated)?[ -]?(?:reply|response)|out of office auto ?reply|automatische antwort|abwesenheitsnotiz|réponse automatique|respuesta automática|resposta automática|risposta automatica|automatisch antwoord|autosvar|automatiskt svar|odpowiedź automatyczna|автоматический ответ|автоответ) ?[:\\]】]',
  'this is an? auto(?:matic(?:ally generated)?|mated|-generated)?[ -]?(?:reply|response|message|e-?mail)(?: e-?mail)?(?:[.:!】]|$)',
  'dies ist eine automatisch\\S* (?:\\S+ )?(?:antwort|nachricht|e-mail)|ceci est une? (?:réponse|message) automatique',
  'est[ae] (?:es|é) uma? (?:resposta|mensagem) automática|est[ae] es una? (?:respuesta|mensaje) automátic|questa è una risposta automatica|dit is een automatisch (?:antwoord|bericht)',
  '(?:这是|此为|本邮件为).{0,16}自动回复|^[【[]?自[动動]回[复覆][】\\]:：]|^[【[]?自動(?:返信|応答)[】\\]:：]|このメールは自動(?:返信|送信|応答)',
);

const BOUNCE = anyOf(
  '^this is (?:an? (?:automatically generated )?delivery status notification|the mailer-daemon|the .{0,20}mail (?:agent|server))|^this report relates to a message you sent',
  '^(?:the following message to|unable to deliver message to|an error occurred while trying to deliver|this message could not be delivered)|^\\S+ rejected your message to|^\\W*transcript of session follows',
  '^это письмо (?:создано автоматически|отправлено почтовым сервером)|^il recapito non è riuscito|^no se pudo entregar a estos|^このメールは.{0,20}自動的に',
  '^\\W*(?:undeliverable|unzustellbar|non remis|no se puede entregar|não é possível entregar|non recapitabile|onbestelbaar|olevererbart|nie można dostarczyć|не удается доставить|配信不能|未送达) ?[:：]',
  '^\\W*(?:address not found|message (?:not delivered|blocked)|undelivered mail returned to sender|delivery status notification|mail delivery (?:failed|subsystem))\\W*(?:$|\\(|returning)',
  '^delivery (?:has failed )?to (?:these|the following) recipient|^this is the .{0,20}(?:mail system|program) at|^hi\\. this is the qmail',
  '^this message was created automatically by|^the original message was received at|^\\W*the following address(?:es|\\(es\\))? (?:had|failed)',
  '^your message (?:to \\S+@\\S+ )?(?:could ?n.t|could not|was ?n.t|was not|cannot) (?:be )?delivered',
  '^(?:sorry, )?we were unable to deliver your message|^fehler bei der nachrichtenzustellung|^échec de la remise|^votre message n.a pas pu être (?:remis|distribué)',
);

const AWAY = anyOf(
  '\\bi am currently away|\\bi will be travell?ing|(?:inbox|mailbox|address) .{0,40}is no longer (?:in use|monitored)',
  '(?:\\bi am|\\bi.m|\\bi will be|\\bi.ll be|^currently|^)(?: \\p{L}+){0,1} ?(?:out of (?:the )?office|away from|away until|on (?:\\p{L}+ )?(?:leave|vacation|holiday|a business trip))',
  '\\bno longer (?:work|with|employed)|(?:i|we) have received your (?:e-?mail|message)|i.ve received your e-?mail|your (?:e-?mail|message) has been received',
  'ich (?:bin|befinde).{0,60}(?:nicht im (?:büro|haus)|außer haus|abwesend|im urlaub|nicht erreichbar)|bin ich.{0,60}(?:nicht im (?:büro|haus)|außer haus|abwesend|im urlaub|nicht erreichbar)',
  'je (?:suis|serai) .{0,20}(?:absente?|en congés?|en vacances)|est(?:oy|aré) .{0,20}(?:fuera de la oficina|ausente|de vacaciones)|me encuentro (?:fuera|ausente)',
  'est(?:ou|arei) .{0,20}(?:fora do escritório|ausente|de férias)|(?:sono|sarò) .{0,20}(?:fuori ufficio|fuori sede|assente|in ferie)',
  '(?:ik ben|ben ik) .{0,50}(?:afwezig|niet aanwezig|niet op kantoor|met vakantie)|jag (?:är|har) .{0,30}(?:semester|ledig|frånvarande|inte på kontoret|bortrest)',
  '(?:jestem|przebywam|będę) .{0,40}(?:poza biurem|na urlopie|nieobecn)|(?:я|нахожусь) .{0,40}(?:в отпуске|вне офиса|отсутствую)|меня нет в офисе',
  '不在に|不在です|不在となり|不在のため|休暇(?:中|を)|休假中|不在办公室|(?:邮件|来信).{0,4}已经?收到|已经?收到.{0,4}(?:邮件|来信)',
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
  '[?？]|\\b(?:prd|rfc|adr|spec|proposal|document|draft|section|review|feedback|sign.?off|deadline|approv|block|reject|veto|concern|(?:dis)?agree|lgtm|wrong|should(?! you)|must|needs to|too |but\\b(?! (?:i )?will))',
  '\\b(?:aber|mais|pero|mas|ma|maar|men|ale)\\b|(?<!\\p{L})но |vorschlag|abschnitt|proposition|propuesta|proposta|voorstel|förslag|propozycj|предложени|раздел|提案|仕様|反対|但|方案|建议',
);

const CLAUSE_END =
  /[.!;,](?=\s|$)|[。！，、；]|\s(?:and|so|because|und|et|y|e|en|och|i|и|[-–—])\s|\n(?!\p{Ll})/u;

/** A bounce, or a mail that says at its top that it is automatic. */
export function declaresItselfAutomatic(words: string): boolean {
  const opening = words.slice(0, OPENING_LENGTH).split('\n');
  if (/[?？](?:\s|$)/.test(opening[0] ?? '')) return false;
  const isBounce = opening.slice(0, 2).some((line) => BOUNCE.test(line));
  return isBounce || DECLARED.test(opening.slice(0, 2).join(' '));
}

/** It says that its sender is away or has the mail, and every other clause is routine. */
export function isAbsenceNotice(words: string): boolean {
  if (words.length > MAX_NOTICE_LENGTH) return false;
  const text = words.replace(/https?:\S+/g, '');
  const clauses = text.split(CLAUSE_END).map((clause) => clause.replace(/\s+/g, ' ').trim());
  if (!AWAY.test(text.replace(/\s+/g, ' ')) || ABOUT_REVIEW.test(text)) return false;
  return clauses.every((one) => AWAY.test(one) || ROUTINE.test(one) || isNameLike(one));
}

function anyOf(...patterns: string[]): RegExp {
  return new RegExp(patterns.join('|'), 'iu');
}

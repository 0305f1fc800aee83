// Headings are worded in endless ways, and steps in few. So a list is judged by its own lines.
import { fieldOf, labelOf, tellerOf } from '../prd/labels.js';
import { masked, sentencesOf } from '../prd/sentences.js';

/** Something that happens, something that holds or is wanted, or words that the rules cannot read. */
export type Reading = 'event' | 'statement' | 'unknown';

/** What happens while a product runs. Verbs of building it, or of wishing for it, are not here. */
const VERBS = `abort accept acquire aggregate analyse analyze answer appear append apply approve
  arrive ask assemble assign attach authenticate authorize begin block book browse build calculate
  call cancel capture charge check choose claim classify clear click clone close collect commit
  compare complete compress compute confirm connect continue convert copy create decide decode
  decrypt deduct deliver deploy detect determine discover dispatch display download drag embed emit
  encode encrypt end enqueue enter escalate evaluate exchange execute exit extract fetch fill find
  finish fire follow format forward generate get give go grant hand hash hit identify import
  increment initialize insert install invite invoke issue join land launch leave listen load lock
  log look make mark match merge move navigate normalize notify obtain open order parse pass paste
  pause pay persist pick place play poll post prepare press print proceed process produce prompt
  publish pull push put query queue raise rank reach read receive record redirect refresh register
  reject release render repeat reply report request reserve resolve respond restore resume retrieve
  retry return review route run save scan schedule score see select send set share show sign skip
  sort spawn split start stop store submit swipe sync take tap transcribe transfer transform
  transition trigger type unlock update upload validate verify visit wait walk watch write`
  .split(/\s+/)
  .map((verb) => verb.replace(/[ey]$/, ''))
  .join('|');
const ORDER = `(?:re-?)?(?:${VERBS})[ey]?(?:,| [^&])`;
const TOLD = `(?:will (?:${VERBS})[ey]?|(?:${VERBS})i?e?s)(?:,| \\S)`;
const PASSIVE = `(?:(?:${VERBS})[ginpt]?ed|sent|shown|written|taken|paid|bound|built|made|given)(?! (?:[a-z]+s|[a-z]+ion)$)\\b`;
const KNOWN_VERB = new RegExp(`^(?:${ORDER}|(?:[^\\s,]+ ){0,4}?(?:${TOLD}|${PASSIVE}))`, 'i');
/** Any other verb shows itself by the article of its object, as in "Fold each event". */
const WITH_OBJECT =
  /^(?:(?:the )?(?:\S+ ){1,2}[a-z]+[^isu\W]s|(?!(?:add|which|where|so|but|inside|within|under|in|on|at|to|of|as|by|for|from|with|and|or|\w+ing) )[a-z]+) (?:the|an?|each|their|its) /i;
const ACTOR =
  /^(?:(?:the|an?) )?(?:(?:user|customer|admin|system|app|server|backend|frontend|client|player|agent|he|she|it)(?: \w+ly)? (?:[a-z]+[^isu\W]s|is [a-z]+ed to)\b|(?:i|we|you|they|users) )/i;
const ARTICLE = "^(?:(?:el|la|os?|le|der|die|das|il|de) |l['’])?";
/** "The user" and "the system", in other languages. */
const PERSON = new RegExp(
  `${ARTICLE}(?:usu[aá]ri[oa]|utilizador|cliente|utilisateur|(?:be)?nutzer|utente|gebruiker|användaren|użytkownik|uživatel|pengguna|kullanıcı|người dùng|пользователь|користувач) |^(?:用[户戶]|使用者|ユーザー[がは]|사용자[가는])`,
  'iu',
);
export const PRODUCT = new RegExp(
  `${ARTICLE}(?:sistema?|système|systém|systemet|het systeem|aplikacja|hệ thống|система|бот) |^(?:系[统統]|システム[がは]|시스템[이은])`,
  'iu',
);
/** Clicking, opening, entering, choosing, sending, checking and saving, in other languages. */
const OTHER_VERBS =
  /(?<!\p{L})(?:(?:clic|puls|abr|ingres|selecc?ion|envi|enví|valid|verific|guard|salv|retorn|redirig|redirecion|busc|calcul|recib|receb|escolh|confirm|preench)(?:a|e|ar|er|ir)|clique|ouvre|saisit|choisit|envoie|vérifie|klickt|öffnet|wählt|sendet|prüft|klik|(?:mem)?buka|(?:me[mn])?[pk]?(?:ilih|irim)|mengisi|masukkan|nhấn|chọn|nhập|gửi|(?:нажим|открыв|выбир|отправл|провер|сохран|получ)[ая](?:ет|ем)|вводит)(?!\p{L})|点击|點擊|打开|输入|輸入|选择|選擇|提交|发送|进入|進入|跳转|返回|调用|校验|[检檢]查|[创創]建|[启啟][动動]|安[装裝]|初始化|读取|写入|获取|访问|填写|填寫|上传|上傳|弹出|收到|表示する|保存する|押す|누[르른]|クリック|タップ|入力|選択|送信|開く|클릭|입력|선택|전송|접속|이동|호출|(?:확인|생성|저장|표시|실행|업로드|다운로드|요청|반환|수신|감지|추출|변환|검증|발송|제출|진입|계산|시작|종료|전달|출력)(?:[.\s_]*$|[한된]다|[합됩]니다|하[고면여]| 후)/iu;

const HOLDS =
  /^(?:no|only|(?:implement|support|provide|enable|allow|ensure|keep|improve|reduce|extend|replace|uses|migrate|define|integrate|ship|consider)) |^(?:[^\s,]+ ){0,5}?(?:must|shall|should|can|cannot|may|never|always|not|\w+n['’]t|has|have|wants?|needs?|supports?|includes?|contains|provides|allows|requires|remains?|stays?|(?:is|are)(?! (?:\w+ly |then )?(?:\w+ed|sent|shown|written|taken|paid|bound|built|made|given)\b))\b/i;
const OTHER_HOLDS =
  /(?<!\p{L})(?:deben?|puede|podrá|devem?|deverá|pode|doit|peut|muss|soll|kann|può|musi|może|harus|dapat|bisa|phải|có thể|долж\p{L}+|может)(?!\p{L})|必须|必須|支持|支援|可以|不得|できる|해야|수 있|지원|제공|가능|않는다|[없있이]다/iu;

const OPENER =
  /^(?:(?:and )?then|next|first|second|third|finally|lastly|afterwards?|after that|luego|después|depois|em seguida|puis|ensuite|enfin|dann|danach|następnie|potem|poi|daarna|sonra|sau đó|затем|потом|lalu|kemudian)[, ]+(?!time\b)|^(?:首?先|再(?!次)|然后|然後|接着|随后|最后|まず|次に|最後に|먼저|그 ?다음|마지막으로)/iu;
const MOMENT = /^(?:if|when(?:ever)?|(?:up)?on|after|once|for each|in case)\b[^,:→]*(?:[,:→] ?|$)/i;

/** A word such as "then" ties it to the lines around it. */
export function saysOrder(text: string): boolean {
  return (
    OPENER.test(text) ||
    /^(?:\S+ ){1,3}(?:first|then|finally) [a-z]+s\b/.test(text.replace(MOMENT, ''))
  );
}

export function namesActor(text: string): boolean {
  const clause = text.replace(OPENER, '').replace(MOMENT, '');
  return [ACTOR, PERSON, PRODUCT].some((subject) => subject.test(clause));
}

function readClause(text: string): Reading {
  const clause = masked(text)
    .replace(/^[^\p{L}\p{N}_]+/u, '')
    .replace(OPENER, '')
    .replace(MOMENT, '')
    .replace(/ (?:if|unless|when|that|which) .*/, ' …')
    .replace(/^(?:optional|automatical|manual|immediate)ly /i, '');
  if (HOLDS.test(clause) || OTHER_HOLDS.test(clause)) return 'statement';
  const forms = [ACTOR, PERSON, PRODUCT, KNOWN_VERB, WITH_OBJECT, OTHER_VERBS];
  return forms.some((form) => form.test(clause)) ? 'event' : 'unknown';
}

export function readingOf(text: string): Reading {
  if (tellerOf(text) || labelOf(text) || /^given\b|[?？]$/i.test(text)) return 'statement';
  const [sentence = ''] = sentencesOf(text);
  const field = MOMENT.test(sentence) ? undefined : fieldOf(sentence);
  if (!field) return readClause(sentence);
  // "Search: filters the list" describes a thing. A step has a verb in its name, or says who acts.
  const reading = readClause(namesActor(field.value) ? field.value : field.name);
  return reading === 'unknown' && readClause(field.value) === 'statement' ? 'statement' : reading;
}

export function share<Item>(items: Item[], test: (item: Item) => unknown): number {
  return items.filter(test).length / items.length;
}

/** Most lines are events, and next to none says how things are or should be. */
export function tellsEvents(texts: string[], least = 0.5): boolean {
  const readings = texts.map(readingOf);
  const openings = new Set(texts.map((text) => text.toLowerCase().split(' ')[0]));
  // Lines that all open alike, or each with its own case, stand side by side.
  const areParallel =
    texts.every((text) => MOMENT.test(text)) ||
    (openings.size === 1 && !/^(?:the|an?) /i.test(texts[0] ?? '') && !namesActor(texts[0] ?? ''));
  const most = namesActor(texts[0] ?? '') ? 0.3 : 0.25;
  const shareOf = (kind: Reading): number => share(readings, (reading) => reading === kind);
  return !areParallel && shareOf('event') >= least && shareOf('statement') < most;
}

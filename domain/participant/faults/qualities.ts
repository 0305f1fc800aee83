function anyOf(list: string): string {
  return `(?:${list.trim().split(/,\s+/).join('|')})`;
}

/** These pass a judgement, also as adverbs. */
const JUDGES = anyOf(`
  quick, speedy, snappy, rapid, (?:prompt|instant|swift)(?=ly), timely, performant, efficient, scalable, reliabl[ey],
  robust, resilient, rock.solid, bulletproof, intuitive, (?<!\\w-|reader )friendly, user-friendly, ergonomic, seamless, smooth, painless,
  effortless, frictionless, delightful, pleasant, pleasure, enjoyable, beautiful, elegant, polished, sleek,
  attractive, appealing, engaging, convenient, (?<=be )straightforward(?= to| for), understandable, maintainable, extensible,
  flexible, lightweight, unobtrusive, helpful, useful, meaningful, actionable, concise, graceful(?=ly),
  easy, easily, good, great, nice, excellent, decent, optimal, reasonabl[ey], acceptabl[ey], adequate,
  sensibl[ey], negligible, noticeabl[ey], perceptibl[ey], significant(?!ly more), undue, unduly, excessive,
  annoy(?:ing)?, sluggish, laggy, slow, noisy, sturdy, cost.effective, affordable, comfortabl[ey], \\w+-(?:grade|class), (?:production|enterprise)-ready, high.quality`);

/** These have a plain sense too, as in "a secure cookie", unless they are what is demanded. */
const JUDGES_AS_DEMAND = anyOf(`
  fast, (?<=(?:remain|stay)s? )responsive, responsive(?= at all| under| even| during), instant(?:aneous)?, secure, stable, simple, modern, clean,
  clear(?= and|,), low, (?<=(?:stay|remain|kept) )small, thorough, minimal, modest, cheap, relevant, sufficient, appropriate, powerful, (?<=be )usable,
  readable, natural, comprehensive, future-proof, (?<=highly )\\w+, safe(?= and)`);

/** An amount of something that can be measured, given as an adjective. */
const AMOUNT = anyOf(`
  high(?! (?:contrast|resolution|DPI)), low, large, big, huge, heavy, small, tiny, little, minimal, minimum, much, many, lots of, lot of,
  fast, short, sudden, (?<=(?:handle|support|to) )any, realistic, sufficient, unnecessary, growing, minimi[sz]e, maximi[sz]e`);
const MEASURED = anyOf(`
  performance, uptime, drain, experience, UX, (?:response|load|start-?up) times?, speed, availability, latency, overhead,
  downtime, delays?, lag, throughput, accuracy, security, reliability, quality, usability, capacity, impact,
  footprint, memory, resources, CPU, battery, bandwidth, effort, training, disruption, traffic, loads?,
  demand, volumes?, (?:number|amount)s? of, concurrent, scale, (?<=sufficient )detail`);

const ENDS = String.raw`(?=$|[.,;)]| (?:and|enough|to|for|against|even|under|at|on|in|when|as|during|regardless|across|so|with|without)\b)`;

/** Words that call something good, or large, or small, and give a tester no line to draw. */
const JUDGEMENT = new RegExp(
  [
    // In "a lightweight review", the judgement is not what is demanded.
    String.raw`\b${JUDGES}(?:ly\b|(?<=ly)\b|${ENDS}| (?:\w+ )?(?:${MEASURED}|use|way|manner|fashion|interface|UI|design|time)\b)`,
    String.raw`(?:^|\b(?:be|is|are|remains?|stays?|kept|(?:load|respond|run|start|open|return|render)s?) )(?:\w+ly |very |as |blazing |super )?${JUDGES_AS_DEMAND}${ENDS}`,
    String.raw`\b(?:have|provide|offer|deliver|give|ensure|return) (?:\w+ ){0,2}(?:${JUDGES}|${JUDGES_AS_DEMAND}) \w+\.?$`,
    String.raw`\b(?:${AMOUNT}|future|strong|superb) (?:\w+ )?${MEASURED}\b`,
    String.raw`\b(?:handle|support|serve|scale|cope)s? (?:to |with )?(?:an? )?(?:very )?${AMOUNT} (?!\w+ per )`,
    String.raw`\b(?:feels? (?!free|like)|looks? (?!up|for|at|like|in))\w+|\ban? (?:\w+,? ){1,3}(?:look|feel)\b(?!-)`,
    String.raw`\b(?:(?<!\bas )well\b(?!-|.formed|.known)|(?<!\bbe )enough\b(?! \w+ to )|too (?!many)\w+|as (?!much|many|long|soon)(?:\w+ ){1,2}as possible|take long|(?<=not )slow down|sparingly|(?<=not be )much \w+er|(?:(?<!\bfail\w{0,3}[ -])fast|stored securely)\.?$|scales? (?:to|with) (?:\w+ ){0,2}(?:needs|demand|growth)\b|for most \w+|(?<=not )drain (?:\S+ ){0,2}battery|(?:hurt|harm|degrade|affect|impact) (?:\w+ )?performance|to a minimum|without (?:\w+ )?(?:effort|trouble|difficulty|friction|training|hassle)|near.real.time|appropriately${ENDS})`,
  ].join('|'),
  'i',
);

/** The words of a demand that ask for a quality without saying how much of it. */
export function qualityIn(demand: string): string | undefined {
  return JUDGEMENT.exec(demand)?.[0];
}

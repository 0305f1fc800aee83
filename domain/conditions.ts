const CONDITION =
  /^\W*(?:(?:but )?(?:only|not) (?:if|when|once|after|until|before|for)|unless|provid(?:ed|ing)|assuming|(?:as|so) long as|subject to|on (?:the )?condition)\b/i;
/** "If legal agrees." has no main clause, unlike "If you need me, call." */
const WITHOUT_MAIN_CLAUSE = /^\W*(?:if|once|after|as soon as|pending)(?: [^\s,;:?]+){1,7}\s*$/i;

/** Whether the words below a yes take it back until something else has happened. */
export function isCondition(text: string): boolean {
  return CONDITION.test(text) || WITHOUT_MAIN_CLAUSE.test(text);
}

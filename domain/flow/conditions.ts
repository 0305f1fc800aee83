const STRING = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/g;
const GROUP = /\([^()]*\)/g;

/** Binds less tightly than `and`. A condition that was cut short may hide such an operator. */
const LOOSE_OPERATOR = /\|\||\?(?!\.)|\b(or|if)\b|…/;

function withoutGroups(text: string): string {
  const outer = text.replace(GROUP, '');
  return outer === text ? text : withoutGroups(outer);
}

/** The label for conditions that all hold. */
export function allOf(conditions: string[]): string {
  const needsParentheses = (condition: string): boolean =>
    conditions.length > 1 && LOOSE_OPERATOR.test(withoutGroups(condition.replace(STRING, '')));
  return conditions.map((one) => (needsParentheses(one) ? `(${one})` : one)).join(', and ');
}

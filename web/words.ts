/** `READY_FOR_DESIGN` and `story-split` as people would write them. */
export function humanize(name: string): string {
  const words = name.replace(/[_-]+/g, ' ').toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function includesText(texts: string[], search: string): boolean {
  const wanted = search.trim().toLowerCase();
  return texts.some((text) => text.toLowerCase().includes(wanted));
}

const DATE_UNITS: Record<string, string> = { Y: 'year', M: 'month', W: 'week', D: 'day' };
const TIME_UNITS: Record<string, string> = { H: 'hour', M: 'minute', S: 'second' };

/** `P1DT12H` as "1 day 12 hours". */
export function durationInWords(duration: string): string {
  const [date = '', time = ''] = duration.toUpperCase().split('T');
  const partsOf = (text: string, units: Record<string, string>): string[] =>
    [...text.matchAll(/([\d.]+)([A-Z])/g)].map(([, count, unit = '']) =>
      counted(Number(count), units[unit] ?? unit),
    );
  return [...partsOf(date, DATE_UNITS), ...partsOf(time, TIME_UNITS)].join(' ');
}

import type { ReactNode } from 'react';

export type Tone = 'neutral' | 'accent' | 'good' | 'warn' | 'bad';

/** How a state is worded and coloured. */
export interface Look {
  label: string;
  tone: Tone;
}

export function Badge({ label, tone = 'neutral' }: { label: string; tone?: Tone }): ReactNode {
  return <span className={`badge ${tone}`}>{label}</span>;
}

export function Count({ value }: { value: number | undefined }): ReactNode {
  return value ? <span className="count">{value.toLocaleString('en')}</span> : null;
}

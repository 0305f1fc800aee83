import type { ReactNode } from 'react';

const PATHS = {
  check: 'M3 8.5 6.5 12 13 4.5',
  cross: 'm4 4 8 8m0-8-8 8',
  dash: 'M4 8h8',
  plus: 'M8 3v10M3 8h10',
  pen: 'm3 13 .5-3L11 2.5 13.5 5 6 12.5zM9.5 4l2.5 2.5',
  play: 'M5 3v10l8-5z',
  external: 'M6 4h6v6m0-6-8 8',
  arrow: 'M3 8h10M9 4l4 4-4 4',
  alert: 'M8 2 1.5 13.5h13zM8 6.5v3m0 2v.01',
  comment: 'M2.5 3h11v8H8l-3 2.5V11H2.5z',
  document: 'M3.5 2h6l3 3v9h-9zM6 8h4m-4 3h4',
  diagram: 'M5.5 2h5v4h-5zM1.5 10h5v4h-5zm8 0h5v4h-5zM8 6v2m-4 2V8h8v2',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): ReactNode {
  return (
    <svg className="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

export function Spinner(): ReactNode {
  return <span className="spinner" aria-hidden="true" />;
}

import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { queries } from '../api/queries.js';
import { LoadedPage } from '../ui/page.js';
import { RoundContext } from './use-round.js';

/** A page about one round, whose parts get it from `useRound`. */
export function LoadedRound({ id, children }: { id: string; children: ReactNode }): ReactNode {
  return (
    <LoadedPage noun="round" query={useQuery(queries.round(id))}>
      {(round) => (
        <RoundContext key={round.permanent_id} value={{ id, round }}>
          {children}
        </RoundContext>
      )}
    </LoadedPage>
  );
}

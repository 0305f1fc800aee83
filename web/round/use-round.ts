import { createContext, useContext } from 'react';
import { actOnRound, type RoundAct } from '../../client/round-acts.js';
import { samePerson } from '../../domain/people.js';
import type { Round, Stakeholder } from '../../domain/round/schemas.js';
import { api } from '../api/client.js';
import { queries, queryClient, refreshAfter, showAnswer } from '../api/queries.js';
import { useSession } from '../session/session.js';

/** The round on the screen, and the id in the address under which it was read. */
export const RoundContext = createContext<{ id: string; round: Round } | undefined>(undefined);

export interface RoundAndRole {
  round: Round;
  /** The round takes acts. */
  isOpen: boolean;
  /** The reader is the owner or an admin, and the round is open. */
  leads: boolean;
  /** The reader is an admin other than the owner, and a policy binds the open round. */
  mayOverrule: boolean;
  /** The reader's place on the roster. */
  me: Stakeholder | undefined;
  isMe(name: string): boolean;
  act(...request: RoundAct): Promise<Round>;
  /** `contentHash` is that of the text which the edit was made from. */
  saveDocument(text: string, contentHash: string): Promise<Round>;
}

/** The role only chooses which buttons to show: the service checks every act. */
export function useRound(): RoundAndRole {
  const { login, person, admins } = useSession();
  const isMe = (name: string): boolean => samePerson(name, person);
  const shown = useContext(RoundContext);
  if (!shown) throw new Error('useRound works only on the page of a round.');
  const { id, round } = shown;
  const isOpen = round.stage !== 'closed' && round.stage !== 'opening';

  // By its permanent id, an act cannot land in a later round of the same document.
  const target = { id: round.permanent_id, author: login };

  async function show(sent: Promise<Round>): Promise<Round> {
    try {
      const answer = await sent;
      await showAnswer(queries.round(id), answer);
      void queryClient.invalidateQueries({ queryKey: queries.inbox(login).queryKey });
      return answer;
    } catch (error) {
      void queryClient.invalidateQueries({ queryKey: queries.round(id).queryKey });
      throw error;
    }
  }

  return {
    round,
    isOpen,
    leads: isOpen && [round.owner, ...admins].some(isMe),
    mayOverrule:
      isOpen &&
      !!round.policy &&
      admins.some(isMe) &&
      ![round.owner, ...(round.earlier_owners ?? [])].some(isMe),
    me: round.stakeholders.find((stakeholder) => isMe(stakeholder.login)),
    isMe,
    act: (...request) => show(actOnRound(api, target, request)),
    async saveDocument(text, content_hash) {
      const body = { author: login, text, content_hash };
      const saving = show(api.put('/v1/rounds/{id}/document', { id: target.id, body }));
      await refreshAfter(saving, ['round-document', target.id]);
      return saving;
    },
  };
}

import { useState, type ReactNode } from 'react';
import { answeringTo, namedBy } from '../../domain/round/rule.js';
import type { Round, Stakeholder } from '../../domain/round/schemas.js';
import { isBlock } from '../../domain/round/vocabulary.js';
import { listed } from '../../domain/words.js';
import { readerNamed, type Session, useSession } from '../session/session.js';
import { Badge } from '../ui/badge.js';
import { Card } from '../ui/card.js';
import { Checkbox, Group, Input } from '../ui/fields.js';
import { FormDialog } from '../ui/form-dialog.js';
import type { FormValues } from '../ui/form.js';
import { LongList } from '../ui/long-list.js';
import { Person } from '../ui/person.js';
import { Overrule } from './blocks.js';
import { Delegation } from './delegation.js';
import { decisionLook } from './looks.js';
import { useRound } from './use-round.js';

/** Suggests the configured people for the name after the last comma. */
export function PeopleInput(props: { label: string; name: string; hint: string }): ReactNode {
  const { aliases } = useSession();
  const [before, setBefore] = useState('');
  const names = Object.entries(aliases).flat(2);
  return (
    <Input
      {...props}
      suggestions={names.length > 0 ? names.map((name) => before + name) : undefined}
      onInput={({ currentTarget }) => setBefore(/^.*, */.exec(currentTarget.value)?.[0] ?? '')}
    />
  );
}

/** Refuses a full name that stands for nobody, which an opening would only leave out. */
export function readPeople(
  values: FormValues,
  field: string,
  session: Session,
): string[] | undefined {
  const names = values.logins(field);
  const unknown = names?.find((name) => /\s/.test(readerNamed(name, session).login));
  if (unknown === undefined) return names;
  throw new Error(
    `Plenum knows nobody called “${unknown}”. Use the name that they sign in with, and put commas between people.`,
  );
}

function Standing({ stakeholder }: { stakeholder: Stakeholder }): ReactNode {
  const { stage, verdict, stakeholders } = useRound().round;
  const decision = decisionLook(stakeholder);
  if (decision) return <Badge {...decision} />;
  const otherSeat = stakeholders.find(({ decided_by }) => decided_by === stakeholder.login);
  if (otherSeat) return <span className="muted">Decided for {otherSeat.login}</span>;
  if (verdict) return <span className="muted">No decision</span>;
  if (stakeholder.responded) return <Badge label="Responded" tone="good" />;
  return <span className="muted">{stage === 'feedback' ? 'Waiting' : 'No response'}</span>;
}

function StakeholderRow({ stakeholder }: { stakeholder: Stakeholder }): ReactNode {
  const { isOpen, me, mayOverrule } = useRound();
  const { login, decision, note, delegate, decided_by, changed_sections = [] } = stakeholder;
  return (
    <li>
      <div className="spread">
        <Person name={login} />
        <Standing stakeholder={stakeholder} />
      </div>
      {decided_by && <p className="muted indented">Decided by their delegate, {decided_by}</p>}
      {delegate && delegate !== decided_by && (
        <p className="muted indented">Delegated to {delegate}</p>
      )}
      {note && <p className="muted indented">“{note}”</p>}
      {changed_sections.length > 0 && (
        <p className="muted indented">Changed since: {changed_sections.join(', ')}</p>
      )}
      {isOpen && stakeholder === me && (
        <div className="indented">
          <Delegation me={me} />
        </div>
      )}
      {mayOverrule && isBlock(decision) && (
        <div className="indented">
          <Overrule login={login} />
        </div>
      )}
    </li>
  );
}

/** A policy keeps its own people on the roster, and those who block. */
function mustStay(
  seat: Stakeholder,
  { policy, rule, rule_source, further_policies = [], unclear_blocks = [] }: Round,
): boolean {
  if (!policy) return false;
  const binding = rule_source === 'policy' ? [{ rule, policy }, ...further_policies] : [];
  const bound = binding.flatMap((each) => [...namedBy(each.rule), ...each.policy.stakeholders]);
  const mayBlock = unclear_blocks.some(({ login }) => login === seat.login);
  return isBlock(seat.decision) || mayBlock || answeringTo(bound)(seat);
}

function ChangeRoster(): ReactNode {
  const { round, act } = useRound();
  const session = useSession();
  const staying = round.stakeholders.filter((seat) => mustStay(seat, round));
  const removable = round.stakeholders.filter((seat) => !staying.includes(seat));
  return (
    <FormDialog
      label="Change"
      title="Change the stakeholders"
      submit="Save"
      look="link"
      done="The stakeholders have changed."
      onSubmit={(values) =>
        act('stakeholders', {
          add: readPeople(values, 'add', session),
          remove: values.ticked('remove'),
        })
      }
    >
      <PeopleInput label="Add" name="add" hint="Logins or org/team, separated by commas." />
      {removable.length > 0 && (
        <Group
          label="Remove"
          hint={!round.policy && 'Removing someone lifts their block, and the record says so.'}
        >
          {removable.map(({ login }) => (
            <Checkbox key={login} label={login} name="remove" data-forget value={login} />
          ))}
        </Group>
      )}
      {staying.length > 0 && (
        <p className="hint">
          The binding policy keeps its own people, and those who block, on the roster:{' '}
          {listed(staying.map(({ login }) => login))}.
        </p>
      )}
    </FormDialog>
  );
}

export function Stakeholders(): ReactNode {
  const { round, leads } = useRound();
  const { stakeholders } = round;
  return (
    <Card title="Stakeholders" count={stakeholders.length} action={leads && <ChangeRoster />}>
      <LongList items={stakeholders} first={12} className="people">
        {(stakeholder) => <StakeholderRow key={stakeholder.login} stakeholder={stakeholder} />}
      </LongList>
    </Card>
  );
}

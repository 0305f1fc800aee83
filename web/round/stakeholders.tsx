import type { ReactNode } from 'react';
import type { Stakeholder } from '../../domain/round/schemas.js';
import { Badge } from '../ui/badge.js';
import { Card } from '../ui/card.js';
import { Checkbox, Group, Input } from '../ui/fields.js';
import { FormDialog } from '../ui/form-dialog.js';
import { LongList } from '../ui/long-list.js';
import { Person } from '../ui/person.js';
import { decisionLook } from './looks.js';
import { useRound } from './use-round.js';

function Standing({ stakeholder }: { stakeholder: Stakeholder }): ReactNode {
  const { stage, verdict } = useRound().round;
  const decision = decisionLook(stakeholder);
  if (decision) return <Badge {...decision} />;
  if (verdict) return <span className="muted">No decision</span>;
  if (stakeholder.responded) return <Badge label="Responded" tone="good" />;
  return <span className="muted">{stage === 'feedback' ? 'Waiting' : 'No response'}</span>;
}

function StakeholderRow({ stakeholder }: { stakeholder: Stakeholder }): ReactNode {
  const { login, note, changed_sections = [] } = stakeholder;
  return (
    <li>
      <div className="spread">
        <Person name={login} />
        <Standing stakeholder={stakeholder} />
      </div>
      {note && <p className="muted indented">“{note}”</p>}
      {changed_sections.length > 0 && (
        <p className="muted indented">Changed since: {changed_sections.join(', ')}</p>
      )}
    </li>
  );
}

function ChangeRoster(): ReactNode {
  const { round, act } = useRound();
  return (
    <FormDialog
      label="Change"
      title="Change the stakeholders"
      submit="Save"
      look="link"
      done="The stakeholders have changed."
      onSubmit={(values) =>
        act('stakeholders', { add: values.logins('add'), remove: values.ticked('remove') })
      }
    >
      <Input label="Add" name="add" hint="Logins or org/team, separated by commas." />
      <Group label="Remove" hint="Removing someone lifts their block, and the record says so.">
        {round.stakeholders.map(({ login }) => (
          <Checkbox key={login} label={login} name="remove" value={login} />
        ))}
      </Group>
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

import { useState, type ReactNode } from 'react';
import type { Rule } from '../../domain/round/requests.js';
import { Checkbox, Input, Select } from '../ui/fields.js';
import type { FormValues } from '../ui/form.js';

/** The service takes no more. */
const MAX_GROUPS = 20;

function GroupFields(): ReactNode {
  const [count, setCount] = useState(1);
  return (
    <>
      {Array.from({ length: count }, (_, index) => (
        <div key={index} className="field-row">
          <Input
            label={`Group ${index + 1}`}
            name={`group-${index}`}
            placeholder="ann, acme/security"
            required={index === 0}
          />
          <Input
            label={`Approvals from group ${index + 1}`}
            name={`count-${index}`}
            type="number"
            min={1}
            placeholder="1"
          />
        </div>
      ))}
      <div className="spread">
        <p className="hint">Logins, org/team or codeowners. A person counts in one group.</p>
        {count < MAX_GROUPS && (
          <button type="button" className="button small" onClick={() => setCount(count + 1)}>
            Add a group
          </button>
        )}
      </div>
    </>
  );
}

interface RuleFieldsProps {
  /** Names the rule that holds unless another is chosen. */
  usual: string;
  label?: string;
  hint?: string;
  /** False where a policy forbids it. */
  ownerMayCount?: boolean;
}

export function RuleFields(props: RuleFieldsProps): ReactNode {
  const { usual, label = 'Sign-off rule', hint, ownerMayCount = true } = props;
  const [type, setType] = useState('');
  return (
    <>
      <Select
        label={label}
        hint={hint}
        name="rule"
        options={[
          ['', usual],
          ['count', 'A number of approvals…'],
          ['percentage', 'A share of the stakeholders…'],
          ['required_approvers', 'Named approvers…'],
          ['groups', 'Approvals from groups…'],
        ]}
        onChange={({ target }) => setType(target.value)}
      />
      {type === 'count' && (
        <Input label="Approvals needed" name="minimum" type="number" min={1} required />
      )}
      {type === 'percentage' && (
        <Input label="Percentage" name="percentage" type="number" min={1} max={100} required />
      )}
      {type === 'required_approvers' && (
        <div className="field-row">
          <Input label="Approvers" name="approvers" placeholder="ann, bo" required />
          <Input label="Other approvals needed" name="others" type="number" min={0} />
        </div>
      )}
      {type === 'groups' && <GroupFields />}
      {type && ownerMayCount && (
        <Checkbox label="The owner's own approval counts" name="owner_counts" />
      )}
    </>
  );
}

export function readRule(values: FormValues): Rule | undefined {
  const type = values.text('rule');
  const owner_counts = values.flag('owner_counts');
  switch (type) {
    case 'count':
      return { type, owner_counts, minimum_approvals: values.number('minimum') };
    case 'percentage':
      return { type, owner_counts, percentage: values.number('percentage') };
    case 'required_approvers':
      return {
        type,
        owner_counts,
        required_approvers: values.logins('approvers') ?? [],
        minimum_optional: values.number('others'),
      };
    case 'groups': {
      const groups = Array.from({ length: MAX_GROUPS }, (_, index) => ({
        from: values.logins(`group-${index}`) ?? [],
        count: values.number(`count-${index}`),
      }));
      return { type, owner_counts, groups: groups.filter(({ from }) => from.length > 0) };
    }
    default:
      return undefined;
  }
}

import { useState, type ReactNode } from 'react';
import type { Rule } from '../../domain/round/requests.js';
import { Checkbox, Input, Select } from '../ui/fields.js';
import type { FormValues } from '../ui/form.js';
import { counted } from '../words.js';

export function describeRule(rule: Rule): string {
  switch (rule.type) {
    case 'count':
      return rule.minimum_approvals
        ? counted(rule.minimum_approvals, 'approval')
        : '2 approvals, or everyone if fewer';
    case 'percentage': {
      const { percentage = 66 } = rule;
      const share = typeof percentage === 'number' ? `${percentage}%` : percentage;
      return `${share} of those who do not abstain`;
    }
    case 'required_approvers': {
      const others = rule.minimum_optional ? ` and ${counted(rule.minimum_optional, 'other')}` : '';
      return `Approval by ${rule.required_approvers.join(', ')}${others}`;
    }
  }
}

/** `usual` names the rule that holds unless another is chosen. */
export function RuleFields({ usual }: { usual: string }): ReactNode {
  const [type, setType] = useState('');
  return (
    <>
      <Select
        label="Sign-off rule"
        name="rule"
        options={[
          ['', usual],
          ['count', 'A number of approvals…'],
          ['percentage', 'A share of the stakeholders…'],
          ['required_approvers', 'Named approvers…'],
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
      {type && <Checkbox label="The owner's own approval counts" name="owner_counts" />}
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
    default:
      return undefined;
  }
}

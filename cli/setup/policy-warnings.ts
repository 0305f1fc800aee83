import { codeownersOf } from '../../adapters/store/codeowners.js';
import type { Store } from '../../adapters/store/store.js';
import { type ConfiguredKind, kindsOf } from '../../config/kinds.js';
import type { Config } from '../../config/schema.js';
import { includesPerson } from '../../domain/people.js';
import { handlesIn, termsOf } from '../../domain/round/policy.js';
import { bareHandles, CODEOWNERS } from '../../domain/round/rule.js';
import { listed } from '../../domain/words.js';

/** Where the configured rules would count anyone's approval, or name people who cannot be found. */
export async function policyWarnings(config: Config, store: Store): Promise<string[]> {
  const kinds = kindsOf(config);
  const warnings = kinds
    .filter(countsAnyone)
    .map(
      ({ name }) =>
        `kinds.${name}.signoff does not say whose approvals count, so those of anyone whom the owner puts on the roster do. Name them in kinds.${name}.stakeholders.`,
    );

  const owned = kinds.filter((kind) => includesPerson(handlesIn(termsOf(kind)), CODEOWNERS));
  if (owned.length > 0 && !(await codeownersOf(store, config.docs_dir)).file) {
    warnings.push(
      `The rule for ${listed(owned.map(({ name }) => name))} names codeowners, but there is no CODEOWNERS file. Add one at the root, in .github or in docs.`,
    );
  }

  const handles = kinds.flatMap((kind) => [
    ...handlesIn(termsOf(kind)),
    ...kind.rounds.stakeholders,
  ]);
  const teams = bareHandles(handles).filter((handle) => handle.includes('/'));
  if (teams.length > 0 && !config.github) {
    warnings.push(
      `A team needs a forge, so these stand for nobody: ${listed(teams)}. Configure github, or name their members.`,
    );
  }
  return warnings;
}

function countsAnyone(kind: ConfiguredKind): boolean {
  const { ruleSource, policy } = termsOf(kind);
  return ruleSource === 'policy' && policy?.stakeholders.length === 0;
}

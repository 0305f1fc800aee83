const FOLDERS = '^(domain|workflows|activities|adapters|config|worker|api|cli|web)/';

/** `folder` may import itself and `allowed` (folders or files), and types alone from `typesFrom`. */
function layer(folder, allowed, typesFrom = []) {
  const open = [folder, ...allowed].map((path) => `^${path}(/|$)`);
  const from = { path: `^${folder}/` };
  return [
    {
      name: `${folder}-imports`,
      from,
      to: { path: FOLDERS, pathNot: [...open, ...typesFrom.map((path) => `^${path}/`)] },
    },
    ...typesFrom.map((path) => ({
      name: `${folder}-takes-only-types-from-${path}`,
      from,
      to: { path: `^${path}/`, pathNot: open, dependencyTypesNot: ['type-only'] },
    })),
  ];
}

const rules = [
  ...layer('domain', []),
  ...layer('workflows', ['domain'], ['activities']),
  ...layer('activities', ['domain', 'adapters']),
  ...layer('adapters', ['domain']),
  ...layer('config', ['domain']),
  ...layer('worker', ['domain', 'workflows', 'activities', 'adapters', 'config']),
  ...layer('api', ['domain', 'config', 'adapters/store', 'workflows/contracts']),
  ...layer('cli', ['domain', 'workflows', 'activities', 'adapters', 'config', 'worker', 'api']),
  ...layer('web', ['domain/people.ts'], ['domain']),
  {
    name: 'domain-is-pure',
    from: { path: '^domain/' },
    to: { path: ['^(node:)?(fs|child_process|net|https?|os|process)(/|$)', '/@temporalio/'] },
  },
  { name: 'no-cycles', from: {}, to: { circular: true } },
];

module.exports = {
  forbidden: rules.map((rule) => ({ ...rule, severity: 'error' })),
  options: { doNotFollow: { path: 'node_modules' }, tsPreCompilationDeps: true },
};

const FOLDERS = '^(domain|workflows|activities|adapters|config|worker|api|client|cli|web|frozen)/';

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

const FOR_WORKER = ['domain', 'workflows', 'activities', 'adapters', 'config'];

const rules = [
  ...layer('domain', []),
  ...layer('workflows', ['domain'], ['activities']),
  ...layer('activities', ['domain', 'adapters']),
  ...layer('adapters', ['domain']),
  ...layer('config', ['domain']),
  ...layer('worker', FOR_WORKER),
  ...layer('api', [
    'domain',
    'config',
    'adapters/store',
    'adapters/forge',
    'adapters/sign-in',
    'workflows/contracts',
  ]),
  ...layer('client', ['domain']),
  ...layer('cli', [...FOR_WORKER, 'worker', 'api', 'client']),
  ...layer(
    'web',
    [
      'client',
      'domain/(images|people|return-path).ts',
      'domain/words.ts',
      'domain/discussion/edit-wording.ts',
      'domain/document/(heading|kind-noun|passage|sections).ts',
      'domain/markdown/front-matter.ts',
      'domain/round/(rule|shown|tally|templates/text|vocabulary).ts',
    ],
    ['domain'],
  ),
  ...layer('frozen', ['domain', 'workflows']),
  {
    name: 'activities-know-no-particular-forge',
    from: { path: '^activities/' },
    to: { path: '^adapters/forge/[^/]+/' },
  },
  {
    name: 'domain-is-pure',
    from: { path: '^domain/' },
    to: { path: ['^(node:)?(fs|child_process|net|https?|os|process)(/|$)', '/@temporalio/'] },
  },
  // Type-only circles count too. The frozen code keeps those that it was released with.
  { name: 'no-cycles', from: { pathNot: '^frozen/' }, to: { circular: true } },
];

module.exports = {
  forbidden: rules.map((rule) => ({ ...rule, severity: 'error' })),
  options: { doNotFollow: { path: 'node_modules' }, tsPreCompilationDeps: true },
};

import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { expect, it, onTestFinished } from 'vitest';
import { packagePath } from '../../config/package.js';
import { spawnPlenum } from '../support/cli.js';
import { tempFolder } from '../support/folder.js';
import { httpClient } from '../support/http.js';

const FILES = {
  'package.json': '{ "private": true }',
  'ws/a.discussion.md': '# Kites\n\nWe store card numbers, and rent kites by the hour.\n',
  'src/shop.py': 'from till import charge\n\ndef rent():\n    charge()\n',
  'src/till.py': 'def charge():\n    pass\n',
  'flow.json': JSON.stringify({
    feat_id: 'FEAT_rent',
    feat_title: 'Rent a kite',
    project_root: '.',
    src_root: 'src',
    files: ['shop.py', 'till.py'],
    entry_point: { file: 'shop.py', symbol: 'rent' },
  }),
};

async function pack(destination) {
  const { stdout } = await execa('npm', ['pack', '--json', '--pack-destination', destination]);
  return `./${JSON.parse(stdout)[0].filename}`;
}

it.each([
  ['a packed tarball', pack],
  ['a git URL, at the last commit', () => `git+${pathToFileURL(packagePath('.'))}`],
])('serves a turn and draws a diagram when installed from %s', async (_name, source) => {
  const folder = tempFolder(FILES);
  onTestFinished(folder.remove);
  const cwd = folder.root;
  await execa('npm', ['install', '--no-audit', '--no-fund', await source(cwd)], { cwd });
  const plenum = folder.path('node_modules/.bin/plenum');

  const serving = await spawnPlenum(['serve', '--workspace', 'ws', '--port', '0'], { cwd }, plenum);
  try {
    const turn = ['turn', 'a.discussion.md', '--participants', 'security', '--url', serving.url];
    await execa(plenum, turn, { cwd });
    expect(folder.read('ws/a.discussion.md')).toContain('AI-Security');
    expect((await httpClient(serving.url).get('/')).body).toContain('<script');
  } finally {
    await serving.stop();
  }

  await execa(plenum, ['flow', '--input', 'flow.json', '--out', 'rent.mmd'], { cwd });
  expect(folder.read('rent.mmd')).toMatch(/->>.*: charge\(\)/);
});

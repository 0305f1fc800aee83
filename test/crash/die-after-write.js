// Preloaded into Plenum's processes. Once the test has put down the trap file, the first process
// to rename a Markdown file into place dies at that instant: after the effect, before any answer.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const { renameSync } = fs;

fs.renameSync = (from, to) => {
  renameSync(from, to);
  if (!to.endsWith('.md')) return;
  try {
    fs.unlinkSync(process.env.CRASH_TRAP);
  } catch {
    return;
  }
  process.kill(process.pid, 'SIGKILL');
};
syncBuiltinESMExports();

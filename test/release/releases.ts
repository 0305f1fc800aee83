import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../config/package.js';

export const RELEASES = packagePath('test/fixtures/releases');

/** The folder of each release that has been recorded. */
export const recordedReleases = () => readdirSync(RELEASES).map((name) => join(RELEASES, name));

import { findGitea } from '../support/gitea-server.js';

/** Installs Gitea once, before several files would do so at the same time. */
export default async function setup() {
  await findGitea();
}

import { defineConfig } from '@playwright/test';
import { findChromium } from '../support/programs.js';

const WITH_OWN_SERVICE = /(journey|policy|pull-request)\.spec\.ts$/;

export default defineConfig({
  testDir: '.',
  outputDir: '../../test-results',
  forbidOnly: true,
  // One worker starts the usual service once for all its files. The tests mostly wait, so a second
  // runs those that need a service of their own meanwhile.
  workers: 2,
  projects: [
    { name: 'usual service', testIgnore: WITH_OWN_SERVICE, workers: 1 },
    { name: 'own service', testMatch: WITH_OWN_SERVICE, workers: 1 },
  ],
  timeout: 240_000,
  expect: { timeout: 45_000 },
  reporter: 'list',
  use: {
    launchOptions: { executablePath: findChromium() },
    actionTimeout: 45_000,
    locale: 'en-GB',
    timezoneId: 'Asia/Tokyo',
    screenshot: 'only-on-failure',
  },
});

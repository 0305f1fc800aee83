import { defineConfig } from '@playwright/test';
import { findChromium } from '../support/programs.js';

export default defineConfig({
  testDir: '.',
  outputDir: '../../test-results',
  forbidOnly: true,
  // One worker starts the service once, for all the files.
  workers: 1,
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

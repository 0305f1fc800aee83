// `npm start`. One process from install to serving, so that Ctrl-C reaches the service itself.
await import('./install.js');
await import('./build.js');
process.argv.splice(2, 0, 'demo');
await import('../dist/cli/main.js');

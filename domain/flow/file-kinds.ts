// What kind of file it is. A path is relative to the project's folder.

const MINIFIED_LENGTH = 5000;
const MINIFIED_LINE_LENGTH = 300;

export function isTest(path: string): boolean {
  return /(^|\/)((tests?|e2e|__tests__|__mocks__)\/|(test_[^/]*|conftest|tests)\.py$)|_test\.py$|\.((\w+-)?(test|spec)|stories)\.\w+$/.test(
    path,
  );
}

export function isInstalled(path: string): boolean {
  return /(^|\/)(node_modules|bower_components|(site|dist)-packages|venv)\//.test(path);
}

/** Such a file is read only if something imports it. Below `src`, these are names like any other. */
export function isGenerated(path: string): boolean {
  const outsideSources = path.replace(/(^|\/)src\/.*/, '$1');
  return (
    /(^|\/)(dist|build|out|coverage|vendor)\//.test(outsideSources) ||
    /\.(min|bundle|chunk)\.(\w+\.)?[cm]?js$/.test(path)
  );
}

/** Nobody writes so much JavaScript in lines that are this long on average. */
export function isMinified(path: string, text: string): boolean {
  return (
    /\.[cm]?js$/.test(path) &&
    text.length > MINIFIED_LENGTH &&
    text.length / text.split('\n').length > MINIFIED_LINE_LENGTH
  );
}

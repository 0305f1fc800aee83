// What a path, relative to the project's folder, says about a file.

export function isTest(path: string): boolean {
  return /(^|\/)((tests?|e2e|__tests__|__mocks__)\/|(test_[^/]*|conftest|tests)\.py$)|_test\.py$|[.-](test|spec|stories)\.\w+$/.test(
    path,
  );
}

export function isInstalled(path: string): boolean {
  return /(^|\/)(node_modules|bower_components|(site|dist)-packages|venv)\//.test(path);
}

/** Such a file is read only if something imports it. */
export function isGenerated(path: string): boolean {
  return /(^|\/)(dist|build|out|coverage|vendor)\/|\.min\.js$/.test(path);
}

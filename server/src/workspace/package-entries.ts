import type { Package } from './packages';

const BUILD_FOLDER = /^(\.\/)?(dist|build|lib|out)(\/(esm|cjs|es|types|src))?\//;
const OTHER_RUNTIME = /^(browser|react-native|electron|worker|workerd|edge-light|deno)$/;
const EXTENSION = /(\.d)?\.[cm]?[jt]sx?$/;

/** Where an import of one of the repository's own packages may lead, within it, its source before its build. */
export function entryCandidates({ fields }: Package, subpath: string): string[] {
  const declared = subpath
    ? [...exportTargets(fields.exports, `./${subpath}`), subpath]
    : [fields.source, ...exportTargets(fields.exports, '.'), fields.module, fields.main, fields.types];
  const paths = declared.filter((path) => typeof path === 'string');
  const sources = paths
    .filter((path) => BUILD_FOLDER.test(path))
    .flatMap((path) =>
      ['src/', 'lib/', ''].map((folder) => path.replace(BUILD_FOLDER, folder).replace(EXTENSION, '')),
    );
  return [...sources, ...paths, ...['src', 'lib', '.'].map((folder) => `${folder}/${subpath || 'index'}`)];
}

function exportTargets(exports: unknown, subpath: string): string[] {
  const entries = exports && typeof exports === 'object' ? Object.entries(exports) : [];
  if (!entries.some(([key]) => key.startsWith('.'))) return subpath === '.' ? textsIn(exports) : [];
  return entries.flatMap(([pattern, target]) => {
    const [prefix = '', suffix] = pattern.split('*');
    if (suffix === undefined) return pattern === subpath ? textsIn(target) : [];
    if (!subpath.startsWith(prefix) || !subpath.endsWith(suffix)) return [];
    const matched = subpath.slice(prefix.length, subpath.length - suffix.length);
    return textsIn(target).map((path) => path.split('*').join(matched));
  });
}

function textsIn(target: unknown): string[] {
  if (typeof target === 'string') return [target];
  const conditions = target && typeof target === 'object' ? Object.entries(target) : [];
  return conditions.flatMap(([name, each]) => (OTHER_RUNTIME.test(name) ? [] : textsIn(each)));
}

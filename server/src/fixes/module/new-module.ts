import { posix } from 'node:path';
import ts from 'typescript';
import { DEFAULT_ENGINE, ENGINE_NAMES, ENGINES, type Engine } from '../../catalog/policies/engines';
import { foldersUpFrom } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';
import type { Draft } from '../edits/draft';
import { declareLibrary } from '../edits/manifest';
import type { Style } from '../edits/style';
import { withhold } from '../fix';

export function engineFor(draft: Draft, file: string): Engine {
  const { workspace } = draft;
  const dependencies = workspace.packageOf(file)?.dependencies ?? {};
  const declared = ENGINE_NAMES.find((name) => name in dependencies);
  const engine = declared ?? DEFAULT_ENGINE.name;
  const { since } = ENGINES[engine];
  const version = declared && workspace.versionOf(declared, file);
  if (since && version && version.localeCompare(since, 'en', { numeric: true }) < 0)
    withhold(`the policy needs ${engine} ${since} or later, and this package has ${version}`);
  if (engine === DEFAULT_ENGINE.name) declareLibrary(draft, file, engine, DEFAULT_ENGINE.range);
  return engine;
}

export function freePath(workspace: Workspace, stem: string, extension: string): string {
  const endings = ['.ts', '.tsx', '.js', '.jsx', '.json', '/index.ts', '/index.js', extension];
  const isFree = (path: string): boolean =>
    endings.every((ending) => workspace.text(path + ending) === undefined);
  let path = stem;
  for (let count = 2; !isFree(path); count++) path = `${stem}-${count}`;
  return path + extension;
}

const STYLE_FILES = [
  ...['.prettierrc', '.eslintrc'].flatMap((stem) =>
    ['', '.json', '.json5', '.yaml', '.yml', '.toml', '.js', '.cjs', '.mjs', '.ts'].map((end) => stem + end),
  ),
  ...['prettier.config', 'eslint.config'].flatMap((stem) =>
    ['.js', '.cjs', '.mjs', '.ts', '.cts', '.mts'].map((end) => stem + end),
  ),
  ...['biome.json', 'biome.jsonc', 'dprint.json', '.oxlintrc.json', 'tslint.json', '.editorconfig'],
];
const STYLE_IN_MANIFEST =
  /"(prettier|eslintConfig)"\s*:\s*("[@.][^"]*"|{)|"(standard|ts-standard|xo|gts)"\s*:/;

/** The caller's style where a formatter or linter will judge the module, and Prettier's default otherwise. */
export function styleFor(draft: Draft, caller: string): Style {
  const { workspace } = draft;
  const own = draft.styleOf(caller);
  const isConfigured = foldersWithin(workspace, caller).some(
    (folder) =>
      STYLE_FILES.some((name) => workspace.text(posix.join(folder, name)) !== undefined) ||
      STYLE_IN_MANIFEST.test(workspace.text(posix.join(folder, 'package.json')) ?? ''),
  );
  return isConfigured ? own : { ...own, quote: '"', semicolon: ';', indent: '  ' };
}

/** Whether a default import of a CommonJS package would be `undefined` in this file. */
export function lacksInterop(workspace: Workspace, file: string): boolean {
  const readFile = (path: string): string | undefined => workspace.text(path);
  const fileExists = (path: string): boolean => readFile(path) !== undefined;
  const tsconfig = ts.findConfigFile(posix.dirname(file), fileExists);
  if (!tsconfig) return false;
  const { config = {} } = ts.readConfigFile(tsconfig, readFile);
  const host = { useCaseSensitiveFileNames: true, readDirectory: () => [], fileExists, readFile };
  const { options } = ts.parseJsonConfigFileContent(config, host, posix.dirname(tsconfig));
  const isCommonJs =
    options.module === undefined
      ? (options.target ?? 0) < ts.ScriptTarget.ES2015 && !config.extends
      : options.module === ts.ModuleKind.CommonJS;
  return isCommonJs && !options.esModuleInterop;
}

/** From the file's folder up to its repository's. */
function foldersWithin(workspace: Workspace, file: string): readonly string[] {
  const folders = foldersUpFrom(posix.dirname(file));
  const top = folders.findLastIndex(
    (folder) => folder === workspace.root || workspace.text(posix.join(folder, 'package.json')) !== undefined,
  );
  return folders.slice(0, top + 1);
}

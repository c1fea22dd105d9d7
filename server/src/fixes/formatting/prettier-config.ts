import { posix } from 'node:path';
import ignore from 'ignore';
import { parse } from 'jsonc-parser';
import type { Options } from 'prettier';
import { z } from 'zod';
import { folderOf, foldersUpFrom, inFolder, isSourcePath, relativePath } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';
import { editorconfigOptions, matchesGlob } from './editorconfig';
import { exportedData, UNREAD } from './exported-data';

export interface PrettierConfig {
  options: Options;
  /** False where a part of it is in code, or in a package, so that `options` is a guess. */
  isComplete: boolean;
}

type YamlParser = (text: string) => unknown;

const CODE_ENDINGS = ['js', 'ts', 'mjs', 'mts', 'cjs', 'cts'];
/** In the order in which Prettier looks for them. */
const CONFIG_NAMES = [
  'package.json',
  '.prettierrc',
  ...['json', 'yaml', 'yml', 'json5'].map((ending) => `.prettierrc.${ending}`),
  ...CODE_ENDINGS.flatMap((ending) => [`.prettierrc.${ending}`, `prettier.config.${ending}`]),
  '.prettierrc.toml',
];

/** The options that shape TypeScript. Plugins and parsers are left out, so that none is ever loaded. */
const optionsSchema = z
  .object({
    printWidth: z.int().min(0),
    tabWidth: z.int().min(0).max(32),
    useTabs: z.boolean(),
    semi: z.boolean(),
    singleQuote: z.boolean(),
    jsxSingleQuote: z.boolean(),
    quoteProps: z.enum(['as-needed', 'consistent', 'preserve']),
    trailingComma: z.enum(['all', 'es5', 'none']),
    bracketSpacing: z.boolean(),
    bracketSameLine: z.boolean(),
    objectWrap: z.enum(['preserve', 'collapse']),
    arrowParens: z.enum(['always', 'avoid']),
    singleAttributePerLine: z.boolean(),
    experimentalTernaries: z.boolean(),
    experimentalOperatorPosition: z.enum(['start', 'end']),
    requirePragma: z.boolean(),
  })
  .partial();
const globs = z.union([z.string().transform((glob) => [glob]), z.array(z.string())]);
const configSchema = optionsSchema.extend({
  overrides: z
    .array(z.object({ files: globs, excludeFiles: globs.default([]), options: optionsSchema.default({}) }))
    .default([]),
});

/** Whether the project formats this file with Prettier. */
export function usesPrettier(workspace: Workspace, file: string): boolean {
  if (!isSourcePath(file)) return false;
  const folders = foldersUpFrom(folderOf(file));
  const isDeclared = folders.some(
    (folder) => workspace.packageOf(inFolder(folder, 'package.json'))?.dependencies.prettier !== undefined,
  );
  const isIgnoredIn = (folder: string): boolean =>
    ignore()
      .add(workspace.text(inFolder(folder, '.prettierignore')) ?? '')
      .ignores(relativePath(folder, file));
  return (isDeclared || configFileFor(workspace, file) !== undefined) && !folders.some(isIgnoredIn);
}

export function prettierConfigFor(workspace: Workspace, file: string, parseYaml: YamlParser): PrettierConfig {
  const configFile = configFileFor(workspace, file);
  const written = configFile === undefined ? {} : readShared(workspace, configFile, parseYaml);
  const parsed = configSchema.safeParse(written);
  const { overrides = [], ...own } = parsed.data ?? {};
  const matches = (glob: string): boolean =>
    matchesGlob(glob, relativePath(folderOf(configFile ?? file), file));
  const applying = overrides.filter(
    ({ files, excludeFiles }) => files.some(matches) && !excludeFiles.some(matches),
  );
  const isBefore3 = /^[12]\./.test(workspace.versionOf('prettier', file) ?? '');
  return {
    options: Object.assign(
      { trailingComma: isBefore3 ? 'es5' : 'all', ...editorconfigOptions(workspace, file), ...own },
      ...applying.map(({ options }) => options),
    ),
    isComplete: parsed.success && !(UNREAD in Object(written)),
  };
}

function configFileFor(workspace: Workspace, file: string): string | undefined {
  return foldersUpFrom(folderOf(file))
    .flatMap((folder) => CONFIG_NAMES.map((name) => inFolder(folder, name)))
    .find((each) => {
      const text = workspace.text(each);
      return text !== undefined && (!each.endsWith('/package.json') || parse(text)?.prettier !== undefined);
    });
}

/** A configuration may be just the name of another. One in the repository is followed. */
function readShared(workspace: Workspace, file: string, parseYaml: YamlParser): unknown {
  const written = read(workspace, file, parseYaml);
  if (typeof written !== 'string' || written === UNREAD) return written;
  const target = workspace.resolve(written, file);
  return read(
    workspace,
    target.kind === 'file' ? target.file : posix.join(folderOf(file), written),
    parseYaml,
  );
}

function read(workspace: Workspace, file: string, parseYaml: YamlParser): unknown {
  const text = workspace.text(file);
  if (text === undefined) return UNREAD;
  if (file.endsWith('/package.json')) return parse(text)?.prettier;
  if (isSourcePath(file)) return exportedData(text);
  if (/\.json5?$/.test(file)) return exportedData(`export default ${text}`);
  const data = parseYaml(text);
  return data === null ? {} : data;
}

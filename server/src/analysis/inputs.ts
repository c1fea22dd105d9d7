import { createHash } from 'node:crypto';
import { storesOf } from '../catalog/lookup';
import { CREATION_NAMES } from '../catalog/stores';
import { getOrCreate } from '../collections';
import { exportedName, WHOLE_MODULE } from '../facts/file-facts';
import { indexOf } from '../facts/index-of';
import type { Posting } from '../facts/project-index';
import type { FileReach } from '../facts/reach';
import type { InputSource } from '../queries/reads';
import type { FileConfig, PackageInfo, Resolution, Workspace } from '../workspace/workspace';

interface Input<Given extends string[], Value> {
  read(workspace: Workspace, ...given: Given): Value;
  /** Equal for values that the analysis cannot tell apart. */
  fingerprint(value: Value): string;
}

function input<Given extends string[], Value>(
  read: (workspace: Workspace, ...given: Given) => Value,
  fingerprint: (value: Value) => string,
): Input<Given, Value> {
  return { read, fingerprint };
}

/** All that the analysis reads from outside itself. An answer holds for as long as those that it read stay the same. */
export const INPUTS = {
  content: input(
    (workspace, file: string): string =>
      workspace.role(file) === 'bundle' ? '' : workspace.contentHash(file),
    String,
  ),
  resolution: input(
    (workspace, specifier: string, importer: string): Resolution => workspace.resolve(specifier, importer),
    ofObject,
  ),
  config: input((workspace, file: string): FileConfig => workspace.configFor(file), ofObject),
  package: input((workspace, file: string): PackageInfo | undefined => workspace.packageOf(file), ofObject),
  version: input((workspace, name: string, file: string) => workspace.versionOf(name, file), String),
  networkClient: input(
    (workspace, name: string, file: string) => workspace.networkClientOf(name, file),
    String,
  ),
  openRange: input((workspace, name: string, file: string) => workspace.openRangeOf(name, file), String),
  group: input((workspace, file: string): string => indexOf(workspace).groupOf(file), String),
  reach: input((workspace, file: string) => indexOf(workspace).reachOf(file), ofReach),
  files: input(filesWith, ofList),
  containing: input(
    (workspace, text: string, pattern: string) =>
      workspace.filesContaining(text).filter((file) => new RegExp(pattern).test(workspace.text(file) ?? '')),
    ofList,
  ),
  callsMethod: input(callsMethod, String),
  storeNames: input(storeNames, String),
  exports: input(exportsOf, ofList),
  defaultNames: input((workspace, file: string) => indexOf(workspace).defaultNamesOf(file), ofList),
  browserOnly: input((workspace, file: string) => indexOf(workspace).isImportedOnlyByBrowser(file), String),
};

export type InputName = keyof typeof INPUTS;
export const ANY_GROUP = '*';

export function inputKey(name: InputName, given: readonly string[]): string {
  return `${name}\0${given.join('\0')}`;
}

/** Which files exist and their settings decide these, so an edit of source code leaves them as they are. */
const OF_LAYOUT = /^(resolution|config|package|version|networkClient)\0/;

export function inputsOf(workspace: Workspace): InputSource {
  const ofLayout = new Map<string, string>();
  let layoutSeenAt = -1;
  const current = (key: string): string => {
    const [name, ...given] = key.split('\0');
    const { read, fingerprint } = INPUTS[name as InputName] as Input<string[], unknown>;
    return fingerprint(read(workspace, ...given));
  };
  return {
    get revision(): number {
      return workspace.revision;
    },
    fingerprintOf(key) {
      if (layoutSeenAt !== workspace.revision && !workspace.editedSince(layoutSeenAt)) ofLayout.clear();
      layoutSeenAt = workspace.revision;
      return OF_LAYOUT.test(key) ? getOrCreate(ofLayout, key, () => current(key)) : current(key);
    },
  };
}

/** An empty pattern lets every file through. */
function filesWith(
  workspace: Workspace,
  group: string,
  posting: Posting,
  key: string,
  pattern: string,
  flags: string,
): readonly string[] {
  const index = indexOf(workspace);
  const matcher = new RegExp(pattern, flags);
  return index
    .filesWith(posting, key)
    .filter((file) => group === ANY_GROUP || index.groupOf(file) === group)
    .filter((file) => !pattern || matcher.test(workspace.text(file) ?? ''));
}

/** Whether a file may call a method by one of these names, which are joined by commas. */
function callsMethod(workspace: Workspace, file: string, names: string): boolean {
  const used = indexOf(workspace).factsOf(file)?.names;
  return names
    .split(',')
    .some((name) => used?.includes(name) !== false && workspace.text(file)?.includes(`.${name}(`));
}

/** Whether a file imports a store's library itself, or only uses a name that one of their creations has. */
function storeNames(workspace: Workspace, file: string): 'imported' | 'named' | 'none' {
  const { imports = [], names = [] } = indexOf(workspace).factsOf(file) ?? {};
  if (imports.some(({ specifier, isTypeOnly }) => !isTypeOnly && storesOf(specifier).length > 0))
    return 'imported';
  return names.some((name) => CREATION_NAMES.has(name)) ? 'named' : 'none';
}

/** With `*` where it may export any name. */
function exportsOf(workspace: Workspace, file: string): readonly string[] {
  const facts = indexOf(workspace).factsOf(file);
  if (!facts) return [];
  if (facts.stars.length > 0) return [WHOLE_MODULE];
  const symbols = [
    ...facts.links.map(({ symbol }) => symbol),
    ...facts.summaries.flatMap(({ defines }) => defines),
  ];
  return symbols.flatMap((symbol) => exportedName(symbol) ?? []);
}

const objectFingerprints = new WeakMap<object, string>();

function ofObject(value: object | undefined): string {
  if (!value) return '';
  const fingerprint = objectFingerprints.get(value) ?? shortened(JSON.stringify(value));
  objectFingerprints.set(value, fingerprint);
  return fingerprint;
}

function ofList(items: readonly string[]): string {
  return shortened(items.join('\0'));
}

function ofReach(reach: FileReach | undefined): string {
  if (!reach) return 'all';
  return (reach.fingerprint ??= shortened(`${reach.statements.join()}\0${[...reach.symbols].sort().join()}`));
}

function shortened(text: string): string {
  return text.length < 200 ? text : createHash('sha1').update(text).digest('base64');
}

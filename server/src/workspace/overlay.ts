import { posix } from 'node:path';
import { checkText, Folders } from './disk';
import { FileVersion } from './file-version';
import { Layout } from './layout';
import { isSourcePath } from './paths';
import type { Workspace } from './workspace';

/**
 * A workspace as it would be with other text in some files. It shares every other file's syntax tree and
 * leaves the original untouched, so trying an edit costs the original none of its answers.
 */
export function overlay(base: Workspace, texts: ReadonlyMap<string, string>): Workspace {
  const versions = new Map([...texts].map(([file, text]) => [file, new FileVersion(file, checkText(text))]));
  const added = [...texts.keys()].filter((file) => isSourcePath(file) && base.text(file) === undefined);
  const text: Workspace['text'] = (file) => texts.get(file) ?? base.text(file);
  const role: Workspace['role'] = (file) => (added.includes(file) ? 'server' : base.role(file));
  // Configuration comes from the original, so this layout needs no rule ids.
  const { resolver } = new Layout(base.root, text, new Folders(added), []);
  const stemOf = (path: string): string => posix.basename(path).replace(/\.[cm]?[jt]sx?$/, '');
  const refuse = (): never => {
    throw new Error('An overlay cannot be changed.');
  };
  return {
    root: base.root,
    revision: base.revision,
    overlays: { base, files: [...texts.keys()].filter(isSourcePath) },
    editedSince: (revision) => (revision === base.revision ? [] : undefined),
    // The trees belong to the original, which alone decides when to release them.
    releaseSyntax: () => undefined,
    text,
    role,
    contentHash: (file) => versions.get(file)?.hash ?? base.contentHash(file),
    sourceFiles: () => [...base.sourceFiles(), ...added].sort(),
    syntax: (file) => (versions.has(file) ? versions.get(file)?.parse() : base.syntax(file)),
    position: (file, offset) => versions.get(file)?.position(offset) ?? base.position(file, offset),
    filesContaining: (part) =>
      [
        ...base.filesContaining(part).filter((file) => !texts.has(file)),
        ...[...texts].flatMap(([file, own]) => (role(file) === 'server' && own.includes(part) ? file : [])),
      ].sort(),
    resolve: (specifier, importer) =>
      (added.some((file) => stemOf(file) === stemOf(specifier)) ? resolver : base).resolve(
        specifier,
        importer,
      ),
    sharesAlias: (...given) => base.sharesAlias(...given),
    compilerSettingsFor: (file) => base.compilerSettingsFor(file),
    yamlFiles: () => base.yamlFiles(),
    configFiles: () => base.configFiles(),
    packageOf: (file) => base.packageOf(file),
    versionOf: (name, importer) => base.versionOf(name, importer),
    networkClientOf: (name, importer) => base.networkClientOf(name, importer),
    openRangeOf: (name, importer) => base.openRangeOf(name, importer),
    configFor: (file) => base.configFor(file),
    baselineFor: (file) => base.baselineFor(file),
    measurementsFor: (file) => base.measurementsFor(file),
    notesFor: (file) => base.notesFor(file),
    setUnsaved: refuse,
    changedOnDisk: refuse,
  };
}

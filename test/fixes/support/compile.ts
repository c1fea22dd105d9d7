import path from 'node:path';
import ts from 'typescript';

const STRICT: ts.CompilerOptions = {
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  lib: ['lib.es2023.d.ts'],
  types: ['node'],
  strict: true,
  noUncheckedIndexedAccess: true,
  noUnusedLocals: true,
  experimentalDecorators: true,
  allowImportingTsExtensions: true,
  allowJs: true,
  skipLibCheck: true,
  noEmit: true,
};

/** Declarations of libraries are parsed once for all the tests of a file. */
const libraries = new Map<string, ts.SourceFile | undefined>();

/** Most tests write the very same policy module. */
const soundModules = new Set<string>();

export function compileErrors(root: string, files: readonly string[], extra: ts.CompilerOptions = {}) {
  const options = { ...STRICT, typeRoots: [`${root}/node_modules/@types`], ...extra };
  const host = ts.createCompilerHost(options);
  const read = host.getSourceFile;
  host.getSourceFile = (file, ...rest) => {
    if (!file.includes('/node_modules/')) return read(file, ...rest);
    if (!libraries.has(file)) libraries.set(file, read(file, ...rest));
    return libraries.get(file);
  };
  const program = ts.createProgram(files, options, host);
  return files
    .map((file) => program.getSourceFile(file)!)
    .flatMap((source) => {
      const key = JSON.stringify([extra, source.text]);
      if (soundModules.has(key)) return [];
      const found = [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)];
      if (found.length === 0 && source.text.includes('@seawall-policy')) soundModules.add(key);
      return found;
    })
    .map(({ file, start, messageText }) => {
      const line = file!.text.split('\n')[file!.getLineAndCharacterOfPosition(start!).line]!.trim();
      return `${path.relative(root, file!.fileName)}: ${ts.flattenDiagnosticMessageText(messageText, ' ')} | ${line}`;
    });
}

import { execSync } from 'node:child_process';
import path from 'node:path';
import ts from 'typescript';
import { fixAll, type BulkResult } from '../server/src/fixes/fix-all';
import { Reviewer } from '../server/src/reviewer';
import { TIMEOUT_RULES, type RuleId } from '../server/src/rules/all-rules';
import { openWorkspace } from '../server/src/open-workspace';
import type { Workspace } from '../server/src/workspace/workspace';
import { corpusFolder } from './corpus';
import labels from './labels.json';
import { ROOT, shareOf, type Figure } from './measure';

/** The packages' own dependencies are not installed, so their imports resolve to those of the client tests. */
const CLIENTS = path.join(ROOT, 'test/clients/package.json');

const OPTIONS: ts.CompilerOptions = {
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.Preserve,
  jsx: ts.JsxEmit.Preserve,
  strict: true,
  allowJs: true,
  experimentalDecorators: true,
  skipLibCheck: true,
  noEmit: true,
  types: ['node'],
  typeRoots: [path.join(ROOT, 'node_modules/@types')],
};

function errorsIn(workspace: Workspace, files: string[]): string[] {
  const host = ts.createCompilerHost(OPTIONS);
  host.readFile = (file) => (file.startsWith(workspace.root) ? workspace.text(file) : ts.sys.readFile(file));
  host.resolveModuleNameLiterals = (names, importer) =>
    names.map(({ text }) => {
      const isOwn = importer.startsWith(workspace.root);
      const found = isOwn ? workspace.resolve(text, importer) : undefined;
      if (found?.kind === 'file')
        return { resolvedModule: { resolvedFileName: found.file, extension: path.extname(found.file) } };
      // Version 2 keeps its types in another package, and they differ.
      const isOldFetch =
        isOwn && text === 'node-fetch' && workspace.versionOf(text, importer)?.startsWith('2.');
      return ts.resolveModuleName(
        isOldFetch ? '@types/node-fetch' : text,
        isOwn ? CLIENTS : importer,
        OPTIONS,
        ts.sys,
      );
    });
  const program = ts.createProgram(files, OPTIONS, host);
  return files
    .flatMap((file) => program.getSourceFile(file) ?? [])
    .flatMap((source) => [
      ...program.getSyntacticDiagnostics(source),
      ...program.getSemanticDiagnostics(source),
    ])
    .map(
      ({ file, messageText }) => `${file?.fileName}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`,
    );
}

/** Nothing is written: the fixed text stays in memory. */
function fixPackage(name: string, rules: readonly RuleId[]): BulkResult & { newErrors: string[] } {
  const workspace = openWorkspace(corpusFolder(name));
  const result = fixAll(new Reviewer(workspace), { files: [...workspace.sourceFiles()], rules });
  const sources = result.files.map(({ file }) => file).filter((file) => !file.endsWith('.json'));
  const before = errorsIn(openWorkspace(workspace.root), sources);
  const newErrors = errorsIn(workspace, sources).filter((error) => {
    const index = before.indexOf(error);
    return index < 0 || before.splice(index, 1).length === 0;
  });
  return { ...result, newErrors };
}

export function measureRealFixes(): Figure[] {
  execSync('npm ci --silent', { cwd: path.dirname(CLIENTS) });
  const kinds: [string, readonly RuleId[], Figure['goal']][] = [
    ['timeout findings', TIMEOUT_RULES, { atLeast: 0.9 }],
    ['calls without a breaker', ['missing-breaker'], undefined],
  ];
  return kinds.flatMap(([kind, rules, goal]) => {
    const results = Object.keys(labels).map((name) => {
      const result = fixPackage(name, rules);
      console.log(`  ${name}: ${result.fixed} ${kind} fixed, ${result.newErrors.length} new errors`);
      result.newErrors.forEach((error) => console.log(`    ${error}`));
      return result;
    });
    const fixed = results.reduce((sum, result) => sum + result.fixed, 0);
    const skipped = results.flatMap((result) => result.skipped);
    const errors = results.flatMap(({ newErrors }) => newErrors);
    new Set(skipped.map(({ reason }) => reason.replace(/, through .*/, ''))).forEach((reason) =>
      console.log(`  skipped ${skipped.filter((each) => each.reason.startsWith(reason)).length}: ${reason}`),
    );
    return [
      shareOf(`${kind} with a fix`, fixed, fixed + skipped.length, goal),
      shareOf('new compile errors for each of those fixes', errors.length, fixed, { atMost: 0 }),
    ];
  });
}

import { posix } from 'node:path';
import ts from 'typescript';
import { callsWithin } from '../../analysis/syntax/file-index';
import { calleeName, keyOf } from '../../analysis/syntax/nodes';
import { isPolicyFactory } from '../../analysis/values/declared-externals';
import { POLICY_MARKER } from '../../catalog/policies/generated-policy';
import type { Workspace } from '../../workspace/workspace';
import type { Draft } from '../edits/draft';
import { imported, isCommonJs } from '../edits/imports';
import { declareLibrary } from '../edits/manifest';
import { writtenAt } from '../edits/options';
import { restyle, type Style } from '../edits/style';
import { withhold } from '../fix';
import { COCKATIEL, COCKATIEL_RANGE, OPOSSUM, type Engine } from './engines';
import { moduleTemplate } from './module-template';

export interface PolicyModule {
  file: string;
  factory: string;
  style: Style;
  isCommonJs: boolean;
  isNew: boolean;
}

/** The module of the file's package, which is written if there is none that the file can import. */
export function policyModuleFor(draft: Draft, file: string): PolicyModule {
  const { workspace } = draft;
  const folder = packageFolderOf(workspace, file);
  const dialect = dialectOf(draft, file);
  return draft.once(`policy module ${folder} ${dialect}`, () => {
    const existing = filesHolding(workspace, POLICY_MARKER, folder)
      .filter((each) => dialectOf(draft, each) === dialect)
      .flatMap((each) => describeModule(draft, each) ?? []);
    return existing[0] ?? createModule(draft, file, folder);
  });
}

function packageFolderOf(workspace: Workspace, file: string): string {
  return workspace.packageOf(file)?.folder ?? workspace.root;
}

function filesHolding(workspace: Workspace, text: string, folder: string): string[] {
  return workspace
    .filesMentioning(/\w+/.exec(text)?.[0] ?? text)
    .filter((file) => packageFolderOf(workspace, file) === folder && workspace.text(file)?.includes(text));
}

function dialectOf(draft: Draft, file: string): 'typescript' | 'commonjs' | 'module' {
  if (/\.[cm]?tsx?$/.test(file)) return 'typescript';
  return isCommonJs(draft.source(file), draft.workspace) ? 'commonjs' : 'module';
}

function describeModule(draft: Draft, file: string): PolicyModule | undefined {
  const marked = draft.source(file).statements.find(isPolicyFactory);
  const declaration =
    marked && (ts.isVariableStatement(marked) ? marked.declarationList.declarations[0] : marked);
  const factory = declaration && keyOf(ts.getNameOfDeclaration(declaration as ts.Declaration));
  const usesRequire = dialectOf(draft, file) === 'commonjs';
  return factory
    ? { file, factory, style: draft.styleOf(file), isCommonJs: usesRequire, isNew: false }
    : undefined;
}

function createModule(draft: Draft, caller: string, folder: string): PolicyModule {
  const { workspace } = draft;
  const dialect = dialectOf(draft, caller);
  const engine = engineFor(draft, caller);
  const extension = posix.extname(caller).replace(/x$/, '');
  const file = freePath(workspace, `${homeFolder(workspace, caller, folder)}/resilience`, extension);
  const style = draft.styleOf(caller);
  const template = moduleTemplate(engine);
  const code = dialect === 'typescript' ? template : asJavaScript(template);
  draft.create(file, restyle(dialect === 'commonjs' ? asCommonJs(code) : code, style));
  return { file, factory: 'createPolicy', style, isCommonJs: dialect === 'commonjs', isNew: true };
}

function engineFor(draft: Draft, file: string): Engine {
  const { workspace } = draft;
  const declared = workspace.packageOf(file)?.dependencies ?? {};
  if ('opossum' in declared && !('cockatiel' in declared)) return OPOSSUM;
  const version = workspace.versionOf('cockatiel', file) ?? '';
  if ('cockatiel' in declared && /^([0-2]\.|3\.[01]\.)/.test(version)) {
    withhold(`the policy needs cockatiel 3.2 or later, and this package has ${version}`);
  }
  declareLibrary(draft, file, COCKATIEL.library, COCKATIEL_RANGE);
  return COCKATIEL;
}

/** Frameworks make a route or a function of every file in these. */
const ROUTED_FOLDER = /^(pages|app|api|routes|functions)$/;

/** Beside the package's other source, so that its build takes the module in. */
function homeFolder(workspace: Workspace, caller: string, folder: string): string {
  const [first = '', second, third] = posix.relative(folder, caller).split('/');
  if (second === undefined || ROUTED_FOLDER.test(first)) return folder;
  if (second === 'server' && third !== undefined) return `${folder}/${first}/server`;
  const hasSourceAtTop = workspace
    .sourceFiles()
    .some(
      (file) =>
        posix.dirname(file) === folder &&
        posix.extname(file) === posix.extname(caller) &&
        !/\..*\./.test(posix.basename(file)),
    );
  return hasSourceAtTop && !/^(src|lib|source|server|dist)$/.test(first) ? folder : `${folder}/${first}`;
}

function freePath(workspace: Workspace, stem: string, extension: string): string {
  const endings = ['.ts', '.tsx', '.js', '.jsx', '.json', '/index.ts', '/index.js', extension];
  const isFree = (path: string): boolean =>
    endings.every((ending) => workspace.text(path + ending) === undefined);
  let path = stem;
  for (let count = 2; !isFree(path); count++) path = `${stem}-${count}`;
  return path + extension;
}

const BLANK_LINE = '//<blank>';

function asJavaScript(template: string): string {
  // The compiler drops blank lines, and keeps comments.
  const marked = template.replace(/\n\n(?= *[^\s}])/g, `\n${BLANK_LINE}\n`);
  const compilerOptions = {
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.ES2022,
    newLine: ts.NewLineKind.LineFeed,
  };
  return ts
    .transpileModule(marked, { compilerOptions })
    .outputText.replace(/^(?: {4})+/gm, (spaces) => spaces.slice(spaces.length / 2))
    .replace(new RegExp(`^ *${BLANK_LINE}$`, 'gm'), '')
    .replace(/, } from/, ' } from');
}

function asCommonJs(code: string): string {
  const names = [...code.matchAll(/^export (?:function|class) (\w+)/gm)].map(([, name]) => name);
  const body = code
    .replace(/^import (.+) from ('.+');$/m, 'const $1 = require($2);')
    .replace(/^export /gm, '');
  return `${body}\n${names.map((name) => `exports.${name} = ${name};\n`).join('')}`;
}

/** A policy that the module's factory made, in a top-level constant that can be imported. */
export interface DeclaredPolicy {
  file: string;
  name: string;
  options: ts.ObjectLiteralExpression;
}

export function declaredPolicy(
  draft: Draft,
  module: PolicyModule,
  dependency: string,
  user: string,
): DeclaredPolicy | undefined {
  if (module.isNew) return undefined;
  const files = filesHolding(draft.workspace, module.factory, packageFolderOf(draft.workspace, module.file));
  for (const file of files) {
    for (const call of callsWithin(draft.source(file)).filter(
      (each) => calleeName(each) === module.factory,
    )) {
      const [options] = call.arguments ?? [];
      if (
        !options ||
        !ts.isObjectLiteralExpression(options) ||
        keyOf(literalAt(options, 'name')) !== dependency
      )
        continue;
      const name = usableName(call, user);
      return name ? { file, name, options } : withhold(`the policy for ${dependency} is not exported`);
    }
  }
  return undefined;
}

function literalAt(options: ts.Expression, name: string): ts.Node | undefined {
  const value = writtenAt(options, name);
  return value && ts.isStringLiteralLike(value) ? value : undefined;
}

/** The top-level constant that holds a value, if a file can use it. */
export function usableName(value: ts.Node, user: string): string | undefined {
  const { parent } = value;
  const source = value.getSourceFile();
  if (!ts.isVariableDeclaration(parent) || parent.parent.parent.parent !== source) return undefined;
  const name = parent.name.getText();
  const isExported =
    (ts.getCombinedModifierFlags(parent) & ts.ModifierFlags.Export) !== 0 ||
    source.text.includes(`exports.${name} = ${name}`);
  return isExported || source.fileName === user ? name : undefined;
}

export function addPolicy(draft: Draft, module: PolicyModule, wantedName: string, options: string[]): string {
  const name = draft.freshName(module.file, wantedName);
  const declaration = `const ${name} = ${module.factory}({\n${options.map((line) => `  ${line},\n`).join('')}});`;
  const code = module.isCommonJs ? `${declaration}\nexports.${name} = ${name};` : `export ${declaration}`;
  draft.append(module.file, restyle(code, module.style));
  return name;
}

export function helperFrom(draft: Draft, module: PolicyModule, user: string, name: string): string {
  const isThere = module.isNew || draft.workspace.text(module.file)?.includes(`function ${name}(`);
  return isThere
    ? imported(draft, user, module.file, name)
    : withhold(`the policy module no longer has ${name}`);
}

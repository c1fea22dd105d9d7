import { posix } from 'node:path';
import ts from 'typescript';
import { keyOf } from '../../analysis/syntax/nodes';
import { policyMarkerOn } from '../../analysis/values/declared-externals';
import { POLICY_MARKER } from '../../catalog/policies/generated-policy';
import { isTypeScriptPath } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';
import type { Draft } from '../edits/draft';
import { imported, isCommonJs } from '../edits/imports';
import { declareLibrary } from '../edits/manifest';
import { restyle, type Style } from '../edits/style';
import { withhold } from '../fix';
import { COCKATIEL, COCKATIEL_RANGE, OPOSSUM, type Engine } from './engines';
import { asCommonJs, asJavaScript } from './module-dialects';
import { homeFolder, projectFolderOf } from './module-home';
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
  const folder = projectFolderOf(workspace, file);
  const dialect = dialectOf(draft, file);
  return draft.once(`policy module ${folder} ${dialect}`, () => {
    const existing = filesHolding(workspace, POLICY_MARKER, folder)
      .filter((each) => dialectOf(draft, each) === dialect)
      .flatMap((each) => describeModule(draft, each) ?? []);
    return existing[0] ?? createModule(draft, file, folder);
  });
}

export function filesHolding(workspace: Workspace, text: string, folder: string): string[] {
  return workspace
    .filesMentioning(/\w+/.exec(text)?.[0] ?? text)
    .filter((file) => projectFolderOf(workspace, file) === folder && workspace.text(file)?.includes(text));
}

function dialectOf(draft: Draft, file: string): 'typescript' | 'commonjs' | 'module' {
  if (isTypeScriptPath(file)) return 'typescript';
  return isCommonJs(draft.source(file), draft.workspace) ? 'commonjs' : 'module';
}

function describeModule(draft: Draft, file: string): PolicyModule | undefined {
  const marked = draft.source(file).statements.find(policyMarkerOn);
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

function freePath(workspace: Workspace, stem: string, extension: string): string {
  const endings = ['.ts', '.tsx', '.js', '.jsx', '.json', '/index.ts', '/index.js', extension];
  const isFree = (path: string): boolean =>
    endings.every((ending) => workspace.text(path + ending) === undefined);
  let path = stem;
  for (let count = 2; !isFree(path); count++) path = `${stem}-${count}`;
  return path + extension;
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

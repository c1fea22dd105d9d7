import { posix } from 'node:path';
import type ts from 'typescript';
import { policyMarkerOn } from '../../analysis/values/declared-externals';
import { POLICY_MARKER } from '../../catalog/policies/generated-policy';
import { DEFAULT_ENGINE, ENGINE_NAMES, ENGINES } from '../../catalog/policies/engines';
import { isTypeScriptPath } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';
import type { Draft } from '../edits/draft';
import { imported, isCommonJs } from '../edits/imports';
import { restyle, type Style } from '../edits/style';
import { withhold } from '../fix';
import { homeFolder, isPartOf, projectFolderOf } from '../policy/module-home';
import { editsBetween } from './add-parts';
import { ADDITIONS, additionsIn, type Addition } from './additions';
import type { Dialect } from './dialects';
import { engineFor, freePath, lacksInterop, styleFor } from './new-module';
import { partsOf } from './parts';
import { render, type Variant } from './render';

export interface PolicyModule {
  file: string;
  factory: string;
  style: Style;
  isCommonJs: boolean;
  /** It is written by this draft. */
  isNew: boolean;
  /** It has the first release's form: `read` and `write` in place of `run`, and every option built in. */
  isReleased: boolean;
  /** What it is, before this draft's additions. */
  variant: Variant;
}

/** The module of the file's project, which is written if there is none that the file can import. */
export function policyModuleFor(draft: Draft, file: string): PolicyModule {
  const { workspace } = draft;
  const folder = projectFolderOf(workspace, file);
  const dialect = dialectOf(draft.source(file), workspace);
  return draft.once(`policy module ${folder} ${dialect}`, () => {
    const existing = filesHolding(workspace, POLICY_MARKER, folder)
      .flatMap((each) => policyModuleIn(draft, each) ?? [])
      .find(({ variant }) => variant.dialect === dialect);
    return existing ?? createModule(draft, file, folder, dialect);
  });
}

export function filesHolding(workspace: Workspace, text: string, folder: string): string[] {
  return workspace.filesContaining(text).filter((file) => isPartOf(workspace, file, folder));
}

function dialectOf(source: ts.SourceFile, workspace: Workspace): Dialect {
  if (isTypeScriptPath(source.fileName)) return 'typescript';
  return isCommonJs(source, workspace) ? 'commonjs' : 'module';
}

/** The module that a file is, if it is one. */
export function policyModuleIn(draft: Draft, file: string): PolicyModule | undefined {
  const source = draft.source(file);
  const factory = partsOf(source).find(({ node }) => policyMarkerOn(node));
  if (!factory?.name) return undefined;
  const dialect = dialectOf(source, draft.workspace);
  const isImported = (name: string): boolean =>
    new RegExp(`(from |require\\()['"]${name}['"]`).test(source.text);
  const engine = ENGINE_NAMES.findLast(isImported) ?? DEFAULT_ENGINE.name;
  return {
    file,
    factory: factory.name,
    style: draft.styleOf(file),
    isCommonJs: dialect === 'commonjs',
    isNew: false,
    isReleased: policyMarkerOn(factory.node) === POLICY_MARKER,
    variant: { engine, dialect, additions: additionsIn(source.text) },
  };
}

function createModule(draft: Draft, caller: string, folder: string, dialect: Dialect): PolicyModule {
  const { workspace } = draft;
  const engine = engineFor(draft, caller);
  const extension = posix.extname(caller).replace(/x$/, '');
  const file = freePath(workspace, `${homeFolder(workspace, caller, folder)}/resilience`, extension);
  const style = styleFor(draft, caller);
  const variant: Variant = {
    engine,
    dialect,
    additions: [],
    lacksInterop:
      ENGINES[engine].needsInterop === true && dialect === 'typescript' && lacksInterop(workspace, file),
  };
  draft.create(file, restyle(render(variant), style));
  const isCommonJs = dialect === 'commonjs';
  return { file, factory: 'createPolicy', style, isCommonJs, isNew: true, isReleased: false, variant };
}

/** Gives the module an addition, unless it has it. */
export function requireAddition(draft: Draft, module: PolicyModule, addition: Addition): void {
  const { file, variant } = module;
  if (module.isReleased || variant.additions.includes(addition)) return;
  const keyOf = (name: Addition): string => `addition ${file} ${name}`;
  draft.once(keyOf(addition), () => {
    const added = ADDITIONS.filter((each) => each === addition || draft.hasMade(keyOf(each)));
    const code = render({ ...variant, additions: [...variant.additions, ...added] });
    if (module.isNew) draft.create(file, restyle(code, module.style));
    else draft.revise(file, editsBetween(draft.source(file), module, [render(variant), code]));
  });
}

export function addPolicy(draft: Draft, module: PolicyModule, wantedName: string, options: string[]): string {
  const name = draft.freshName(module.file, wantedName);
  const declaration = `const ${name} = ${module.factory}({\n${options.map((line) => `  ${line},\n`).join('')}});`;
  const code = module.isCommonJs ? `${declaration}\nexports.${name} = ${name};` : `export ${declaration}`;
  draft.append(module.file, restyle(code, module.style));
  return name;
}

/** The name under which a file can use one of the module's functions, which is added if need be. */
export function helperFrom(draft: Draft, module: PolicyModule, user: string, name: 'hostOf'): string {
  requireAddition(draft, module, 'hosts');
  if (module.isReleased && !draft.workspace.text(module.file)?.includes(`function ${name}(`))
    withhold(`the policy module no longer has ${name}`);
  return imported(draft, user, module.file, name);
}

/** What a call throws when it is rejected, in words that fit after "throws". */
export function rejectionErrorsOf({ isReleased, variant }: PolicyModule): {
  breaker: string;
  bulkhead: string;
} {
  if (isReleased) return { breaker: 'DependencyUnavailableError', bulkhead: 'DependencyUnavailableError' };
  return ENGINES[variant.engine].rejections;
}

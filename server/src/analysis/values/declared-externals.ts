import ts from 'typescript';
import { POLICY_MARKER, POLICY_MARKER_V2 } from '../../catalog/policies/generated-policy';
import type { DeclaredClient, DeclaredProtection } from '../../workspace/config/schema';
import type { Project } from '../project';
import { keyOf, ownerOf } from '../../syntax/nodes';
import { perNode } from '../../syntax/per-node';
import { member } from './members';
import { externalModule } from './modules';
import type { External, Values } from './value';

type Declared = DeclaredClient | DeclaredProtection;

export const holdsPolicyFactory = perNode((source: ts.SourceFile) => source.text.includes(POLICY_MARKER));

/** The project's own code is treated like a library where a marker or seawall.json says what it does. */
export function declaredExternal(declaration: ts.Declaration, project: Project): Values | undefined {
  const isDefinition =
    ts.isFunctionDeclaration(declaration) ||
    ts.isClassDeclaration(declaration) ||
    ts.isVariableDeclaration(declaration);
  const source = isDefinition ? ownerOf(declaration) : undefined;
  if (!source || !ts.isSourceFile(source)) return undefined;
  const marker = policyMarkerOn(declaration);
  if (marker) return externalModule(project, marker);

  const name = keyOf(ts.getNameOfDeclaration(declaration)) ?? 'default';
  const { clients, protections } = project.workspace.configFor(source.fileName).config;
  const isDeclared = [...clients, ...protections].some(
    (declared) =>
      declared.calls.some((path) => [name, '*'].includes(path.split('.')[0] ?? '')) &&
      modulesOf(declared, project, source.fileName).includes(source.fileName),
  );
  return isDeclared ? member(externalModule(project, source.fileName), name) : undefined;
}

/** The marker above the factory of a policy module, which tells its form. */
export function policyMarkerOn(declaration: ts.Node): string | undefined {
  const source = declaration.getSourceFile();
  const statement = ts.findAncestor(declaration, ({ parent }) => parent === source);
  if (!statement || !holdsPolicyFactory(source)) return undefined;
  const comment = source.text.slice(statement.pos, statement.getStart(source)).replace(/[\s*/]+/g, ' ');
  return [POLICY_MARKER_V2, POLICY_MARKER].find((marker) => comment.includes(marker));
}

/** The entry of seawall.json that names a callee, as seen from a file. */
export function findDeclared<Entry extends Declared>(
  entries: readonly Entry[],
  callee: External,
  project: Project,
  file: string,
): Entry | undefined {
  const names = callee.path
    .replaceAll(/\(\)|!/g, '')
    .split('.')
    .filter(Boolean);
  const isCallee = (path: string): boolean => {
    const wanted = path.split('.').filter((name) => name !== 'default');
    return (
      wanted.length === names.length && wanted.every((name, index) => name === '*' || name === names[index])
    );
  };
  return entries.find(
    (entry) => entry.calls.some(isCallee) && modulesOf(entry, project, file).includes(callee.module),
  );
}

/** A module can be named as it is imported or, if it is the project's own, by its path. */
function modulesOf({ module }: Declared, { workspace }: Project, file: string): string[] {
  const resolution = workspace.resolve(
    module,
    module.startsWith('.') ? (workspace.configFor(file).file ?? file) : file,
  );
  return resolution.kind === 'file' ? [resolution.file] : [module];
}

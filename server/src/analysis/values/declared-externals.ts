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

/** The marker as a tag or a sentence of its own, as against a word in a sentence about it. */
const MARKER = new RegExp(`(?<![\\w\`'",][ \\t]*)${POLICY_MARKER}([\\s*/]+v2)?(?![\\w-]|[ \\t]+[a-z])`);

const policyFactoriesIn = perNode((source: ts.SourceFile): Map<ts.Node, string> => {
  const factories = new Map<ts.Node, string>();
  for (const statement of source.text.includes(POLICY_MARKER) ? source.statements : []) {
    const marker = MARKER.exec(source.text.slice(statement.pos, statement.getStart(source)));
    if (marker && takesOptions(statement))
      factories.set(statement, marker[1] ? POLICY_MARKER_V2 : POLICY_MARKER);
  }
  return factories;
});

function takesOptions(node: ts.Node): boolean {
  return ts.isFunctionLike(node) ? node.parameters.length > 0 : ts.forEachChild(node, takesOptions) === true;
}

export function holdsPolicyFactory(source: ts.SourceFile): boolean {
  return policyFactoriesIn(source).size > 0;
}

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
  if (!holdsPolicyFactory(source)) return undefined;
  const statement = ts.findAncestor(declaration, ({ parent }) => parent === source);
  return statement && policyFactoriesIn(source).get(statement);
}

/** The way to a callee, as `calls` in seawall.json spells it. */
export function memberNamesOf({ path }: External): string[] {
  return path
    .replaceAll(/\(\)|!/g, '')
    .split('.')
    .filter(Boolean);
}

/** The entry of seawall.json that names a callee, as seen from a file. */
export function findDeclared<Entry extends Declared>(
  entries: readonly Entry[],
  callee: External,
  project: Project,
  file: string,
): Entry | undefined {
  const names = memberNamesOf(callee);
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

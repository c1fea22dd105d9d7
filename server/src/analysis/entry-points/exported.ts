import ts from 'typescript';
import { FRAMEWORKS } from '../../catalog/frameworks';
import { matches, matchWhole } from '../../catalog/lookup';
import type { EntryPoint } from '../inventory';
import type { Project } from '../project';
import { exportsOf } from '../../syntax/module-exports';
import { contains, keyOf, spanOf } from '../../syntax/nodes';
import { member } from '../values/members';
import { moduleValue } from '../values/modules';
import { numberIn, stringsIn, type Invocation } from '../values/value';
import { entryPoint, httpMethodOf } from './entry-point';
import { pathFromRoot, routeOfFile, unflattened } from './file-routes';

/** The entry point that an export is by a framework's convention. */
export function exportedEntry(project: Project, name: string, node: ts.Node): EntryPoint | undefined {
  const source = node.getSourceFile();
  const file = pathFromRoot(project, source);
  for (const { id: framework, exports = [] } of FRAMEWORKS) {
    for (const { kind, directive, deadlineExport, beside, ...convention } of exports) {
      const match = matches(convention.name, name) && matchWhole(convention.file, file);
      if (!match || (directive && !startsWithDirective(source, directive))) continue;
      if (convention.needs && !dependsOn(project, source, convention.needs)) continue;
      if (beside && !exportsOf(source).named.has(beside)) continue;
      const [label = `${name} in ${file.slice(1)}`] = beside
        ? stringsIn(member(moduleValue(project, source), beside))
        : [];
      const path = routeOfFile(convention.isFlat && match[1] ? unflattened(match[1]) : match[1]);
      const method = httpMethodOf(name) ?? convention.method;
      const at = spanOf(ts.getNameOfDeclaration(node as ts.Declaration) ?? node);
      const deadline = deadlineExport ? deadlineIn(project, source, deadlineExport) : undefined;
      return entryPoint({ kind, framework, at, method, path, deadline }, label);
    }
  }
  return undefined;
}

/** The same for a handler that a library wraps, as in `export const pay = client.action(handler)`. */
export function entryExporting({ node, frame }: Invocation): EntryPoint | undefined {
  const holder = ts.findAncestor(node, (each) => ts.isVariableDeclaration(each) || ts.isStatement(each));
  if (holder && ts.isExportAssignment(holder))
    return exportedEntry(frame.project, 'default', holder.expression);
  if (!holder || !ts.isVariableDeclaration(holder)) return undefined;
  return [...exportsOf(node.getSourceFile()).named]
    .flatMap(
      ([name, [each]]) => (each && contains(holder, each) && exportedEntry(frame.project, name, each)) || [],
    )
    .at(0);
}

function dependsOn(project: Project, { fileName }: ts.SourceFile, pattern: RegExp): boolean {
  const { dependencies = {} } = project.workspace.packageOf(fileName) ?? {};
  return Object.keys(dependencies).some((name) => matches(pattern, name));
}

function startsWithDirective({ statements: [first] }: ts.SourceFile, directive: string): boolean {
  return first !== undefined && ts.isExpressionStatement(first) && keyOf(first.expression) === directive;
}

function deadlineIn(project: Project, source: ts.SourceFile, name: string): EntryPoint['deadline'] {
  const module = moduleValue(project, source);
  const { named } = exportsOf(source);
  const [node] = named.get(name) ?? named.get('config') ?? [];
  const seconds = node && numberIn([...member(module, name), ...member(member(module, 'config'), name)]);
  return node && seconds !== undefined ? { ms: seconds * 1000, at: spanOf(node) } : undefined;
}

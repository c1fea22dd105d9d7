import { isBuiltin } from 'node:module';
import ts from 'typescript';
import { isCataloguedModule, packageNameOf } from '../../catalog/lookup';
import { mayReachNetwork, neverCallsOut } from '../../catalog/uncatalogued';
import { libraryCallsAt } from '../clients/library-call';
import { append } from '../../collections';
import { imposedBy } from '../guards/surroundings';
import type { BlindSpot } from '../inventory';
import type { Project } from '../project';
import { isAwaited, spanOf, withWrappers, type CallNode } from '../../syntax/nodes';
import { asDeclared } from '../values/declared-types';
import { evaluate } from '../values/evaluate';
import { invocationOf, openPoint } from '../values/frames';
import { GLOBALS, ofKind, type External, type Invocation } from '../values/value';

const HTTP_VERBS = /(^|\.)(get|post|put|patch|delete|request|fetch)$/;

/** The imports that a file calls and waits for, that could not be followed and may reach the network. */
export function blindSpotsAmong(project: Project, nodes: readonly CallNode[]): BlindSpot[] {
  const byModule = new Map<string, { call: Invocation; callee: External }[]>();
  for (const node of nodes) {
    const isWaitedFor = isAwaited(node) || ts.isReturnStatement(withWrappers(node).parent);
    if (!isWaitedFor || ts.isNewExpression(node)) continue;
    const call = invocationOf(openPoint(project, node));
    const [callee] = ofKind(asDeclared(evaluate(node.expression, call.frame)), 'external');
    if (callee && isBlind(call, callee)) append(byModule, callee.module, { call, callee });
  }
  return [...byModule].flatMap(([module, uses]) => {
    const calls = [
      ...new Set(
        uses.map(({ callee }) => callee.path.replaceAll(/\(\)|!/g, '').replace(/^\./, '') || 'default'),
      ),
    ];
    const [first] = uses;
    if (!first) return [];
    const at = spanOf(first.call.node.expression);
    const isMissing = project.workspace.resolve(module, at.file).kind !== 'package';
    const reason = isMissing ? 'the import leads to no source file' : 'the package is not in the catalog';
    return { at, module, reason, calls };
  });
}

function isBlind(call: Invocation, { module, path }: External): boolean {
  if (module === GLOBALS || isBuiltin(module) || isCataloguedModule(module) || path.includes('<'))
    return false;
  if (neverCallsOut(module) || libraryCallsAt(call).length > 0 || imposedBy(call).guards.length > 0)
    return false;
  const isMissing =
    call.frame.project.workspace.resolve(module, call.node.getSourceFile().fileName).kind === 'missing';
  if (isMissing) return isAwaited(call.node);
  const takesUrl = /url|uri|endpoint|https?:/i.test(call.args[0]?.getText().slice(0, 80) ?? '');
  return mayReachNetwork(packageNameOf(module), path) || (takesUrl && (path === '' || HTTP_VERBS.test(path)));
}

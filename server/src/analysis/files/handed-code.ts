import ts from 'typescript';
import { HANDOVERS, type Handover } from '../../catalog/handed-code';
import { matches, packageNameOf } from '../../catalog/lookup';
import { CLIENT_TAKERS } from '../../catalog/stores/takers';
import { calleeName, keyOf, unwrap, type CallNode } from '../../syntax/nodes';
import { calleesOf } from '../graph/resolve';
import type { Project } from '../project';
import { asDeclared } from '../values/declared-types';
import { evaluate } from '../values/evaluate';
import { invocationOf, openPoint } from '../values/frames';
import { ofKind, type External } from '../values/value';

/** The packages' code that a call hands over to be run for requests: a plug-in, a session store, a source of keys. */
export function codeHandedOverBy(project: Project, node: CallNode): External[] {
  return HANDOVERS.flatMap((handover) => {
    const given = expressionAt(node, handover);
    if (!given) return [];
    const { from, to } = handover;
    const call = invocationOf(openPoint(project, node));
    if (to && !ofKind(calleesOf(call), 'external').some(({ module }) => matches(to, module))) return [];
    return ofKind(asDeclared(evaluate(given, call.frame)), 'external').filter(({ module }) => {
      const name = packageNameOf(module);
      // One that takes a client is reviewed where that client is made.
      return (!from || matches(from, name)) && !CLIENT_TAKERS.some(({ packages }) => packages.includes(name));
    });
  });
}

function expressionAt(node: CallNode, handover: Handover): ts.Expression | undefined {
  if ('method' in handover)
    return matches(handover.method, calleeName(node) ?? '') ? node.arguments?.[handover.argument] : undefined;
  const options = node.arguments?.[0] && unwrap(node.arguments[0]);
  if (!options || !ts.isObjectLiteralExpression(options)) return undefined;
  const property = options.properties.find(({ name }) => keyOf(name) === handover.option);
  if (property && ts.isShorthandPropertyAssignment(property)) return property.name;
  return property && ts.isPropertyAssignment(property) ? property.initializer : undefined;
}

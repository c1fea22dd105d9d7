import ts from 'typescript';
import { contains, isAwaited, ownerOf, unwrap, withWrappers } from '../../syntax/nodes';
import { declarationOf, referencesTo } from '../../syntax/scopes';
import type { LibraryCall } from '../clients/library-call';
import { optionAt } from '../clients/options';
import { ValueReader } from '../graph/value-reader';

/**
 * Node's fetch holds the `Request` that it is given only weakly, so a garbage collection cuts the call from that
 * Request's signal. Gives the signal's property where nothing else holds the Request while the call waits.
 */
export function signalOfUnheldRequest(found: LibraryCall): ts.Node | undefined {
  const [first] = found.call.args;
  const request =
    first && found.entry.losesRequestSignal ? unheldValueOf(unwrap(first), found.call.node) : undefined;
  if (!request || !ts.isNewExpression(request)) return undefined;
  const [slot, other] = optionAt(found, 'call', 'signal', new ValueReader('all-callers'));
  return !other && slot?.node && contains(request, slot.node) ? slot.node : undefined;
}

/** A function that awaits the call keeps its variables. One that returns the promise does not. */
function unheldValueOf(argument: ts.Node, call: ts.Node): ts.Node | undefined {
  if (!ts.isIdentifier(argument)) return argument;
  const variable = declarationOf(argument);
  const isDropped =
    variable &&
    ts.isVariableDeclaration(variable) &&
    ownerOf(variable) === ownerOf(call) &&
    referencesTo(variable).length === 1 &&
    ts.isReturnStatement(withWrappers(call).parent) &&
    !isAwaited(call);
  return isDropped && variable.initializer ? unwrap(variable.initializer) : undefined;
}

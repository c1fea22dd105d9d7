import ts from 'typescript';
import type { OutboundCall } from '../analysis/inventory';
import { callsWithin } from '../syntax/file-index';
import { keyOf } from '../syntax/nodes';
import { POLICY_MARKER } from '../catalog/policies/generated-policy';
import type { Workspace } from '../workspace/workspace';

/** The timeout that the package's policy module already gives the call's dependency. */
export function policyTimeoutOf(workspace: Workspace, { at, dependency }: OutboundCall): number | undefined {
  const home = workspace.packageOf(at.file)?.folder;
  const calls = workspace
    .filesContaining(POLICY_MARKER)
    .filter((file) => workspace.packageOf(file)?.folder === home)
    .flatMap((file) => workspace.syntax(file) ?? [])
    .flatMap((source) => callsWithin(source));
  for (const { arguments: [options] = [] } of calls) {
    const name = optionIn(options, 'name');
    const timeout = optionIn(options, 'timeoutMs');
    if (name && ts.isStringLiteralLike(name) && name.text === dependency.name)
      return timeout && ts.isNumericLiteral(timeout) ? Number(timeout.text) : undefined;
  }
  return undefined;
}

function optionIn(options: ts.Expression | undefined, name: string): ts.Expression | undefined {
  return options && ts.isObjectLiteralExpression(options)
    ? options.properties.filter(ts.isPropertyAssignment).find((each) => keyOf(each.name) === name)
        ?.initializer
    : undefined;
}

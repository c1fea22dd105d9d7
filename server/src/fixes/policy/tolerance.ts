import satisfies from 'semver/functions/satisfies';
import ts from 'typescript';
import { isAccess, isCall } from '../../syntax/nodes';
import type { Workspace } from '../../workspace/workspace';
import { propertyNamed } from '../edits/options';
import type { Site } from '../site';
import { testOf, type Narrowing } from './earlier-tests';

const TAKES_ANYTHING = /^(JSON\.stringify|String|Number|Boolean)$/;

/** Whether the place of an expression takes the wider type as well. The `loose` places take undefined. */
export function isTolerated(node: ts.Node, kind: Narrowing['kind'], loose: ts.Node[]): boolean {
  const { parent } = node;
  if (kind === 'presence' && loose.includes(node)) return true;
  if (ts.isTemplateSpan(parent)) return !ts.isTaggedTemplateExpression(parent.parent.parent);
  if (ts.isTypeOfExpression(parent) || parent.getText() === `!${node.getText()}`) return true;
  if (ts.isConditionalExpression(parent))
    return parent.condition === node || isTolerated(parent, kind, loose);
  if (ts.isBinaryExpression(parent)) {
    if (/^[=!]==?$/.test(parent.operatorToken.getText())) return true;
    const hasDefault = kind === 'presence' && parent.left === node && parent.operatorToken.getText() !== '&&';
    return testOf(parent) !== undefined && (hasDefault || isTolerated(parent, kind, loose));
  }
  if (isCall(parent) && parent.expression !== node) return TAKES_ANYTHING.test(parent.expression.getText());
  if (ts.isParenthesizedExpression(parent) || ts.isArrayLiteralExpression(parent))
    return isTolerated(parent, kind, loose);
  if (
    ts.isShorthandPropertyAssignment(parent) ||
    (ts.isPropertyAssignment(parent) && parent.initializer === node)
  )
    return isTolerated(parent.parent, kind, loose);
  if (kind === 'type') return false;
  // A cast asks only that the types overlap.
  if (ts.isAssertionExpression(parent)) return parent.type.getText() !== 'const';
  if (ts.isNonNullExpression(parent))
    return parent.expression === node && (isAccess(node) || ts.isIdentifier(node));
  return (
    isAccess(parent) &&
    parent.expression === node &&
    parent.questionDotToken !== undefined &&
    isTolerated(parent, kind, loose)
  );
}

/** The parts of a call where its client's types take undefined. */
export function looseArgumentsOf({ node, form, entry, file }: Site, workspace: Workspace): ts.Node[] {
  const { looseTypes } = entry;
  const version = looseTypes && workspace.versionOf(looseTypes.package, file);
  // Further type arguments give the body a type.
  if (!looseTypes || !satisfies(version ?? '', `>=${looseTypes.since}`) || node.typeArguments?.[1]) return [];
  if (typeof form.options !== 'number') return [];
  const options = node.arguments?.[form.options];
  const properties =
    options && ts.isObjectLiteralExpression(options)
      ? looseTypes.options.map((name) => propertyNamed(options, name))
      : [];
  return [
    ...(node.arguments?.slice(1, form.options) ?? []),
    ...properties.flatMap((each) => (each && ts.isPropertyAssignment(each) ? each.initializer : [])),
  ];
}

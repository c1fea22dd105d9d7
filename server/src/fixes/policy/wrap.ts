import ts from 'typescript';
import { contains, isAssignment, nodesWithin, withWrappers, type CallNode } from '../../syntax/nodes';
import { isReference } from '../../syntax/scopes';
import type { Draft } from '../edits/draft';
import { insertStatementAfter, statementAround } from '../edits/statements';
import { afterTrailingComments, indentOf, lineStartOf } from '../edits/style';
import { writtenTypeOf } from '../edits/written-type';
import { constantName } from './constants';

const MAX_LINE_LENGTH = 110;

/** The name for the callback's parameter: `signal`, unless the call still uses another one. */
export function signalNameFor(draft: Draft, target: ts.Node, moved: ts.Node[]): string {
  const isInUse = nodesWithin(target).some(
    (node) =>
      ts.isIdentifier(node) &&
      node.text === 'signal' &&
      isReference(node) &&
      !moved.some((each) => contains(each, node)),
  );
  return isInUse ? draft.freshName(target.getSourceFile().fileName, 'policySignal') : 'signal';
}

export interface Wrapping {
  /** Such as `paymentsPolicy.write`. */
  runner: string;
  parameter: string;
  /** The runner's second argument. */
  options?: string;
  /** Code that the wrap takes out of the call. */
  moved: ts.Node[];
}

/** Returns the edit that closes the wrap, to be made after the edits inside it. */
export function openWrap(
  draft: Draft,
  target: CallNode,
  { runner, parameter, options, moved }: Wrapping,
): () => void {
  const { fileName, text } = target.getSourceFile();
  const { newline, indent } = draft.styleOf(fileName);
  const closeWith = (code: string) => (): void => {
    draft.insertAfter(target, code);
    if (runner.endsWith('.read')) keepAssignedType(draft, target);
  };
  const callback = `(${parameter}) =>`;
  const tail = options ? `, ${options}` : '';
  const lineStart = lineStartOf(text, target.getStart());
  const length =
    afterTrailingComments(text, target.end) -
    lineStart -
    moved.reduce((sum, node) => sum + node.parent.getWidth(), 0) +
    `${runner}(${callback} ${tail}, { ${parameter} })`.length;
  // The lines of a longer call stay as they are, so that the change is small.
  if (target.getText().includes('\n') || length <= MAX_LINE_LENGTH) {
    draft.insertBefore(target, `${runner}(${callback} `);
    return closeWith(`${tail})`);
  }
  const outer = newline + indentOf(target);
  const inner = outer + indent;
  draft.insertBefore(target, options ? `${runner}(${inner}${callback} ` : `${runner}(${callback}${inner}`);
  return closeWith(`${options ? `,${inner}${options}` : ''},${outer})`);
}

/**
 * `read` gives a result or a fallback, and the compiler would infer the fallback's type from the variable that
 * takes them. One that may be undefined would then stay so, unless a constant comes between.
 */
function keepAssignedType(draft: Draft, target: CallNode): void {
  const { parent: assignment } = withWrappers(target);
  const statement = statementAround(target);
  if (!isAssignment(assignment) || assignment.parent !== statement) return;
  const type = writtenTypeOf(assignment.left);
  const isOptional = (type?.parent as ts.ParameterDeclaration | undefined)?.questionToken !== undefined;
  if (!type || !(ts.isUnionTypeNode(type) || isOptional) || assignment.operatorToken.getText() !== '=')
    return;
  const name = constantName(draft, statement, ['result', 'outcome']);
  draft.replace(assignment.left, `const ${name}`);
  insertStatementAfter(draft, statement, `${assignment.left.getText()} = ${name}`);
}

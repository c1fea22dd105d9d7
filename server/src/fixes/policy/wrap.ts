import ts from 'typescript';
import { nodesWithin, contains, type CallNode } from '../../analysis/syntax/nodes';
import type { Draft } from '../edits/draft';
import { afterTrailingComments, indentOf, lineStartOf } from '../edits/style';
import { isReference } from '../../analysis/syntax/scopes';

const MAX_LINE_LENGTH = 110;

/** The name for the callback's parameter: `signal`, unless the call still uses another one. */
export function signalNameFor(draft: Draft, target: CallNode, moved: ts.Node[]): string {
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
    return () => draft.insertAfter(target, `${tail})`);
  }
  const outer = newline + indentOf(target);
  const inner = outer + indent;
  draft.insertBefore(target, options ? `${runner}(${inner}${callback} ` : `${runner}(${callback}${inner}`);
  return () => draft.insertAfter(target, `${options ? `,${inner}${options}` : ''},${outer})`);
}

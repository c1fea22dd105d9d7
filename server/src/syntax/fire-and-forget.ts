import ts from 'typescript';
import { isLeftRunning } from './control-flow';
import { calleeName, chainedCalls, isFunction, unwrap, type CallNode } from './nodes';

/** What a function is handed so that it can answer by itself. */
const ANSWERS = /\b(res|response|reply|ctx|context|c|next|cb|callback|done|resolve|socket|stream|event)\b/;

/** Whether the code starts a call and has no way to hear of its result, so that no caller is held by it. */
export function isFireAndForget(call: CallNode): boolean {
  return (
    isLeftRunning(call) &&
    !isFunction(unwrap(call.expression)) &&
    chainedCalls(call).every((each) => calleeName(each) === 'catch') &&
    !call.arguments?.some(mayAnswer)
  );
}

function mayAnswer(argument: ts.Expression): boolean {
  const node = unwrap(argument);
  if (ts.isObjectLiteralExpression(node))
    return node.properties.some((each) =>
      ts.isPropertyAssignment(each)
        ? mayAnswer(each.initializer)
        : ts.isMethodDeclaration(each) || ANSWERS.test(each.getText()),
    );
  return isFunction(node) || ts.isSpreadElement(node) || (ts.isIdentifier(node) && ANSWERS.test(node.text));
}

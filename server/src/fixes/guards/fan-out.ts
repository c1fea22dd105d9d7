import ts from 'typescript';
import type { FanOut } from '../../analysis/inventory';
import { nodesWithin, isFunction, ownerOf } from '../../analysis/syntax/nodes';
import type { Draft } from '../edits/draft';
import { imported } from '../edits/imports';
import { declareLibrary } from '../edits/manifest';
import { insertStatementBefore, statementAround } from '../edits/statements';
import { indentOf } from '../edits/style';
import { withhold } from '../fix';
import { refuseBrowserCode } from '../policy/browser-reach';
import { COCKATIEL_RANGE } from '../policy/engines';

export const FAN_OUT_WIDTH = 8;

/** Each run gets its own limiter, so that one request's list never queues behind another's. */
export function capFanOut(draft: Draft, { expression, callback: at }: FanOut): void {
  const { file } = expression;
  const all = draft.callAt(expression);
  const callback = at.file === file ? draft.nodeAt(at) : undefined;
  const list = all.arguments?.[0];
  const mapped = list && ts.isCallExpression(list) ? list.arguments[0] : undefined;
  const given = mapped ?? callback ?? withhold('its callback is in another file');
  refuseBrowserCode(draft, file);
  declareLibrary(draft, file, 'cockatiel', COCKATIEL_RANGE);
  const name = draft.freshName(file, 'limit');
  const close = declareBefore(
    draft,
    given,
    `const ${name} = ${imported(draft, file, 'cockatiel', 'bulkhead')}(${FAN_OUT_WIDTH}, Infinity)`,
  );

  if (ts.isArrowFunction(given)) {
    const isAsync = given.modifiers?.[0];
    if (isAsync) draft.edit(file, isAsync.getStart(), (given.getChildAt(1) ?? given).getStart(), '');
    draft.insertAfter(given.equalsGreaterThanToken, ` ${name}.execute(${isAsync ? 'async ' : ''}() =>`);
    draft.insertAfter(given, ')');
  } else if (
    mapped &&
    !isFunction(given) &&
    !nodesWithin(given).some(ts.isCallExpression) &&
    takesOneArgument(callback)
  ) {
    const item = /\bitem\b/.test(given.getText()) ? draft.freshName(file, 'each') : 'item';
    draft.replace(given, `(${item}) => ${name}.execute(() => ${given.getText()}(${item}))`);
  } else withhold('its callback is not an arrow function');
  close?.();
}

function takesOneArgument(callback: ts.Node | undefined): boolean {
  return callback === undefined || !isFunction(callback) || callback.parameters.length === 1;
}

/** An arrow function without a block is given one, which the returned edit closes. */
function declareBefore(draft: Draft, node: ts.Node, code: string): (() => void) | undefined {
  const statement = statementAround(node.parent);
  if (statement) return void insertStatementBefore(draft, statement, code);
  const owner = ownerOf(node.parent);
  if (!ts.isArrowFunction(owner)) withhold('it is not inside a function');
  const { fileName } = node.getSourceFile();
  const { newline, indent, semicolon } = draft.styleOf(fileName);
  const outer = newline + indentOf(owner);
  const arrow = owner.equalsGreaterThanToken;
  if (owner.getSourceFile().text.slice(arrow.end, owner.body.getStart()).trim())
    withhold('a comment is in the way');
  draft.edit(
    fileName,
    arrow.end,
    owner.body.getStart(),
    ` {${outer}${indent}${code}${semicolon}${outer}${indent}return `,
  );
  return () => draft.insertAfter(owner, `${semicolon}${outer}}`);
}

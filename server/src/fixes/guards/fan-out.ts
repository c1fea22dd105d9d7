import ts from 'typescript';
import type { FanOut } from '../../analysis/inventory';
import { Project } from '../../analysis/project';
import { FAN_OUT_LIMITER } from '../../catalog/policies/engines';
import { calleeName, nodesWithin, isFunction, ownerOf } from '../../syntax/nodes';
import type { Reviewer } from '../../reviewer';
import { functionAt } from '../callers';
import type { Draft } from '../edits/draft';
import { imported } from '../edits/imports';
import { declareLibrary } from '../edits/manifest';
import { insertStatementBefore, statementAround } from '../edits/statements';
import { indentOf } from '../edits/style';
import { withhold } from '../fix';
import { refuseBrowserCode } from '../policy/browser-reach';
import { requireVersion } from './library-exports';
import { guardedCalls } from './guarded-calls';
import { requireQueueable } from './queueable';

export const FAN_OUT_WIDTH = 8;

/** Each run gets its own limiter, so that one request's list never queues behind another's. */
export function capFanOut(draft: Draft, reviewer: Reviewer, fanOut: FanOut): void {
  const { file } = fanOut.expression;
  if (calleeName(draft.callAt(fanOut.expression)) === 'forEach')
    withhold('nothing waits for its calls, so the queues of one run after another would pile up');
  const given = draft.nodeAt(fanOut.callback) as ts.Expression;
  const callback = functionAt(new Project(draft.workspace), given);
  if (!callback || ts.isCallExpression(given))
    withhold('its calls are not started by a callback that can be read');
  requireQueueable(
    draft,
    { join: draft.callAt(fanOut.expression), given, callback },
    guardedCalls(reviewer, fanOut),
  );
  const { name: library, range, since, maker, method } = FAN_OUT_LIMITER;
  requireVersion(draft, file, library, since);
  draft.note(
    `A longer list now takes its turns ${FAN_OUT_WIDTH} at a time, so it takes longer in all. The rest still start after one has failed.`,
  );
  refuseBrowserCode(draft, file);
  declareLibrary(draft, file, library, range);
  const name = draft.freshName(file, 'limit');
  const close = declareBefore(
    draft,
    given,
    `const ${name} = ${imported(draft, file, library, maker)}(${FAN_OUT_WIDTH}, Infinity)`,
  );

  if (ts.isArrowFunction(given)) {
    const isAsync = given.modifiers?.[0];
    if (isAsync) draft.edit(file, isAsync.getStart(), (given.getChildAt(1) ?? given).getStart(), '');
    draft.insertAfter(given.equalsGreaterThanToken, ` ${name}.${method}(${isAsync ? 'async ' : ''}() =>`);
    draft.insertAfter(given, ')');
  } else if (!isFunction(given) && !nodesWithin(given).some(ts.isCallExpression)) {
    const [first, second] = callback.parameters;
    if (!first || second || first.dotDotDotToken) withhold('its callback does not take just the item');
    const item = /\bitem\b/.test(given.getText()) ? draft.freshName(file, 'each') : 'item';
    draft.replace(given, `(${item}) => ${name}.${method}(() => ${given.getText()}(${item}))`);
  } else withhold('its callback is not an arrow function');
  close?.();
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

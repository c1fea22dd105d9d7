import ts from 'typescript';
import { withWrappers } from '../../syntax/nodes';
import { withhold } from '../fix';
import { COMPUTED, isOfAnItem, ONE, type Answer, type Reach } from './answer';
import { excerpt } from './known-calls';

const SHOWS_SIZE = ['length', 'size', 'join()', 'at()', ONE, COMPUTED];

/** Code that asks whether a list is empty says something of its own when it is, such as that all is well. */
export function refuseSizeTests({ reaches }: Answer): void {
  const test = reaches.find(
    (reach) => showsSize(reach) && (reach.end === 'tested' || picksValue(reach.node)),
  );
  if (test)
    withhold(
      `the code tests for an empty list, in "${excerpt(test.node.parent)}", and would take a failure for one`,
    );
}

function showsSize(reach: Reach): boolean {
  const { node, path, within } = reach;
  if (isOfAnItem(reach) || within.length > 0 || path[0] === COMPUTED) return false;
  const isLength = ts.isPropertyAccessExpression(node) && node.name.text === 'length';
  return isLength || path.some((step) => SHOWS_SIZE.includes(step));
}

/** As in `names.join() || 'nobody'` and `labels[list.length]`. */
function picksValue(node: ts.Node): boolean {
  const outer = withWrappers(node);
  const { parent } = outer;
  if (ts.isElementAccessExpression(parent)) return parent.argumentExpression === outer;
  return (
    ts.isBinaryExpression(parent) &&
    parent.left === outer &&
    /^(\|\||\?\?)=?$/.test(parent.operatorToken.getText()) &&
    !/^(0|''|""|\[\]|null|undefined)$/.test(parent.right.getText())
  );
}

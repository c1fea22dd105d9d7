import ts from 'typescript';
import { uniqueBy } from '../../collections';
import { identifiersNamed } from '../../syntax/file-index';
import { accessOn, contains, isFunction, nodesWithin, isCall, calleeName, ownerOf } from '../../syntax/nodes';
import { declarationOf } from '../../syntax/scopes';
import type { Option } from '../edits/options';
import { quoted, type Style } from '../edits/style';
import { withhold } from '../fix';
import { COMPUTED, EACH, RELISTED, startsWith, type Answer, type Reach } from './answer';
import { isListType, propertyType, typeGivenTo } from './declared-types';
import type { Read } from './read';
import { excerpt } from './known-calls';
import { isBodyItself, readsStatus, refuseMoney, statusReadsIn } from './only-shown';
import { refuseSizeTests } from './size-tests';

type Path = readonly string[];

const ONLY_ON_LISTS = /^(map|flatMap|filter|forEach|join|flat|sort|toSorted|reverse|toReversed|push)$/;
const SUITS_EMPTY = [EACH, COMPUTED, 'length', 'join()', 'forEach()', 'push()', 'unshift()'];
const UNKNOWN_SHAPE = 'only a list has a safe default, and the code does not show that this is one';

/** An empty list, in the place where the code looks for one. */
export function byDefault({ draft, site, result, answer }: Read): Option {
  const [status] = statusReadsIn(answer);
  if (status) withhold(readsStatus(status));
  refuseMoney(site, answer);
  const { result: gives, label } = site.entry;
  const isResponse = gives === 'fetch-response';
  const envelope = isResponse ? ['json()'] : gives === 'data-field' ? ['data'] : [];
  if (envelope.length === 0 && !isBodyItself(site, answer))
    withhold(`a result of ${label} cannot be stood in for; leave it out instead`);
  const parser = nodesWithin(result)
    .filter(isCall)
    .find((each) => calleeName(each) === 'json');
  const bodyType = (parser ?? site.node).typeArguments?.[0];
  const lists = listsIn(answer, result, envelope, bodyType);
  answer.reaches.forEach((reach) => requireSuitsEmpty(reach, lists, !isResponse));
  refuseSizeTests(answer);
  draft.note(`While ${site.call.dependency.name} is failing, this call gives an empty list.`);

  const { quote } = draft.styleOf(site.file);
  if (isResponse) {
    const isShadowed = identifiersNamed(result.getSourceFile(), 'Response').some(
      (name) => ts.isIdentifier(name) && declarationOf(name),
    );
    const body = objectWith(lists, envelope, () => '[]');
    const text = body === '[]' ? quoted(body, quote) : `JSON.stringify(${body})`;
    return { name: 'fallback', value: `() => new ${isShadowed ? 'globalThis.' : ''}Response(${text})` };
  }
  const code = objectWith(lists, [], (path) => emptyListOf(bodyType, path.slice(envelope.length), quote));
  return { name: 'fallback', value: `() => ${code.startsWith('{') ? `(${code})` : code}` };
}

/** Without a type of its own, an empty list would make the result's a union that some methods cannot be called on. */
function emptyListOf(bodyType: ts.TypeNode | undefined, [key, deeper]: Path, quote: Style['quote']): string {
  if (!bodyType) return '[]';
  if (key === undefined) return `[] as ${bodyType.getText()}`;
  if (deeper !== undefined || ts.isUnionTypeNode(bodyType)) withhold(UNKNOWN_SHAPE);
  return `[] as ${bodyType.getText()}[${quoted(key, quote)}]`;
}

/** The places in the answer that the code declares or treats as lists. */
function listsIn({ reaches }: Answer, result: ts.Node, envelope: Path, bodyType?: ts.TypeNode): Path[] {
  const owner = ts.findAncestor(result, isFunction) ?? ownerOf(result);
  // A function with parameters may fetch a list for one caller and something else for the next.
  const isFixed = isFunction(owner) && owner.parameters.length === 0;
  const plain = reaches.filter(
    ({ node, path, within }) =>
      within.length === 0 &&
      startsWith(path, envelope) &&
      path.slice(envelope.length).every((key) => /^[A-Za-z_$][\w$]*$/.test(key)) &&
      (isFixed || contains(owner, node)),
  );
  const types = [
    ...(bodyType ? [{ path: envelope, type: bodyType }] : []),
    ...plain.map(({ node, path }) => ({ path, type: typeGivenTo(node) })),
  ];
  const isDeclaredList = (path: Path): boolean =>
    types.some((given) => {
      const keys = path.slice(given.path.length);
      const type = keys.reduce((outer, key) => outer && propertyType(outer, key), given.type);
      return startsWith(path, given.path) && type !== undefined && isListType(type);
    });
  const lists = plain.filter(({ node, path }) => isDeclaredList(path) || isUsedAsList(node));
  if (lists.length === 0) withhold(UNKNOWN_SHAPE);
  return uniqueBy(lists, ({ path }) => path.join('.')).map(({ path }) => path);
}

function isUsedAsList(node: ts.Node): boolean {
  const { parent } = node;
  return (
    ONLY_ON_LISTS.test(accessOn(node)?.name.text ?? '') ||
    ts.isForOfStatement(parent) ||
    (ts.isBinaryExpression(parent) &&
      /^(\?\?|\|\|)\s*\[\]$/.test(parent.getText().slice(node.getWidth()).trim()))
  );
}

/** `keepsType` is set where the default's own type joins that of the call. */
function requireSuitsEmpty({ node, path, end }: Reach, lists: Path[], keepsType: boolean): void {
  if (path[0] === COMPUTED) return;
  const list = lists.find((each) => startsWith(path, each));
  if (list) {
    const step = path.slice(list.length).find((each) => each !== RELISTED);
    if (step !== undefined && !SUITS_EMPTY.includes(step))
      withhold(`an empty list would not do for "${excerpt(node)}"`);
    return;
  }
  const isOnTheWay = lists.some((each) => startsWith(each, path));
  const isUsedWhole = end !== undefined && end !== 'tested' && end !== 'logged';
  if (!isOnTheWay || isUsedWhole || (keepsType && path.length < 2 && needsWholeType(node, path)))
    withhold(`the code needs more than a list from it, in "${excerpt(node)}"`);
}

/** Untyped data fits any type, but a response that has only `data` does not. */
function needsWholeType(node: ts.Node, path: Path): boolean {
  return typeGivenTo(node) !== undefined && (path.length === 0 || !ts.isAssertionExpression(node.parent));
}

function objectWith(lists: Path[], at: Path, empty: (path: Path) => string): string {
  const below = lists.filter((path) => startsWith(path, at));
  if (below.some((path) => path.length === at.length)) return empty(at);
  const keys = new Set(below.flatMap((path) => path[at.length] ?? []));
  return `{ ${[...keys].map((key) => `${key}: ${objectWith(below, [...at, key], empty)}`).join(', ')} }`;
}

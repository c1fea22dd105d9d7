import ts from 'typescript';
import { accessesNamed } from '../../syntax/file-index';
import { calleeName, callOf, keyOf, receiverOf } from '../../syntax/nodes';
import { modelInChain } from './chained-models';
import { valuesOfType } from './declared-types';
import { argumentOf, evaluate } from './evaluate';
import { invocationOf, openFrame, pointOf } from './frames';
import { invoke, resultOf } from './invoke';
import { elementsOf } from './members';
import { importModule, requireModule } from './modules';
import { joinText } from './operators';
import { registeredConfig } from './registered-config';
import {
  constant,
  GLOBALS,
  isGlobal,
  madeBy,
  NOTHING,
  numberIn,
  ofKind,
  stringsIn,
  UNKNOWN,
  union,
  unionOver,
  type Invocation,
  type Value,
  type Values,
} from './value';
import { HELPERS } from '../../catalog/helpers';

type Model = (call: Invocation) => Values;

const firstArgument: Model = (call) => argumentOf(call, 0);
const allArguments = (call: Invocation): Values[] => call.args.map((_, index) => argumentOf(call, index));
const merge: Model = (call) => [{ kind: 'merged', layers: allArguments(call), frame: call.frame }];
const required: Model = (call) => requireModule(stringsIn(firstArgument(call))[0], call.frame);
const asNumber: Model = (call) =>
  unionOver(firstArgument(call), (value) =>
    value.kind === 'constant' ? constant(Number(value.value)) : [value],
  );
const joinPath: Model = (call) =>
  joinText(
    allArguments(call)
      .flatMap((part) => [constant('/'), part])
      .slice(1),
  );

const extreme =
  (pick: (...numbers: number[]) => number): Model =>
  (call) => {
    const numbers = allArguments(call).map(numberIn);
    return numbers.every((each) => each !== undefined) ? constant(pick(...numbers)) : UNKNOWN;
  };

/** A URL object is followed as its text. */
const url: Model = (call) => {
  const isAbsolute = stringsIn(firstArgument(call)).some((text) => text.includes('://'));
  if (call.args.length < 2 || isAbsolute) return joinText([firstArgument(call)]);
  const base = call.args[1]?.getText() === 'import.meta.url' ? constant('file:///') : argumentOf(call, 1);
  const isBareName = /^['"`]\w/.test(call.args[0]?.getText() ?? '');
  const needsSlash = isBareName && !stringsIn(base).some((text) => text.endsWith('/'));
  return joinText([base, constant(needsSlash ? '/' : ''), firstArgument(call)]);
};

/** By module and path. */
const FUNCTIONS = new Map<string, Model>([
  [`${GLOBALS} require`, required],
  ['module createRequire()', required],
  [`${GLOBALS} Object.assign`, merge],
  [`${GLOBALS} URL`, url],
  ['url URL', url],
  [`${GLOBALS} Math.min`, extreme(Math.min)],
  [`${GLOBALS} Math.max`, extreme(Math.max)],
  ...['Number', 'parseInt', 'parseFloat', 'Number.parseInt', 'Math.round', 'Math.floor', 'Math.ceil'].map(
    (name) => [`${GLOBALS} ${name}`, asNumber] as const,
  ),
  ...['String', 'Promise.resolve', 'Promise.all', 'Object.freeze', 'structuredClone', 'encodeURI'].map(
    (name) => [`${GLOBALS} ${name}`, firstArgument] as const,
  ),
  ['util promisify', firstArgument],
  ...HELPERS['first-argument'].map((key) => [key, firstArgument] as const),
  ...HELPERS.merge.map((key) => [key, merge] as const),
  ...HELPERS['join-path'].map((key) => [key, joinPath] as const),
]);

/** What compilers wrap imports and spreads in. */
const COMPILER_HELPERS = new Map<string, Model>([
  ...['__importDefault', '__importStar', '__toESM', '_interopRequireDefault', '_interopRequireWildcard'].map(
    (name) => [name, firstArgument] as const,
  ),
  ...['__assign', '__spreadValues', '__spreadProps'].map((name) => [name, merge] as const),
]);

/** Methods that keep the start of a text, which is where its host is. */
const TEXT_METHODS = /^(toString|trim|trimEnd|replace|replaceAll|toLowerCase)$/;
const PROMISE_METHODS = /^(catch|finally)$/;

/** The result of a call that the language, or a compiler's helper, gives a meaning to. */
export function resultOfBuiltIn(call: Invocation): Values | undefined {
  const { node, frame } = call;
  if (node.expression.kind === ts.SyntaxKind.ImportKeyword) return importModule(keyOf(call.args[0]), frame);
  const name = calleeName(node) ?? '';
  const helper = COMPILER_HELPERS.get(name);
  if (helper) return helper(call);
  const receiver = receiverOf(node);
  const result = receiver && resultOfMethod(name, evaluate(receiver, frame), call);
  if (result) return result;
  const [callee] = ofKind(evaluate(node.expression, frame), 'external');
  return callee && (FUNCTIONS.get(`${callee.module} ${callee.path}`)?.(call) ?? modelInChain(callee, call));
}

function resultOfMethod(name: string, receiver: Values, call: Invocation): Values | undefined {
  const is = (...kinds: Value['kind'][]): boolean => receiver.some(({ kind }) => kinds.includes(kind));
  if (name === 'bind' && !is('instance', 'object')) return receiver;
  if (name === 'call' && is('function')) return invoke(receiver, invocationOf(call, 1));
  if (name === 'then') {
    const callbacks = ofKind(firstArgument(call), 'function');
    return unionOver(callbacks, ({ node, closure }) => resultOf(openFrame(node, closure)));
  }
  if (PROMISE_METHODS.test(name) || (TEXT_METHODS.test(name) && !is('instance', 'object'))) {
    return unionOver(receiver, (value) =>
      value.kind === 'constant' && name.startsWith('replace') ? joinText([[value], UNKNOWN]) : [value],
    );
  }
  if (name === 'filter' && is('array', 'mutated')) return receiver;
  if ((name === 'find' || name === 'at') && is('array', 'collection')) return elementsOf(receiver);
  const registered = registeredConfig(name, receiver, call);
  if (registered || name !== 'get') return registered;
  if (is('collection')) return elementsOf(receiver);
  const map = madeBy(receiver.find((value) => isGlobal(value, 'Map()') || isGlobal(value, 'WeakMap()')));
  return map && union(NOTHING, storedIn(map, call));
}

/** What a file puts into a Map, which is how clients and breakers are cached by key. */
function storedIn(map: Invocation, { frame }: Invocation): Values {
  const stored = unionOver(accessesNamed(map.node.getSourceFile(), 'set'), (access) => {
    const node = callOf(access);
    if (!node || !evaluate(access.expression, frame).some((value) => madeBy(value)?.node === map.node))
      return [];
    return argumentOf(invocationOf(pointOf(node, frame)), 1);
  });
  const type = map.node.typeArguments?.[1];
  return union(stored, type ? valuesOfType(type, frame) : [], stored.length > 0 ? [] : UNKNOWN);
}

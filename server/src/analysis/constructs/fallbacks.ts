import ts from 'typescript';
import { dependencyAt } from '../calls/dependency-at';
import { effectOf, methodOf } from '../clients/operation';
import { calleesOf } from '../graph/resolve';
import { guardsOf } from '../guards/policies';
import { policyOf, type Policy } from '../values/policy-values';
import { optionOf } from '../guards/settings';
import type { Fallback } from '../inventory';
import type { Project } from '../project';
import { identifiersNamed } from '../../syntax/file-index';
import { calleeName, isFunction, receiverOf, spanOf, unwrap, type CallNode } from '../../syntax/nodes';
import { argumentOf, evaluate } from '../values/evaluate';
import { invocationOf, openFrame, openPoint } from '../values/frames';
import { resultOf } from '../values/invoke';
import { member } from '../values/members';
import {
  numberIn,
  ofKind,
  stringsIn,
  unionOver,
  type Invocation,
  type ProgramPoint,
  type Value,
  type Values,
} from '../values/value';
import { bodiesOf, callsReachableFrom, outboundAmong } from './reachable-calls';
import { codeUnder } from './made-policies';

const SUCCESS_FLAGS = [
  'success',
  'succeeded',
  'ok',
  'paid',
  'charged',
  'captured',
  'approved',
  'sent',
  'confirmed',
];
const SUCCESS_WORDS =
  /^(ok|success(ful)?|succeeded|paid|charged|captured|approved|authori[sz]ed|sent|confirmed|completed?)$/i;
const HELD_FLAGS = ['pending', 'queued', 'deferred'];
const HELD_WORDS = /pending|queued|deferred|processing|retry/i;

interface Candidate {
  at: ts.Node;
  gives: Values;
  standsInFor: () => ProgramPoint[];
  /** A plain `catch` is often best-effort on purpose, so it is held to account only for money. */
  isPlainCatch?: true;
}

export function fallbacksAmong(project: Project, nodes: readonly CallNode[], policies: Policy[]): Fallback[] {
  const source = nodes[0]?.getSourceFile();
  if (!source) return [];
  const calls = nodes
    .filter((node) => /^(fallback|catch)$/.test(calleeName(node) ?? '') || hasFallbackOption(node))
    .map((node) => invocationOf(openPoint(project, node)));
  const candidates = [
    ...policies.flatMap(madeFallback),
    ...calls.flatMap(givenFallback),
    ...catchClauses(project, source),
  ];
  return candidates.flatMap(({ at, gives, standsInFor, isPlainCatch }) => {
    const reportsSuccess = gives.some(isSuccess);
    if (isPlainCatch && !reportsSuccess) return [];
    return {
      at: spanOf(at),
      reportsSuccess,
      write: reportsSuccess ? writeIn(standsInFor(), isPlainCatch) : undefined,
    };
  });
}

function hasFallbackOption({ arguments: args }: ts.CallExpression | ts.NewExpression): boolean {
  const options = args?.[1];
  return (
    options !== undefined &&
    ts.isObjectLiteralExpression(options) &&
    options.properties.some(({ name }) => name?.getText() === 'fallback')
  );
}

function resultsOf(values: Values): Values {
  return unionOver(values, (value) =>
    value.kind === 'function' ? resultOf(openFrame(value.node, value.closure)) : [value],
  );
}

function madeFallback(policy: Policy): Candidate[] {
  if (!guardsOf(policy).some(({ kind }) => kind === 'fallback')) return [];
  const { made } = policy;
  return [
    { at: made.node.expression, gives: resultsOf(argumentOf(made, 1)), standsInFor: () => codeUnder(policy) },
  ];
}

function givenFallback(call: Invocation): Candidate[] {
  const { node, frame } = call;
  const receiver = receiverOf(node);
  const [handler] = call.args;
  if (calleeName(node) === 'catch') {
    if (!receiver || !handler || !isFunction(handler) || !handler.body) return [];
    const answer = ts.isBlock(handler.body) ? unconditionalAnswer(handler.body) : handler.body;
    const gives = answer ? evaluate(answer, frame) : [];
    return [
      { at: answer ?? node, gives, standsInFor: () => [{ node: receiver, frame }], isPlainCatch: true },
    ];
  }
  const policy = ofKind(calleesOf(call), 'external').map(policyOf).find(Boolean);
  if (!policy) return [];
  return policy.rest === '.fallback'
    ? [{ at: node.expression, gives: resultsOf(argumentOf(call, 0)), standsInFor: () => codeUnder(policy) }]
    : [
        {
          at: node.expression,
          gives: resultsOf(optionOf(call, 1, 'fallback')),
          standsInFor: () => bodiesOf(argumentOf(call, 0)),
        },
      ];
}

function catchClauses(project: Project, source: ts.SourceFile): Candidate[] {
  const clauses = [...SUCCESS_FLAGS, 'status'].flatMap((name) =>
    identifiersNamed(source, name).flatMap(
      (each) => (ts.isPropertyAssignment(each.parent) && ts.findAncestor(each, ts.isCatchClause)) || [],
    ),
  );
  return [...new Set(clauses)].flatMap(({ block, parent }) => {
    const answer = unconditionalAnswer(block);
    if (!answer) return [];
    const { frame } = openPoint(project, answer);
    return {
      at: answer,
      gives: evaluate(answer, frame),
      standsInFor: () => [{ node: parent.tryBlock, frame }],
      isPlainCatch: true,
    };
  });
}

/** A handler that looks at the error first may have found that the work is already done. */
function unconditionalAnswer({ statements }: ts.Block): ts.Expression | undefined {
  const last = statements.at(-1);
  const isStraight = statements
    .slice(0, -1)
    .every((each) => ts.isExpressionStatement(each) && !ts.isAwaitExpression(each.expression));
  if (!last || !isStraight || !(ts.isReturnStatement(last) || ts.isExpressionStatement(last)))
    return undefined;
  const answer = last.expression && unwrap(last.expression);
  const sent = answer && bodySentBy(answer);
  if (sent) return statements.some((each) => SETS_OTHER_STATUS.test(each.getText())) ? undefined : sent;
  return ts.isReturnStatement(last) ? answer : undefined;
}

const SETS_OTHER_STATUS = /\b(status|code|statusCode|writeHead)\s*[(=](?!\s*20[01]\b)/;

/** The object in `response.json({…})`. A second argument may hold another status. */
function bodySentBy(answer: ts.Expression): ts.Expression | undefined {
  if (!ts.isCallExpression(answer) || !/^(json|send)$/.test(calleeName(answer) ?? '')) return undefined;
  const [body, more] = answer.arguments;
  return body && !more && ts.isObjectLiteralExpression(body) ? body : undefined;
}

function isSuccess(value: Value): boolean {
  if (value.kind === 'constant') return value.value === true || SUCCESS_WORDS.test(String(value.value));
  if (value.kind !== 'object') return false;
  const isTrue = (name: string): boolean =>
    ofKind(member([value], name), 'constant').some((flag) => flag.value === true);
  const states = ['status', 'state', 'result'].flatMap((name) => stringsIn(member([value], name)));
  if (HELD_FLAGS.some(isTrue) || states.some((state) => HELD_WORDS.test(state))) return false;
  // 202 says that the work has yet to be done.
  const code = numberIn(['status', 'statusCode'].flatMap((name) => member([value], name)));
  return (
    [200, 201, 204].includes(code ?? 0) ||
    SUCCESS_FLAGS.some(isTrue) ||
    states.some((state) => SUCCESS_WORDS.test(state))
  );
}

const MONEY = /pay|charge|capture|refund|billing|checkout|transfer|bank/i;

function writeIn(code: ProgramPoint[], moneyOnly = false): Fallback['write'] {
  for (const { call, found } of outboundAmong(callsReachableFrom(code))) {
    const effect = effectOf(found, methodOf(found));
    if (effect !== 'write' && effect !== 'payment') continue;
    const dependency = dependencyAt(call, [found]).name;
    const movesMoney =
      effect === 'payment' || MONEY.test(`${dependency} ${call.args[0]?.getText().slice(0, 200)}`);
    if (movesMoney || !moneyOnly) return { dependency, effect, at: spanOf(call.node.expression) };
  }
  return undefined;
}

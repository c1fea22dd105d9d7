import ts from 'typescript';
import type { Breaker, Bulkhead } from '../../analysis/inventory';
import { Project } from '../../analysis/project';
import {
  accessOn,
  calleeName,
  callTaking,
  chainedCalls,
  contains,
  isCall,
  nodesWithin,
  ownerOf,
  unwrap,
  type CallNode,
} from '../../syntax/nodes';
import { declarationOf, isReference, referencesTo } from '../../syntax/scopes';
import { writesTo } from '../../syntax/writes';
import { numberIn } from '../../analysis/values/value';
import { GENEROUS_LIMIT } from '../../../../simulation/study/sizing';
import type { Reviewer } from '../../reviewer';
import { valuesOf } from '../callers';
import type { Draft } from '../edits/draft';
import { writtenAt } from '../edits/options';
import { withhold } from '../fix';
import { refuseIfClientErrorsCount } from './breaker-settings';
import { guardedCalls } from './guarded-calls';

/** Calls that would add a listener, or replace the fallback, on each request if they stayed behind. */
export const SETS_UP = /^(on|once|on[A-Z]\w+|fallback)$/;

const RUNS_OR_READS = /^(execute|fire|call|read|write|state|opened|closed|halfOpen|stats|name|\w+Slots)$/;
const BUILDS_POLICY =
  /^(handle\w+|or[A-Z]\w+|\w+(Breaker|Backoff)|bulkhead|createPolicy|min|max|round|floor|Number)$/;

/** Withholds where one breaker for all requests would let one caller's trouble, or answer, reach another. */
export function requireShareableBreaker(draft: Draft, reviewer: Reviewer, breaker: Breaker): void {
  const options = draft.callAt(breaker.expression).arguments?.[1];
  const keeps = ['cache', 'coalesce'].find(
    (name) => (writtenAt(options, name)?.getText() ?? 'false') !== 'false',
  );
  if (keeps) withhold(`with "${keeps}" on, one user's answer could go to another`);
  if (breaker.isShared || guardedCalls(reviewer, breaker).some(({ dependency }) => dependency.hostVaries))
    withhold('its calls go to several hosts, and one that fails would shut out the others');
  refuseIfClientErrorsCount(breaker);
  const capacity = writtenAt(options, 'capacity');
  if (capacity) requireGenerous(draft, capacity);
}

export function requireShareableBulkhead(draft: Draft, { expression }: Bulkhead): void {
  const made = draft.callAt(expression);
  const [first] = made.arguments ?? [];
  const limit = writtenAt(first, 'bulkhead.limit') ?? writtenAt(made.arguments?.[1], 'capacity') ?? first;
  if (limit) requireGenerous(draft, limit);
}

/** A limit that was harmless for one request can turn an ordinary burst away. */
function requireGenerous(draft: Draft, written: ts.Expression): void {
  const limit = numberIn(valuesOf(new Project(draft.workspace), written));
  if (limit === undefined || limit < GENEROUS_LIMIT) {
    withhold(
      `its limit of ${written.getText()} would hold for all requests together and turn healthy ones away; choose one for the whole service, and move it by hand`,
    );
  }
  draft.note(
    `Its limit of ${limit} now holds for all requests together, and calls beyond it and its queue throw.`,
  );
}

/** A request may shut down or force open its own breaker, but not everyone's. */
export function requireOnlyRun(made: CallNode, declaration: ts.VariableDeclaration | undefined): void {
  if (chainedCalls(made).some((call) => SETS_UP.test(calleeName(call) ?? '')))
    withhold('it is set up in the expression that makes it; give it a constant first');
  for (const use of declaration ? referencesTo(declaration) : [made]) {
    const member = accessOn(use)?.name.text;
    const taker = callTaking(use)?.call;
    const isHarmless = member
      ? RUNS_OR_READS.test(member) || SETS_UP.test(member)
      : !taker || calleeName(taker) === 'wrap';
    if (!isHarmless)
      withhold(
        `each request calls ${member ?? taker?.expression.getText()} on it, which would then affect all the others`,
      );
  }
}

/** The code that moves is run once, as the file loads, and what it makes is then shared. */
export function requireSameForEveryRequest(moving: ts.Node[], made: CallNode): void {
  for (const node of moving.flatMap(nodesWithin).filter((each) => ownerOf(each) === ownerOf(made))) {
    const differs = (what: ts.Node): never =>
      withhold(`it uses ${what.getText()}, which may differ for each request`);
    if (isCall(node) && node !== made && !isPartOfPolicy(node, made)) differs(node.expression);
    if (ts.isPropertyAccessExpression(node) && node.getText() === 'process.env')
      withhold('it reads process.env, which may not be loaded yet at the top level');
    const declaration = ts.isIdentifier(node) && isReference(node) ? declarationOf(node) : undefined;
    if (declaration && writesTo(declaration).assignments.length > 0) differs(node);
    if (ts.isVariableDeclaration(node) && !contains(node, made) && isState(node, moving)) differs(node.name);
  }
}

function isPartOfPolicy(call: CallNode, made: CallNode): boolean {
  const name = calleeName(call) ?? '';
  // Jitter is drawn inside the options, and once for each process is enough.
  return BUILDS_POLICY.test(name) || SETS_UP.test(name) || (name === 'random' && contains(made, call));
}

/** An object that a request may fill or change. */
function isState(declaration: ts.VariableDeclaration, moving: ts.Node[]): boolean {
  const value = declaration.initializer && unwrap(declaration.initializer);
  if (!value || !(ts.isObjectLiteralExpression(value) || ts.isArrayLiteralExpression(value))) return false;
  return (
    writesTo(declaration).mutations.some(({ kind }) => kind !== 'handed') ||
    referencesTo(declaration).some((use) => !moving.some((each) => contains(each, use)))
  );
}

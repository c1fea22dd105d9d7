import { isBuiltin } from 'node:module';
import picomatch from 'picomatch';
import ts from 'typescript';
import { isCataloguedModule, packageNameOf } from '../../catalog/lookup';
import { isUnknownMember } from '../../catalog/uncatalogued';
import { groupBy } from '../../collections';
import { callsWithin } from '../../syntax/file-index';
import { isTokenKey } from '../../syntax/injection';
import { writtenTypeOf } from '../../syntax/jsdoc-types';
import { calleeName, isAccess, isCall, receiverOf, spanOf, unwrap, type CallNode } from '../../syntax/nodes';
import { waitingFor, type Waiting } from '../../syntax/waiting';
import type { Position } from '../../workspace/workspace';
import { libraryCallsAt } from '../clients/library-call';
import { isCallbackParameter, resolve } from '../graph/resolve';
import { imposedBy } from '../guards/surroundings';
import type { BlindSpot } from '../inventory';
import type { Project } from '../project';
import { memberNamesOf } from '../values/declared-externals';
import { asDeclared } from '../values/declared-types';
import { evaluate } from '../values/evaluate';
import { invocationOf, openPoint, type Frame } from '../values/frames';
import { invoke } from '../values/invoke';
import { member } from '../values/members';
import {
  ANY_KEY,
  GLOBALS,
  ofKind,
  unionOver,
  type External,
  type Parameter,
  type Values,
} from '../values/value';
import { codeHandedOverBy } from './handed-code';

/** They go on from a call that is a site of its own. */
const READS_RESULT = /^(toPromise|json|text|arrayBuffer|blob)$/;
/** Where a result is only returned, these make or convert a value, and send nothing. */
const ANSWERS_AT_ONCE =
  /^((is|to|as|with|parse|format|encode|decode|serialize|stringify|define|use|on|once|off)([A-Z].*)?|create\w*(Client|Provider|Stream|Logger|Server|Middleware))$/;

/** A framework's function that the code is handed and calls back. */
const CALLBACK_TYPE = /(Callback|Next\w*|Done\w*)!$/;

interface Site {
  node: CallNode;
  callee: External;
}

/** The imports that a file calls and waits for, which could not be followed and are not known to be local. */
export function blindSpotsAmong(
  project: Project,
  nodes: readonly CallNode[],
  handing: readonly CallNode[],
): BlindSpot[] {
  const called = nodes.filter(ts.isCallExpression).flatMap((node) => siteAt(project, node) ?? []);
  const handed = handing.flatMap((node) => handoverAt(project, node) ?? []);
  const sites = [...called, ...handed].sort((first, second) => first.node.pos - second.node.pos);
  return [...groupBy(sites, ({ callee }) => callee.module)].flatMap(([module, uses]) => {
    const spans = uses.map(({ node }) => spanOf(node.expression));
    const [at] = spans;
    if (!at) return [];
    const calls = [...new Set(uses.map(({ callee }) => memberNamesOf(callee).join('.') || 'default'))];
    return { at, module, calls, sites: spans, ...causeOf(project, module, at.file) };
  });
}

/** The uncatalogued imports that are called on a line, whether or not anything waits for them. The nearest to the column first. */
export function importsCalledAt(
  project: Project,
  source: ts.SourceFile,
  { line, column }: Position,
): Pick<BlindSpot, 'module' | 'calls'>[] {
  const distanceOf = ({ expression }: ts.CallExpression): number => {
    const end = source.getLineAndCharacterOfPosition(expression.end);
    return end.line + 1 === line ? Math.abs(end.character - column) : Infinity;
  };
  return callsWithin(source)
    .filter(ts.isCallExpression)
    .filter((node) => distanceOf(node) < Infinity)
    .sort((first, second) => distanceOf(first) - distanceOf(second))
    .flatMap((node) => ofKind(calleeValues(node.expression, openPoint(project, node).frame), 'external'))
    .filter(({ module }) => module !== GLOBALS && !isBuiltin(module) && !isCataloguedModule(module))
    .map((callee) => ({ module: callee.module, calls: [memberNamesOf(callee).join('.') || 'default'] }));
}

function causeOf(
  project: Project,
  module: string,
  file: string,
): Pick<BlindSpot, 'reason' | 'networkClient'> {
  if (isTokenKey(module)) return { reason: 'neither a type nor a provider says what is injected' };
  if (isMissing(project, module, file)) return { reason: 'the import leads to no source file' };
  const networkClient = project.read('networkClient', packageNameOf(module), file);
  const reason = 'the package is not in the catalog';
  return networkClient === undefined
    ? { reason }
    : { reason: `${reason}, and depends on the network client ${networkClient}`, networkClient };
}

function handoverAt(project: Project, node: CallNode): Site | undefined {
  const file = node.getSourceFile().fileName;
  const callee = codeHandedOverBy(project, node).find((each) => isUnknownCode(project, each, file));
  return callee && { node, callee };
}

function siteAt(project: Project, node: ts.CallExpression): Site | undefined {
  const waiting = waitingFor(node);
  const name = calleeName(node) ?? '';
  if (!waiting || (waiting !== 'awaited' && answersAtOnce(node))) return undefined;
  const call = invocationOf(openPoint(project, node));
  const file = node.getSourceFile().fileName;
  const callee = ofKind(
    withCallersValues(calleeValues(node.expression, call.frame), node, waiting),
    'external',
  ).find(
    (each) =>
      isUnknownCode(project, each, file) &&
      !(READS_RESULT.test(name) && each.parent?.step?.kind === 'call' && each.parent.path !== '()') &&
      (waiting !== 'returned' || !isMissing(project, each.module, file)),
  );
  if (!callee) return undefined;
  return libraryCallsAt(call).length + imposedBy(call).guards.length > 0 ? undefined : { node, callee };
}

/** A function with a capital, such as `Ok(…)`, makes a value. A method with one may be a remote procedure. */
function answersAtOnce(node: ts.CallExpression): boolean {
  const name = calleeName(node) ?? '';
  return ANSWERS_AT_ONCE.test(name) || (/^[A-Z]/.test(name) && !receiverOf(node));
}

/** Only its callers can tell what a parameter without a type is. A function that they hand over is their own call. */
function withCallersValues(callees: Values, node: ts.CallExpression, waiting: Waiting): Values {
  return waiting === 'returned' || !receiverOf(node) ? callees : asDeclared(resolve(callees, isUntyped));
}

function isUntyped(parameter: Parameter): boolean {
  const type = writtenTypeOf(parameter.node);
  return (!type || type.kind === ts.SyntaxKind.AnyKeyword) && !isCallbackParameter(parameter);
}

/** With the declared type of a receiver whose value cannot be followed. */
function calleeValues(expression: ts.Expression, frame: Frame): Values {
  const values = asDeclared(evaluate(expression, frame));
  if (!values.some(({ kind }) => kind === 'unknown')) return values;
  const declared = unionOver(ofKind(values, 'unknown'), ({ declaredAs = [] }) => declaredAs);
  const node = unwrap(expression);
  if (declared.length > 0 || !(isAccess(node) || isCall(node))) return [...values, ...declared];
  const before = ofKind(calleeValues(node.expression, frame), 'external');
  const reached = isCall(node)
    ? invoke(before, invocationOf({ node, frame }))
    : member(before, ts.isPropertyAccessExpression(node) ? node.name.text : ANY_KEY);
  return [...values, ...reached];
}

function isUnknownCode(project: Project, { module, path }: External, file: string): boolean {
  if (module === GLOBALS || path.includes('<') || CALLBACK_TYPE.test(path) || !isUnknownMember(module, path))
    return false;
  const { localModules } = project.workspace.configFor(file).config;
  return !localModules.some(
    (local) => `${module}/`.startsWith(`${local}/`) || picomatch.isMatch(packageNameOf(module), local),
  );
}

function isMissing({ workspace }: Project, module: string, file: string): boolean {
  return workspace.resolve(module, file).kind !== 'package';
}

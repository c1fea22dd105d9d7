import ts from 'typescript';
import { storesOf } from '../../catalog/lookup';
import type { CreationForm, StoreEntry } from '../../catalog/store-entry';
import { CREATION_NAMES, EVERYDAY_CREATION_NAMES, STORES, TAKES_PLUG_IN } from '../../catalog/stores';
import { STORE, type FileReach } from '../../facts/reach';
import { callsOf } from '../../syntax/file-index';
import { calleeName, keyOf, unwrap, type CallNode } from '../../syntax/nodes';
import { declarationOf } from '../../syntax/scopes';
import { constructionsOf } from '../graph/lifetime';
import { callsInMarkedCode } from '../graph/marked-calls';
import type { Project } from '../project';
import { constructorOf } from '../values/classes';
import { evaluate } from '../values/evaluate';
import { invocationOf, openPoint, type Frame } from '../values/frames';
import { madeBy, ofKind, prefixesOf, type Invocation, type Value } from '../values/value';

/** A place that may make a store's client. */
export interface Creation {
  /** A call, or the `extends` of a class that has no constructor. */
  node: CallNode | ts.ExpressionWithTypeArguments;
  frame: Frame;
  /** The calls whose arguments reach the library. */
  calls: Invocation[];
  /** Set where the client is an instance of the project's own subclass. */
  subclass?: ts.ClassLikeDeclaration;
  /** The entries that know the callee, before its version and driver choose among them. */
  candidates: Candidate[];
}

export interface Candidate {
  entry: StoreEntry;
  form: CreationForm;
}

/** Told without parsing the file. */
export function mayCreateStore(project: Project, file: string, reach: FileReach | undefined): boolean {
  const isMarked = !reach || reach.statements.some((marks) => marks & STORE);
  return isMarked && project.read('storeNames', file) !== 'none';
}

export function creationsIn(
  project: Project,
  source: ts.SourceFile,
  reach: FileReach | undefined,
): Creation[] {
  if (!mayCreateStore(project, source.fileName, reach)) return [];
  // What a file imports from the library itself may go by any name.
  const takesAnyName = project.read('storeNames', source.fileName) === 'imported';
  const calls = callsInMarkedCode(source, reach, STORE).filter((call) => mayCreate(call, takesAnyName));
  const made = calls.flatMap((node): Creation[] => {
    const call = invocationOf(openPoint(project, node));
    const plugIn = plugInOf(node);
    const candidates = candidatesFor(plugIn ?? node.expression, call.frame).filter(
      ({ form }) => !form.isPlugIn === !plugIn,
    );
    return candidates.length > 0 ? [{ node, frame: call.frame, calls: [call], candidates }] : [];
  });
  const inherited = source.statements
    .filter(ts.isClassDeclaration)
    .flatMap((node) => subclassCreation(project, node, takesAnyName) ?? []);
  return [...made, ...inherited].sort((first, second) => first.node.pos - second.node.pos);
}

function mayCreate(call: CallNode, takesAnyName: boolean): boolean {
  const name = calleeName(call) ?? 'default';
  if (CREATION_NAMES.has(name) && startsAtModule(call.expression)) return true;
  if (!takesAnyName) return false;
  const callee = unwrap(call.expression);
  // As in `new (connect(session))(options)`, where the package makes the class.
  if (ts.isNewExpression(call) && ts.isCallExpression(callee)) return true;
  if (ts.isIdentifier(callee) || plugInOf(call)) return true;
  return EVERYDAY_CREATION_NAMES.has(name) && startsAtModule(callee);
}

function plugInOf(call: CallNode): ts.Expression | undefined {
  return calleeName(call) === TAKES_PLUG_IN ? call.arguments?.[0] : undefined;
}

/** A name or a `require`, and members of it. A method of some call's result is a query. */
function startsAtModule(callee: ts.Expression): boolean {
  const node = unwrap(callee);
  if (ts.isPropertyAccessExpression(node)) return startsAtModule(node.expression);
  if (!ts.isCallExpression(node)) return ts.isIdentifier(node);
  return calleeName(node) === 'require' || node.expression.kind === ts.SyntaxKind.ImportKeyword;
}

function subclassCreation(
  project: Project,
  subclass: ts.ClassDeclaration,
  takesAnyName: boolean,
): Creation | undefined {
  const base = subclass.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)
    ?.types[0];
  if (!base || !(takesAnyName || CREATION_NAMES.has(keyOf(base.expression) ?? ''))) return undefined;
  const { frame } = openPoint(project, subclass);
  const candidates = candidatesFor(base.expression, frame);
  if (candidates.length === 0) return undefined;
  const constructor = constructorOf(subclass);
  if (!constructor)
    return { node: base, frame, calls: constructionsOf(subclass, frame), subclass, candidates };
  const node = callsOf(constructor).find(({ expression }) => expression.kind === ts.SyntaxKind.SuperKeyword);
  const call = node && invocationOf(openPoint(project, node));
  return call && { node: call.node, frame: call.frame, calls: [call], subclass, candidates };
}

function candidatesFor(callee: ts.Expression, frame: Frame): Candidate[] {
  const generated = STORES.filter(({ generatedClass }) => generatedClass === (importedNameOf(callee) ?? ''));
  if (generated.length > 0)
    return generated.flatMap((entry) => entry.creations.map((form) => ({ entry, form })));
  return ofKind(evaluate(callee, frame), 'external').flatMap(({ module, path }) =>
    candidatesAt(module, path),
  );
}

function candidatesAt(module: string, path: string): Candidate[] {
  return storesOf(module).flatMap((entry) =>
    entry.creations.filter(({ paths }) => paths.includes(path)).map((form) => ({ entry, form })),
  );
}

function importedNameOf(callee: ts.Expression): string | undefined {
  const declaration = ts.isIdentifier(callee) ? declarationOf(callee) : undefined;
  return declaration && ts.isImportSpecifier(declaration)
    ? (declaration.propertyName ?? declaration.name).text
    : undefined;
}

/** The creation of a store's client that a value comes from. */
export function creationBehind(value: Value): CallNode | undefined {
  if (value.kind !== 'external') return undefined;
  const made = prefixesOf(value).find(
    (each) => madeBy(each) && candidatesAt(each.module, each.parent?.path ?? '').length > 0,
  );
  return madeBy(made)?.node;
}

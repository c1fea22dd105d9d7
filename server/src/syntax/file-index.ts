import ts from 'typescript';
import { append, countLeading, getOrCreate, groupBy } from '../collections';
import { isCall, isOwner, nodesWithin, ownerOf, type CallNode, type Owner } from './nodes';
import { perNode } from './per-node';

interface FileIndex {
  /** In source order. */
  calls: CallNode[];
  callsByOwner: Map<Owner, CallNode[]>;
  returnsByOwner: Map<Owner, ts.ReturnStatement[]>;
}

const indexOf = perNode((source: ts.SourceFile): FileIndex => {
  const index: FileIndex = {
    calls: [],
    callsByOwner: new Map(),
    returnsByOwner: new Map(),
  };
  let owner: Owner = source;
  const visit = (node: ts.Node): void => {
    if (node.kind <= ts.SyntaxKind.LastToken) return;
    if (isCall(node)) {
      index.calls.push(node);
      append(index.callsByOwner, owner, node);
    } else if (ts.isReturnStatement(node)) append(index.returnsByOwner, owner, node);
    const outer = owner;
    if (isOwner(node)) owner = node;
    else if (ts.isDecorator(node)) owner = ownerOf(node.expression);
    ts.forEachChild(node, visit);
    owner = outer;
  };
  visit(source);
  return index;
});

const namesIn = perNode<ts.SourceFile, Map<string, ts.MemberName[]>>(() => new Map());

const allNamesIn = perNode((source: ts.SourceFile) =>
  groupBy(nodesWithin(source).filter(ts.isMemberName), ({ text }) => text),
);

/** Past this many searches of one file, an index of all its names costs less. */
const SEARCHES_BEFORE_INDEX = 100;

/** Property names included. Few names are usually asked for, so it visits only the nodes whose text holds this one. */
export function identifiersNamed(source: ts.SourceFile, name: string): readonly ts.MemberName[] {
  return getOrCreate(namesIn(source), name, () => {
    if (namesIn(source).size >= SEARCHES_BEFORE_INDEX) return allNamesIn(source).get(name) ?? [];
    const found: ts.MemberName[] = [];
    let next = source.text.indexOf(name);
    const visit = (node: ts.Node): boolean => {
      if (next < node.pos) next = source.text.indexOf(name, node.pos);
      if (next < 0 || next >= node.end) return next < 0;
      if (ts.isMemberName(node) && node.text === name) found.push(node);
      return ts.forEachChild(node, visit) === true;
    };
    if (next >= 0) visit(source);
    return found;
  });
}

/** Every `something.name` in a file. */
export function accessesNamed(source: ts.SourceFile, name: string): ts.PropertyAccessExpression[] {
  return identifiersNamed(source, name).flatMap((identifier) =>
    ts.isPropertyAccessExpression(identifier.parent) && identifier.parent.name === identifier
      ? [identifier.parent]
      : [],
  );
}

/** The calls anywhere inside a node, the node itself and nested functions included. */
export function callsWithin(node: ts.Node): readonly CallNode[] {
  const { calls } = indexOf(node.getSourceFile());
  if (ts.isSourceFile(node)) return calls;
  // Calls are in order of their start, so those inside the node form one run.
  const countBefore = (offset: number): number => countLeading(calls, ({ pos }) => pos < offset);
  return calls.slice(countBefore(node.pos), countBefore(node.end)).filter((call) => call.end <= node.end);
}

const callsByEnd = perNode((source: ts.SourceFile) => groupBy(indexOf(source).calls, ({ end }) => end));

export function callBetween(source: ts.SourceFile, start: number, end: number): CallNode | undefined {
  return callsByEnd(source)
    .get(end)
    ?.find((call) => call.getStart() === start);
}

/** The calls that an owner makes itself, without those of nested functions. */
export function callsOf(owner: Owner): readonly CallNode[] {
  return indexOf(owner.getSourceFile()).callsByOwner.get(owner) ?? [];
}

export function returnsOf(owner: Owner): readonly ts.ReturnStatement[] {
  return indexOf(owner.getSourceFile()).returnsByOwner.get(owner) ?? [];
}

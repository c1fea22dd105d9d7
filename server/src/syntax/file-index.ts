import ts from 'typescript';
import { append, getOrCreate } from '../collections';
import { isCall, isOwner, ownerOf, type CallNode, type Owner } from './nodes';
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

/** Property names included. Few names are asked for, so it visits only the nodes whose text holds this one. */
export function identifiersNamed(source: ts.SourceFile, name: string): readonly ts.MemberName[] {
  return getOrCreate(namesIn(source), name, () => {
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
  let low = 0;
  for (let high = calls.length; low < high;) {
    const middle = (low + high) >> 1;
    if ((calls[middle]?.pos ?? Infinity) < node.pos) low = middle + 1;
    else high = middle;
  }
  let end = low;
  while ((calls[end]?.pos ?? Infinity) < node.end) end++;
  return calls.slice(low, end).filter((call) => call.end <= node.end);
}

/** The calls that an owner makes itself, without those of nested functions. */
export function callsOf(owner: Owner): readonly CallNode[] {
  return indexOf(owner.getSourceFile()).callsByOwner.get(owner) ?? [];
}

export function returnsOf(owner: Owner): readonly ts.ReturnStatement[] {
  return indexOf(owner.getSourceFile()).returnsByOwner.get(owner) ?? [];
}

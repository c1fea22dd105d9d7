import ts from 'typescript';
import { getOrCreate } from '../../collections';
import type { MemoTable } from '../../queries/memo';
import type { Project } from '../project';
import { ownerOf, type CallNode, type Owner } from '../../syntax/nodes';
import { query } from '../query';
import type { Invocation, ProgramPoint, Value, Values } from './value';

/**
 * One run of a function. A bound frame knows the call that started it. An open frame stands for any run, and
 * its parameters stay symbolic. Equal frames are the same object.
 */
export interface Frame {
  project: Project;
  owner: Owner;
  /** The frame of the code that the function is written in. */
  closure?: Frame;
  call?: Invocation;
  self?: Value;
  /** How many calls, each entered only for its result, lead here. */
  depth: number;
  /** It turns on some call, so there can be more frames like it than there is code. */
  isSpecific: boolean;
  values: MemoTable<ts.Node, Values>;
  /** The frames and invocations that were derived from this one. */
  derived: Map<unknown, unknown>;
}

function createFrame(
  project: Project,
  owner: Owner,
  { closure, call, self }: Pick<Frame, 'closure' | 'call' | 'self'>,
  depth = closure?.depth ?? 0,
): Frame {
  const isSpecific =
    call !== undefined || closure?.isSpecific === true || (self !== undefined && isMade(self));
  return { project, owner, closure, call, self, depth, isSpecific, values: new Map(), derived: new Map() };
}

function isMade(self: Value): boolean {
  return self.kind === 'instance' ? self.made !== undefined : self.kind === 'object' && self.frame.isSpecific;
}

function derive<Item>(frame: Frame, keys: unknown[], create: () => Item): Item {
  let table = frame.derived;
  for (const key of keys.slice(0, -1))
    table = getOrCreate(table, key, () => new Map()) as Map<unknown, unknown>;
  return getOrCreate(table, keys.at(-1), create) as Item;
}

export const moduleFrame = query((project: Project, source: ts.SourceFile): Frame =>
  createFrame(project, source, {}),
);

/** The frame of an owner as seen from another: shared where both are written in the same function. */
export function frameOf(owner: Owner, from: Frame): Frame {
  for (let frame: Frame | undefined = from; frame; frame = frame.closure)
    if (frame.owner === owner) return frame;
  if (ts.isSourceFile(owner)) return moduleFrame(from.project, owner);
  return openFrame(owner, frameOf(ownerOf(owner), from));
}

export function openFrame(owner: Owner, closure: Frame, self?: Value): Frame {
  return derive(closure, self ? [self, owner] : [owner], () =>
    createFrame(closure.project, owner, { closure, self }),
  );
}

export function pointOf<Node extends ts.Node>(node: Node, from: Frame): ProgramPoint<Node> {
  return { node, frame: frameOf(ownerOf(node), from) };
}

/** A node with nothing assumed about the callers of the functions around it. */
export function openPoint<Node extends ts.Node>(project: Project, node: Node): ProgramPoint<Node> {
  return pointOf(node, moduleFrame(project, node.getSourceFile()));
}

export function invocationOf({ node, frame }: ProgramPoint<CallNode>, skippedArguments = 0): Invocation {
  return derive(frame, [skippedArguments, node], () => ({
    node,
    frame,
    args: node.arguments?.slice(skippedArguments) ?? [],
  }));
}

/** The frame for a call of a function. There is none for recursion. */
export function enter(
  callee: { node: Owner; closure: Frame; self?: Value },
  call: Invocation,
  depth = 0,
): Frame | undefined {
  const { node, closure, self } = callee;
  for (let frame: Frame | undefined = call.frame; frame; frame = frame.call?.frame ?? frame.closure) {
    if (frame.owner === node && frame.call?.node === call.node) return undefined;
  }
  return derive(call.frame, [call, closure, self, depth, node], () =>
    createFrame(closure.project, node, { closure, call, self }, depth),
  );
}

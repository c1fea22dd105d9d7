import ts from 'typescript';
import { callsOf } from '../../syntax/file-index';
import { hasModifier, ownerOf } from '../../syntax/nodes';
import type { Project } from '../project';
import { query } from '../query';
import { evaluate } from './evaluate';
import { enter, frameOf, invocationOf, openFrame, type Frame } from './frames';
import {
  extend,
  ofKind,
  UNKNOWN,
  type ClassValue,
  type Instance,
  type Invocation,
  type Values,
} from './value';

/** One class in an instance's chain of inheritance, with the run of its constructor. */
export interface Layer {
  of: ClassValue;
  construction?: Frame;
}

export interface Lineage {
  /** The instance's own class first. */
  layers: Layer[];
  /** What it is by extending a class from outside the project. */
  external: Values;
}

export function classValueOf(node: ts.ClassLikeDeclaration, from: Frame): ClassValue {
  return classIn(frameOf(ownerOf(node), from), node);
}

const classIn = query((closure: Frame, node: ts.ClassLikeDeclaration): ClassValue => ({
  kind: 'class',
  node,
  closure,
}));

export function anyInstanceOf(of: ClassValue): Instance {
  return anyInstanceIn(of.closure.project, of);
}

const anyInstanceIn = query((_: Project, of: ClassValue): Instance => ({ kind: 'instance', of }));

function memberFrame(from: Frame): Frame | undefined {
  let frame: Frame | undefined = from;
  while (frame && ts.isArrowFunction(frame.owner)) frame = frame.closure;
  return frame;
}

export function thisIn(from: Frame): Values {
  const frame = memberFrame(from);
  if (frame?.self) return [frame.self];
  if (!frame?.closure) return UNKNOWN;
  const { owner, closure } = frame;
  const holder = ts.isPropertyAssignment(owner.parent) ? owner.parent.parent : owner.parent;
  if (ts.isObjectLiteralExpression(holder)) return evaluate(holder, closure);
  if (!ts.isClassLike(holder)) return UNKNOWN;
  const of = classValueOf(holder, closure);
  return [hasModifier(owner, ts.SyntaxKind.StaticKeyword) ? of : anyInstanceOf(of)];
}

/** `super` in a call is the base class; before a dot it is `this`, searched from the base class up. */
export function superIn(from: Frame): Values {
  const frame = memberFrame(from);
  const holder = frame?.owner.parent;
  if (!frame || !holder || !ts.isClassLike(holder)) return UNKNOWN;
  const of = classValueOf(holder, frame);
  const [self] = thisIn(frame);
  return self?.kind === 'instance' ? [{ ...self, superOf: { self, node: of.node } }] : baseOf(of);
}

export function baseOf({ node, closure }: ClassValue): Values {
  const clause = node.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword);
  return clause?.types[0] ? evaluate(clause.types[0].expression, closure) : [];
}

export function constructorOf(node: ts.ClassLikeDeclaration): ts.ConstructorDeclaration | undefined {
  return node.members.filter(ts.isConstructorDeclaration).find(({ body }) => body);
}

export function lineageOf(self: Instance): Lineage {
  const layers: Layer[] = [];
  let call: Invocation | undefined = self.made;
  for (let of = self.of; ;) {
    const node = constructorOf(of.node);
    const callee = node && { node, closure: of.closure, self };
    const construction =
      callee && ((call && enter(callee, call, call.frame.depth)) ?? openFrame(callee.node, of.closure, self));
    layers.push({ of, construction });
    if (node && construction) {
      const superCall = callsOf(node).find(
        ({ expression }) => expression.kind === ts.SyntaxKind.SuperKeyword,
      );
      call = superCall && invocationOf({ node: superCall, frame: construction });
    }
    const bases = baseOf(of);
    const [base] = ofKind(bases, 'class');
    if (base && !layers.some((layer) => layer.of === base)) {
      of = base;
      continue;
    }
    const step = call ? { kind: 'call' as const, invocation: call } : undefined;
    const typed = { kind: 'typed' as const, point: { node: of.node, frame: of.closure } };
    return { layers, external: ofKind(bases, 'external').flatMap((each) => extend(each, step ?? typed)) };
  }
}

import { calleesOf } from '../graph/resolve';
import { callTaking } from '../../syntax/nodes';
import { enter, invocationOf, openFrame, type Frame } from '../values/frames';
import { ofKind, type Invocation } from '../values/value';

/** The outermost function on the way to a frame whose caller has not been chosen. */
export function outermostOpen(frame: Frame): Frame {
  if (frame.call) return outermostOpen(frame.call.frame);
  return frame.closure && callTaking(frame.owner) ? outermostOpen(frame.closure) : frame;
}

/** The same call, in the run of an open function that one of its callers starts. */
export function bindCaller(call: Invocation, open: Frame, caller: Invocation): Invocation | undefined {
  const bound = enterAgain(open, caller);
  return bound && substituteIn(call, open, bound);
}

/** The callee is looked up afresh, since the caller also decides its `this` and its closure. */
function enterAgain({ owner, closure, self }: Frame, call: Invocation): Frame | undefined {
  const callee = ofKind(calleesOf(call), 'function').find(({ node }) => node === owner);
  return callee ? enter(callee, call) : closure && enter({ node: owner, closure, self }, call);
}

function substituteIn(call: Invocation, open: Frame, bound: Frame): Invocation | undefined {
  const frame = substitute(call.frame, open, bound);
  return (
    frame && invocationOf({ node: call.node, frame }, (call.node.arguments?.length ?? 0) - call.args.length)
  );
}

function substitute(frame: Frame, open: Frame, bound: Frame): Frame | undefined {
  if (frame === open) return bound;
  if (frame.call) {
    const call = substituteIn(frame.call, open, bound);
    return call && (call === frame.call ? frame : enterAgain(frame, call));
  }
  const closure = frame.closure && substitute(frame.closure, open, bound);
  return closure && closure !== frame.closure ? openFrame(frame.owner, closure, frame.self) : frame;
}

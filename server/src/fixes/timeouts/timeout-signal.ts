import ts from 'typescript';
import { isCall } from '../../syntax/nodes';
import type { Draft } from '../edits/draft';
import { bare } from '../edits/options';
import { insertBelowImports } from '../edits/statements';
import { withhold } from '../fix';

const JOINS_SIGNAL = 'Aborts with the signal, or once the time is up.';
/** The helper is known by a comment. Version 0.1 wrote the second. */
const HELPER_COMMENTS = [JOINS_SIGNAL, 'Node 20 garbage-collects a timeout signal that has no listener.'];

/** The code for a signal that aborts after a time, or sooner with the signal that the call already has. */
export function timeoutSignal(draft: Draft, file: string, ms: string, given?: string): string {
  if (given === undefined) return `AbortSignal.timeout(${ms})`;
  const helper = helperIn(draft, file);
  if (given.startsWith(`${helper}(`)) withhold('it has a timeout signal already');
  return `${helper}(${given}, ${ms})`;
}

/** The duration of a signal that is written as `AbortSignal.timeout(ms)`. */
export function inlineDuration(signal: ts.Expression | undefined): ts.Expression | undefined {
  const node = signal && bare(signal);
  return node && isCall(node) && node.expression.getText() === 'AbortSignal.timeout'
    ? node.arguments?.[0]
    : undefined;
}

/** The signal and duration that an earlier fix joined. */
export function joinedParts(signal: ts.Expression | undefined): readonly ts.Expression[] | undefined {
  const node = signal && bare(signal);
  const isJoined = node && isCall(node) && node.expression.getText() === existingHelper(node.getSourceFile());
  return isJoined ? node.arguments : undefined;
}

export function existingHelper(source: ts.SourceFile): string | undefined {
  return helperWithComment(source, HELPER_COMMENTS);
}

export function helperWithComment(source: ts.SourceFile, comments: string[]): string | undefined {
  return source.statements
    .filter(ts.isFunctionDeclaration)
    .find((each) => comments.some((comment) => each.getFullText().includes(comment)))?.name?.text;
}

function helperIn(draft: Draft, file: string): string {
  return draft.once(`timeout helper ${file}`, () => {
    const existing = existingHelper(draft.source(file));
    if (existing) return existing;
    const name = draft.freshName(file, 'withTimeout');
    const code = helperCode(name, draft.freshName(file, 'callsBySignal'), draft.styleOf(file).isTypeScript);
    // Code at the top level may call it, which needs its constant to be set by then.
    insertBelowImports(draft, file, draft.styled(file, code));
    return name;
  });
}

/**
 * `AbortSignal.any` is missing from TypeScript 5.1 and from edge runtimes. The listener on the timeout also
 * keeps Node 20 from garbage-collecting it, and one listener for each signal keeps Node from warning of a leak.
 */
function helperCode(name: string, registry: string, isTypeScript: boolean): string {
  const typed = (code: string): string => (isTypeScript ? code : '');
  return `const ${registry} = new WeakMap${typed('<AbortSignal, Set<AbortController>>')}();

/** ${JOINS_SIGNAL} */
function ${name}(signal${typed(': AbortSignal | null | undefined')}, ms${typed(': number')})${typed(': AbortSignal')} {
  const timeout = AbortSignal.timeout(ms);
  if (!signal) return timeout;
  const controller = new AbortController();
  if (signal.aborted) controller.abort(signal.reason);
  // Calls share one listener, as the signal may outlive any number of them.
  const calls = ${registry}.get(signal) ?? new Set${typed('<AbortController>')}();
  if (!${registry}.has(signal)) {
    signal.addEventListener('abort', () => {
      calls.forEach((call) => call.abort(signal.reason));
    });
  }
  ${registry}.set(signal, calls.add(controller));
  timeout.addEventListener('abort', () => {
    calls.delete(controller);
    controller.abort(timeout.reason);
  });
  return controller.signal;
}`;
}

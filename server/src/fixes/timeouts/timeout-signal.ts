import ts from 'typescript';
import { isCall } from '../../analysis/syntax/nodes';
import type { Draft } from '../edits/draft';
import { bare } from '../edits/options';
import { withhold } from '../fix';

const KEEPS_ALIVE = 'Node 20 garbage-collects a timeout signal that has no listener.';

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
  return source.statements
    .filter(ts.isFunctionDeclaration)
    .find((each) => each.getText().includes(KEEPS_ALIVE))?.name?.text;
}

function helperIn(draft: Draft, file: string): string {
  return draft.once(`timeout helper ${file}`, () => {
    const existing = existingHelper(draft.source(file));
    if (existing) return existing;
    const name = draft.freshName(file, 'withTimeout');
    const signature = draft.styleOf(file).isTypeScript
      ? '(signal: AbortSignal | null | undefined, ms: number): AbortSignal'
      : '(signal, ms)';
    const code = `function ${name}${signature} {
  const timeout = AbortSignal.timeout(ms);
  // ${KEEPS_ALIVE}
  timeout.addEventListener('abort', () => undefined);
  return signal ? AbortSignal.any([signal, timeout]) : timeout;
}`;
    draft.append(file, draft.styled(file, code));
    return name;
  });
}

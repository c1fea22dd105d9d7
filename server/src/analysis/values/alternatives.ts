import { LIMITS, TOLD_APART } from '../../limits';
import type { Project } from '../project';
import { prefixesOf, UNKNOWN, type External, type Parameter, type Values } from './value';

/** Keeps the alternatives for one value from multiplying. */
export function narrowed(values: Values, project: Project): Values {
  if (values.length <= TOLD_APART.chains) return values;
  const covered = new Set<unknown>();
  const kept = values.filter(
    (value, index) =>
      (value.kind !== 'external' && value.kind !== 'parameter') ||
      coversMore(value, covered) ||
      index < TOLD_APART.chains,
  );
  if (kept.length <= LIMITS.alternatives.value) return kept;
  project.memo.cut('alternatives');
  return [...kept.slice(0, LIMITS.alternatives.value - 1), ...UNKNOWN];
}

/**
 * Each `if (…) query = query.where(…)` doubles the chains of calls that a builder may be. A chain is worth keeping
 * if it has a start, a call or an ending that no earlier one has.
 */
function coversMore(value: External | Parameter, covered: Set<unknown>): boolean {
  const prefixes = prefixesOf(value);
  const calls = prefixes.flatMap(({ step }) => (step?.kind === 'call' ? [step.invocation] : []));
  if (calls.length === 0) return true;
  const start = prefixes.find(({ step }) => step?.kind === 'call')?.parent;
  const before = covered.size;
  for (const part of [start, ...calls, value.path.slice(value.path.lastIndexOf('()'))]) covered.add(part);
  return covered.size > before;
}

/** Absent for no values. */
export function percentile(values: readonly number[], share: number): number | undefined {
  return Float64Array.from(values).sort()[Math.max(0, Math.ceil(values.length * share) - 1)];
}

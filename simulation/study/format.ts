/** Two significant digits, or every digit before the point. */
export function formatNumber(value: number): string {
  return (value >= 10 ? Math.round(value) : Number(value.toPrecision(2))).toLocaleString('en-US');
}

export function formatMs(ms: number): string {
  if (ms === Infinity) return 'no answer';
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  return ms < 120_000 ? `${formatNumber(ms / 1000)} s` : `${formatNumber(ms / 60_000)} min`;
}

/** Never rounds to all or nothing. */
export function formatShare(share: number | undefined): string {
  if (share === undefined) return '–';
  const percent = share > 0 && share < 1 ? Math.min(99, Math.max(1, share * 100)) : share * 100;
  return `${Math.round(percent)}%`;
}

export function formatSuccess(share: number | undefined, degraded: number | undefined): string {
  return formatShare(share) + (degraded ? ` + ${formatShare(degraded)} degraded` : '');
}

export function plural(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? '' : 's'}`;
}

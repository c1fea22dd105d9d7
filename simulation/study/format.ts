const HOUR_MS = 3_600_000;

/** Two significant digits, or every digit before the point. */
export function formatNumber(value: number): string {
  return (value >= 10 ? Math.round(value) : Number(value.toPrecision(2))).toLocaleString('en-US');
}

export function formatMs(ms: number): string {
  if (ms === Infinity) return 'no answer';
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  return ms < 120_000 ? `${formatNumber(ms / 1000)} s` : `${formatNumber(ms / 60_000)} min`;
}

export function formatPeriod(ms: number): string {
  if (ms >= 47 * HOUR_MS) return `${formatNumber(ms / (24 * HOUR_MS))} days`;
  return ms >= 0.99 * HOUR_MS ? `${formatNumber(ms / HOUR_MS)} h` : formatMs(ms);
}

/** Follows "runs". */
export function formatRate(perSecond: number): string {
  if (perSecond > 0 && perSecond < 0.95) return `every ${formatPeriod(1000 / perSecond)}`;
  return formatNumber(perSecond) === '1' ? 'once a second' : `${formatNumber(perSecond)} times a second`;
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

const WAIT = String.raw`(?:timeout|wait)(?:_?(?:time|for))?(?:_?(?:seconds|secs?|ms|millis))?`;
/** The amount is absent where it is worked out at run time. */
const AMOUNT = String.raw`['"]?(?:(?<amount>\d[\d_]*)(?<unit>ms|s|m)?\b)?`;

/** Ways to ask a server to hold a request. A client's own `timeout` option is none of them. */
const ASKS = [
  String.raw`[?&](?<name>${WAIT})=`,
  String.raw`(?:\b(?:params|searchParams|query|qs): |URLSearchParams\()\{[^{}]*?\b(?<name>${WAIT})\b['"]?:?\s*`,
  String.raw`(?:\b(?:data|json|form): |JSON\.stringify\()\{[^{}]*?\b(?<name>${WAIT})\b['"]?:\s*`,
  String.raw`\.(?:set|append)\(['"](?<name>${WAIT})['"],\s*`,
  String.raw`\bPrefer['"]?:\s*['"\x60](?<name>wait)=?`,
].map((pattern) => new RegExp(pattern + AMOUNT, 'i'));

const NAMES_POLL = /getUpdates|long[-_]?poll/i;
const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000 };
/** A hold that is shorter fits well inside an ordinary request's timeout. */
const SHORTEST_POLL_MS = 5000;

/** Whether a call's arguments ask the server to hold it, and for how long if they say. */
export function longPollIn(code: string): { holdMs?: number } | undefined {
  const ask = ASKS.map((pattern) => pattern.exec(code)).find(Boolean);
  const { name = '', amount, unit } = ask?.groups ?? {};
  if (ask && amount === undefined) {
    const isFlag = /^(true|false)\b/.test(code.slice(ask.index + ask[0].length));
    if (!isFlag) return {};
  }
  const number = Number(amount?.replaceAll('_', '') ?? 0);
  // With no unit, a small number is seconds, as most servers take it.
  const isInMs = /(ms|millis)$/i.test(name) || (number >= 1000 && !/sec/i.test(name));
  const holdMs = number * (UNIT_MS[unit ?? ''] ?? (isInMs ? 1 : 1000));
  if (holdMs >= SHORTEST_POLL_MS) return { holdMs };
  return NAMES_POLL.test(code) ? {} : undefined;
}

/** Whether a number that is sent as `timeout` could be milliseconds meant for the client, and not a server's seconds. */
export function looksLikeMs(amount: number | undefined): boolean {
  return (
    amount !== undefined && amount > 300 && (amount % 300 !== 0 || amount % 1000 === 0 || amount === 1500)
  );
}

/** How to tell that a module has each addition. The names are those of the regions in source/. */
const SIGNS = {
  keys: /\bcreateLanes\b/,
  hosts: /\b(function|const) hostOf\b/,
  bypass: /\bgiven\.bulkhead\b/,
  probes: /\bprobesLeft\b/,
  retries: /\boptions\.retries\b/,
  fallback: /\bgiven\.fallback\b/,
  'last-good': /\bgiven\.lastGood\b/,
  metrics: /\bcreateMeter\b/,
  'observe-only': /\boptions\.observeOnly\b/,
  'rejection-handler': /\bretryAfterSeconds\b/,
};

export type Addition = keyof typeof SIGNS;

export const ADDITIONS = Object.keys(SIGNS) as Addition[];

export function additionsIn(text: string): Addition[] {
  return ADDITIONS.filter((addition) => SIGNS[addition].test(text));
}

import { findNodeAtLocation, parse, parseTree, type ParseError } from 'jsonc-parser';
import { z } from 'zod';
import type { ConfigProblem } from './parse-config';

export const BASELINE_NAME = 'seawall-baseline.json';
const VERSION = 2;

/** Version 1 lists no rules. These are the ones that existed while it was written. */
const RULES_OF_VERSION_1 = `
  breaker-counts-client-errors breaker-ignores-server-errors breaker-no-jitter breaker-on-database
  breaker-per-call breaker-tuning call-in-transaction ineffective-timeout invalid-comment missing-breaker
  missing-bulkhead missing-timeout nested-retry retry-outside-breaker reused-timeout-signal shared-breaker
  timeout-exceeds-caller unbounded-fan-out unbounded-retry unobserved-breaker unread-body unsafe-fallback
  untimed-body unused-ignore`
  .trim()
  .split(/\s+/);

const count = z.number().int().positive();
const version1Entry = z.object({ rule: z.string(), key: z.string(), count });
const version2Entry = z.object({
  rule: z.string(),
  code: z.string(),
  in: z.string().optional(),
  dependency: z.string().optional(),
  count,
});
const baselineSchema = z.discriminatedUnion(
  'version',
  [
    z.object({ version: z.literal(1), files: z.record(z.string(), z.array(version1Entry)) }),
    z.object({
      version: z.literal(VERSION),
      rules: z.array(z.string()),
      // An entry of version 1 stays until its file is reviewed for the baseline again.
      files: z.record(
        z.string(),
        z.array(
          z.union([version2Entry, version1Entry], 'expected an entry with a rule, its code and a count'),
        ),
      ),
    }),
  ],
  `expected a baseline of version 1 or ${VERSION}`,
);

export type Version1Entry = z.infer<typeof version1Entry>;
export type Version2Entry = z.infer<typeof version2Entry>;
export type BaselineEntry = Version1Entry | Version2Entry;

export interface BaselineContents {
  /** The rules that existed when it was written. */
  rules: readonly string[];
  /** By path from the baseline's folder. */
  files: ReadonlyMap<string, BaselineEntry[]>;
}

export interface Baseline extends BaselineContents {
  file: string;
  problems: ConfigProblem[];
}

export function parseBaseline(file: string, text: string): Baseline {
  const errors: ParseError[] = [];
  const value = parse(text, errors, { allowTrailingComma: true }) as { version?: unknown } | null | undefined;
  const { data, error } = baselineSchema.safeParse(value);
  if (data && errors.length === 0) {
    const rules = data.version === 1 ? RULES_OF_VERSION_1 : data.rules;
    return { file, rules, files: new Map(Object.entries(data.files)), problems: [] };
  }
  const [issue] = error?.issues ?? [];
  const tree = parseTree(text);
  const path = issue?.path.filter((step) => typeof step !== 'symbol') ?? [];
  const start = (errors[0] ?? (tree && findNodeAtLocation(tree, path)))?.offset ?? 0;
  const field = path.length > 0 ? `"${path.join('.')}": ` : '';
  const message =
    typeof value?.version === 'number' && value.version > VERSION
      ? `this baseline is of version ${value.version}, and this Seawall reads up to ${VERSION}; upgrade Seawall`
      : `${errors[0] ? 'not valid JSON' : field + issue?.message}; mend it, or delete it and run "seawall baseline"`;
  return { file, rules: [], files: new Map(), problems: [{ start, end: start, message }] };
}

/** Sorted, with a rule or an entry on each line, so that branches merge cleanly. */
export function formatBaseline({ rules, files }: BaselineContents): string {
  const listed = (items: readonly unknown[], indent: string): string =>
    `[${items
      .map((item) => `\n${indent}  ${JSON.stringify(item)}`)
      .sort()
      .join(',')}\n${indent}]`;
  const blocks = [...files]
    .filter(([, entries]) => entries.length > 0)
    .sort(([first], [second]) => (first < second ? -1 : 1))
    .map(([path, entries]) => `\n    ${JSON.stringify(path)}: ${listed(entries, '    ')}`);
  return `{\n  "version": ${VERSION},\n  "rules": ${listed(rules, '  ')},\n  "files": {${blocks.join(',')}\n  }\n}\n`;
}

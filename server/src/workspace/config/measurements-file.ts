import { z } from 'zod';

export const MEASUREMENTS_NAME = 'seawall-measurements.json';
const VERSION = 1;

const count = z.int().min(0);
const milliseconds = z.number().min(0);
const by = z.enum(['traces', 'recording']);
const perSecond = z
  .number()
  .min(0)
  .optional()
  .describe('Scaled for sampling, which the counts are not. Absent where less than a second was seen.');
const latency = { p50Ms: milliseconds, p99Ms: milliseconds };
const isOrdered = ({ p50Ms = 0, p99Ms = Infinity }: { p50Ms?: number; p99Ms?: number }): boolean =>
  p50Ms <= p99Ms;
const UNORDERED = 'p50Ms is above p99Ms';

const callFigures = z
  .object({
    calls: count.describe('Each attempt is a call.'),
    successes: count,
    perSecond,
    p50Ms: milliseconds.optional().describe('Of the successes.'),
    p99Ms: milliseconds.optional().describe('Of the successes.'),
    by,
  })
  .refine(isOrdered, UNORDERED);

const routeFigures = z.object({
  requests: count,
  perSecond,
  ownWork: z
    .object(latency)
    .refine(isOrdered, UNORDERED)
    .optional()
    .describe('Its duration, less the time in which it waits for calls and queries.'),
  by,
});

const service = z.object({
  routes: z.record(z.string(), routeFigures).default({}).describe("By the entry point's name."),
  dependencies: z
    .record(z.string(), callFigures)
    .default({})
    .describe('By the name that "seawall calls" gives.'),
  endpoints: z
    .record(z.string(), z.record(z.string(), callFigures))
    .default({})
    .describe('By dependency, and then by the method and path that the code has.'),
  unmatchedHosts: z
    .record(
      z.string(),
      callFigures.safeExtend({
        routes: z.array(z.string()).default([]).describe('The entry points that called it.'),
        candidates: z.array(z.string()).optional().describe('The dependencies that it may be.'),
      }),
    )
    .default({})
    .describe('Hosts that were called, and that no call in the code could be tied to.'),
});

const measurementsSchema = z.object({
  $schema: z.string().optional(),
  version: z.literal(VERSION),
  services: z.record(z.string(), service).describe("By the service's folder, from this file."),
});

export type CallFigures = z.infer<typeof callFigures>;
export type RouteFigures = z.infer<typeof routeFigures>;
export type ServiceFigures = z.infer<typeof service>;
export type Measurements = z.infer<typeof measurementsSchema>;

/** With a problem, `measurements` is empty. */
export interface StoredMeasurements {
  file: string;
  measurements: Measurements;
  /** It completes a sentence that starts with the file's name. */
  problem?: string;
}

export const NO_MEASUREMENTS: Measurements = { version: VERSION, services: {} };

export function parseMeasurements(file: string, text: string): StoredMeasurements {
  const broken = (problem: string): StoredMeasurements => ({ file, measurements: NO_MEASUREMENTS, problem });
  const remedy = 'mend it, or delete it and import again';
  if (/^<{7} /m.test(text)) return broken(`has a merge conflict; ${remedy}`);
  let value: { version?: unknown } | null;
  try {
    value = JSON.parse(text) as typeof value;
  } catch {
    return broken(`is not valid JSON; ${remedy}`);
  }
  if (typeof value?.version === 'number' && value.version > VERSION)
    return broken(`is of version ${value.version}, and this Seawall reads up to ${VERSION}; upgrade Seawall`);
  const { data, error } = measurementsSchema.safeParse(value);
  if (data) return { file, measurements: data };
  const [issue] = error.issues;
  const field = issue?.path.length ? ` at ${JSON.stringify(issue.path.join(' > '))}` : '';
  return broken(`has a mistake${field}: ${issue?.message}; ${remedy}`);
}

/** Sorted, with each set of figures on a line, so that a diff shows what changed. */
export function formatMeasurements({ $schema, services }: Measurements): string {
  const block = <Value>(
    record: Record<string, Value>,
    indent: string,
    write: (value: Value, indent: string) => string = (value) => JSON.stringify(value),
  ): string => {
    const inner = `${indent}  `;
    const lines = Object.entries(record)
      .sort(([first], [second]) => (first < second ? -1 : 1))
      .map(([key, value]) => `\n${inner}${JSON.stringify(key)}: ${write(value, inner)}`);
    return lines.length > 0 ? `{${lines.join(',')}\n${indent}}` : '{}';
  };
  const body = block(services, '  ', (figures, indent) =>
    block(figures, indent, (part: Record<string, unknown>, inner) =>
      part === figures.endpoints ? block(figures.endpoints, inner, block) : block(part, inner),
    ),
  );
  const schemaLine = $schema === undefined ? '' : `\n  "$schema": ${JSON.stringify($schema)},`;
  return `{${schemaLine}\n  "version": ${VERSION},\n  "services": ${body}\n}\n`;
}

/** For editors; schemas/seawall-measurements.schema.json holds a copy. */
export function measurementsJsonSchema(): object {
  return {
    title: MEASUREMENTS_NAME,
    ...z.toJSONSchema(measurementsSchema, { io: 'input', target: 'draft-7' }),
  };
}

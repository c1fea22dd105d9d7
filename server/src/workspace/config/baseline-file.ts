import { parse, type ParseError } from 'jsonc-parser';
import { z } from 'zod';
import type { ConfigProblem } from './parse-config';

export const BASELINE_NAME = 'seawall-baseline.json';

const entrySchema = z.object({ rule: z.string(), key: z.string(), count: z.number().int().positive() });
const baselineSchema = z.object({ version: z.literal(1), files: z.record(z.string(), z.array(entrySchema)) });

export type BaselineEntry = z.infer<typeof entrySchema>;

export interface Baseline {
  file: string;
  /** By path from the baseline's folder. */
  files: ReadonlyMap<string, BaselineEntry[]>;
  problems: ConfigProblem[];
}

export function parseBaseline(file: string, text: string): Baseline {
  const errors: ParseError[] = [];
  const { data, error } = baselineSchema.safeParse(parse(text, errors, { allowTrailingComma: true }));
  if (data && errors.length === 0) return { file, files: new Map(Object.entries(data.files)), problems: [] };
  const [issue] = error?.issues ?? [];
  const start = errors[0]?.offset ?? 0;
  const cause = errors[0] ? 'not valid JSON' : `"${issue?.path.join('.')}": ${issue?.message}`;
  const message = `${cause}; mend it, or delete it and run "seawall baseline"`;
  return { file, files: new Map(), problems: [{ start, end: start, message }] };
}

/** Sorted, with an entry on each line, so that branches merge cleanly. */
export function formatBaseline(files: ReadonlyMap<string, BaselineEntry[]>): string {
  const blocks = [...files]
    .filter(([, entries]) => entries.length > 0)
    .sort(([first], [second]) => (first < second ? -1 : 1))
    .map(([path, entries]) => {
      const lines = entries.map((entry) => `      ${JSON.stringify(entry)}`).sort();
      return `\n    ${JSON.stringify(path)}: [\n${lines.join(',\n')}\n    ]`;
    });
  return `{\n  "version": 1,\n  "files": {${blocks.join(',')}\n  }\n}\n`;
}

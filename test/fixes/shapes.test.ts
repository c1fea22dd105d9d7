import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { RuleId } from '../../server/src/rules/all-rules';
import { fixable, TIMEOUTS } from './support/fixing';

const url = fc.constantFrom(
  "'https://pay.example.com/a'",
  '`https://pay.example.com/${id}`',
  'hook.url',
  'process.env.MAIL_URL + "/a"',
);
const layout = fc.constantFrom(
  (items: string[]) => `{ ${items.join(', ')} }`,
  (items: string[]) => `{\n${items.map((item) => `    ${item}, // kept\n`).join('')}  }`,
  (items: string[]) => `{\n${items.map((item) => `    ${item}`).join(',\n')}\n  }`,
);
const headers = fc.constantFrom(
  'headers: { id }',
  'headers: { id: await token() }',
  'headers: { id: hook.id }',
);
const options = fc.oneof(
  fc.constantFrom(undefined, 'base', '{}', 'undefined', 'id ? base : undefined'),
  fc
    .tuple(fc.subarray(['...base', "/* kept */ method: 'PUT'"]), headers, layout)
    .map(([some, last, lay]) => lay([...some, last])),
);
const call = fc
  .tuple(
    fc.constantFrom('fetch', 'axios.get', 'axios.delete<string>', 'globalThis.fetch'),
    url,
    options,
    fc.boolean(),
  )
  .map(([callee, ...rest]) => {
    const list = rest.filter((each) => typeof each === 'string');
    return rest[2] ? `${callee}(${list.join(', ')})` : `${callee}(\n    ${list.join(',\n    ')},\n  )`;
  });
const use = fc.constantFrom(
  (code: string) => `return ${code};`,
  (code: string) => `const { status } = await ${code};\n  return status;`,
  (code: string) => `return (await ${code}).status;`,
  (code: string) => `return ${code}.then((response) => response.status).catch(() => 0);`,
  (code: string) => `try {\n  void ${code}; // kept\n  } finally {\n  console.log(id);\n  }`,
);
const style = fc.constantFrom(
  (code: string) => code,
  (code: string) => code.replace(/;(?= *(\/\/.*)?$)/gm, '').replaceAll('  ', '\t'),
  (code: string) => code.replaceAll("'", '"').replaceAll('\n', '\r\n'),
);
const file = fc.tuple(call, use, style).map(([code, place, restyle]) =>
  restyle(`${code.includes('axios') ? "import axios from 'axios';\n" : ''}export const base = { withCredentials: false, keepalive: true };
export declare function token(): Promise<string>;
export async function run(id: string, hook: { url: string; id?: string }) {
  if (!hook.id) return;
  ${place(code)}
}
`),
);

// A call that nobody waits for is told only of its bulkhead.
const WRAP: RuleId[] = ['missing-breaker', 'missing-bulkhead'];

// All the shapes share one project, so that the compiler runs once for each step.
test.each([[[TIMEOUTS]], [[WRAP]], [[TIMEOUTS, WRAP]]])(
  'generated calls compile, are cleared and stay fixed: %#',
  (steps) => {
    const files = Object.fromEntries(
      fc.sample(file, { seed: 4, numRuns: 80 }).map((text, index) => [`f${index}.ts`, text]),
    );
    const made = fixable(files);
    for (const rules of steps) {
      expect(made.fix(rules).skipped).toEqual([]);
      expect(made.rules().filter((rule) => rules === WRAP || rules.includes(rule))).toEqual([]);
    }
    for (const [name, before] of Object.entries(files)) {
      const after = made.text(name);
      expect(after.match(/kept/g)).toEqual(before.match(/kept/g));
      expect(/[^\r]\n/.test(after)).toBe(/[^\r]\n/.test(before));
      expect(/;\r?$/m.test(after)).toBe(/;\r?$/m.test(before));
    }
  },
);

import { describe, expect, test } from 'vitest';
import { fixable, fixed, WRAP } from './support/fixing';

const URL = "'https://pay.example.com/a'";
const inFunction = (body: string, parameters = '') =>
  `${body.includes('axios') ? "import axios from 'axios';\n" : ''}export async function run(${parameters}) {\n  ${body}\n}\n`;

describe('a fallback', () => {
  const list = `import axios from 'axios';
export async function run(user: string): Promise<string[] | undefined> {
  const response = await axios.get<string[]>(${URL}, { headers: { user } });
  return response.data;
}
`;

  test.each([
    ['a default', 'fallback: () => ({ data: [] as string[] })'],
    ['the last good value', `lastGood: [${URL}, user]`],
    ['leave it out', 'if (response === undefined) return undefined;'],
  ])('gives %s, with or without an earlier wrap', (kind, code) => {
    for (const made of [fixable({ 'a.ts': list }), fixed(list, WRAP)]) {
      made.apply(`Add a fallback: ${kind}`);
      expect(made.text()).toContain(code);
      expect(made.rules()).toEqual([]);
      expect(made.withheld(`Add a fallback: ${kind}`)).toBe('it has a fallback already');
    }
  });

  test('is withheld for a write, with the reason', () => {
    const made = fixable({ 'a.ts': inFunction(`await axios.post(${URL});`) });
    expect(made.withheld('Add a fallback')).toBe('a write must not report a success that did not happen');
  });

  test('keeps no last good value under a key that could mix users up', () => {
    const made = fixable({ 'a.ts': inFunction(`await fetch(${URL}, { headers });`, 'headers: Headers') });
    expect(made.withheld('Add a fallback: the last good value')).toMatch(/cannot be listed/);
  });
});

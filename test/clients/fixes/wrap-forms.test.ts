import { expect, test } from 'vitest';
import { fixAll } from '../../../server/src/fixes/fix-all';
import { fixable, WRAP } from '../../fixes/support/fixing';
import { MODULES } from './running';

const URL = "'https://pay.example.com/'";
const filesOf = (bodies: string[]) => Object.fromEntries(bodies.map((body, index) => [`f${index}.ts`, body]));
const loop = (start: string, round: string) =>
  `import axios from 'axios';\nexport type Next = string | string[];\nexport async function run(parts: string[]) {\n${start}\nfor (const part of parts) {\nvoid part;\n${round}\n}\n}\n`;

function wrapAll(bodies: string[]) {
  const made = fixable(filesOf(bodies), MODULES);
  expect(made.errors()).toEqual([]);
  const { skipped } = made.fix(WRAP);
  return {
    isWrapped: bodies.map((_, index) => made.text(`f${index}.ts`).includes('Policy.')),
    reasons: skipped.map(({ reason }) => reason),
  };
}

test('a variable that a loop moves on keeps its narrowed type', () => {
  // prettier-ignore
  const bodies = [
    loop("let body: string | Buffer = 'a';", `await axios.post(${URL}, body.trim());\nbody = part;`),
    loop("let body: Next | null = 'a';", `await axios.post(${URL}, body.trim());\nbody = part;`),
    loop('let body: unknown = parts;', `if (typeof body !== 'string') break;\nawait axios.post(${URL}, body.trim());\nbody = part;`),
    loop("let body;\nbody = 'a';", `await axios.post(${URL}, body.trim());\nbody = part;`),
    loop("let next: Next = 'a';", `const reply: { data: string } = await axios.get(${URL} + next.trim());\nnext = reply.data;`),
    loop("let next: Next = 'a';", `const reply = await axios.get(${URL} + next.trim());\nconst page = reply.data as { next: string };\nnext = page.next;`),
    loop("let next: string | null = 'a';", `if (!next) break;\nconst reply: { data: string | null } = await axios.get(${URL} + next.trim());\nnext = reply.data;`),
  ];
  expect(wrapAll(bodies)).toEqual({ isWrapped: bodies.map(() => true), reasons: [] });
});

test("a cursor whose narrowed type comes from the call's own result is left alone", () => {
  const round = `const reply = await fetch(${URL} + next.trim());\nnext = await reply.text();`;
  const body = loop("let next: Next = 'a';", round).replace("import axios from 'axios';\n", '');
  expect(wrapAll([body])).toEqual({
    isWrapped: [false],
    reasons: [expect.stringMatching(/narrowed type of next/)],
  });
});

const LOAD = `import got from 'got';\nconst load = () => got(${URL}).json();\n`;

test('a body shortcut that is used as a plain promise is wrapped', () => {
  const bodies = [
    `import got from 'got';\nexport const load = () => got(${URL}).json();\n`,
    `import got from 'got';\nexport function load(on: boolean) {\nconst text = got(${URL}).text();\nreturn on ? text : undefined;\n}\n`,
    `${LOAD}const again = () => load();\nexport const run = async () => [await load(), again().then(String)];\n`,
    `import ky from 'ky';\nexport const load = () => ({ page: ky.get(${URL}).json() });\n`,
  ];
  expect(wrapAll(bodies)).toEqual({ isWrapped: bodies.map(() => true), reasons: [] });
});

test.each([
  ['a caller cancels it', `${LOAD}export function run() {\nconst request = load();\nrequest.cancel();\n}\n`],
  [
    'a caller listens to it',
    `${LOAD}const again = () => load();\nexport const run = () => again().on('downloadProgress', String);\n`,
  ],
  ['a caller keeps it', `${LOAD}export const run = (all: unknown[]) => all.push(load());\n`],
  [
    'its type promises more',
    `import got, { type CancelableRequest } from 'got';\nexport const load = (): CancelableRequest<string> => got(${URL}).text();\n`,
  ],
  ['it is no shortcut', `import got from 'got';\nexport const load = () => got(${URL});\n`],
])('a returned request is not wrapped where %s', (_name, code) => {
  const { reviewer, root } = fixable({ 'a.ts': code }, MODULES);
  const { skipped } = fixAll(reviewer, { files: [`${root}/a.ts`], rules: WRAP });
  expect(skipped.map(({ reason }) => reason)).toEqual([expect.stringMatching(/more than a promise/)]);
});

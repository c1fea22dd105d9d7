import { expect, test } from 'vitest';
import { fixable } from './support/fixing';

const SEND = "fetch('https://pay.example.com/' + id, { signal: AbortSignal.timeout(900) })";
const ALL = `Promise.all(ids.map((id) => ${SEND}))`;
const LATE = 'const late = new Promise((_, reject) => setTimeout(reject, 1000));';
const LOAD = `async function load(ids) {\nconst all = await ${ALL};\nreturn all.length;\n}`;
const reasonFor = (body: string, head = '', file = 'a.js') =>
  fixable({ [file]: `${head}\nexport async function GET(ids, stop) {\n${body}\n}\n` }).withheld(
    'Run at most',
    file,
  );

// prettier-ignore
test.each([
  ['a race', `${LATE}\nreturn Promise.race([${ALL}, late]);`],
  ['a race through a variable', `const work = ${ALL};\n${LATE}\nreturn Promise.race([work, late]);`],
  ['a race with a rival that cannot be read', `let work;\nwork = ${ALL}.then(String);\nreturn Promise.race([work, stop]);`],
  ['a race of a list in a variable', `const rivals = [Promise.all([${ALL}, 1]), stop];\nreturn Promise.race(rivals);`],
  ['a race in a helper', `return within(${ALL}, stop);`, 'const within = (work, stop) => Promise.race([work, stop]);'],
  ['a race in a caller', 'const work = load(ids);\nreturn Promise.race([work, stop]);', LOAD],
  ['a library that times a promise', `const work = ${ALL};\nreturn pTimeout(work, { milliseconds: 1000 });`, "import pTimeout from 'p-timeout';"],
  ['a timeout policy in a caller', "return timeout(1000, 'aggressive').execute(() => load(ids));", `import { timeout } from 'cockatiel';\n${LOAD}`],
  ['a timer beside it', `return new Promise((resolve, reject) => {\nsetTimeout(reject, 1000);\n${ALL}.then(resolve);\n});`],
  ['one rival for every item', `${LATE}\nreturn Promise.all(ids.map((id) => Promise.race([${SEND}, late])));`],
  ['one time for every item', "const end = Date.now() + 1000;\nreturn Promise.all(ids.map((id) => fetch('https://pay.example.com/' + id, { signal: AbortSignal.timeout(end - Date.now()) })));"],
  ["a platform's limit", 'return load(ids);', `export const maxDuration = 1;\n${LOAD}`, 'app/items/route.js'],
])('a cap is withheld under %s', (_name, body, head?: string, file?: string) => {
  expect(reasonFor(body, head, file) ?? 'offered').toMatch(/share a deadline/);
});

// prettier-ignore
test.each([
  ['its promise is awaited later', `const work = ${ALL};\nawait new Promise((resolve) => setTimeout(resolve, 5));\nreturn work;`],
  ['each item has a race of its own', `return Promise.all(ids.map((id) => {\n${LATE}\nreturn Promise.race([${SEND}, late]);\n}));`],
  ['something else is raced', 'await Promise.race([stop, 1]);\nreturn load(ids);', LOAD],
  ['a timer starts it', 'setTimeout(() => load(ids), 1000);', LOAD],
])('a cap is offered where %s', (_name, body, head?: string) => {
  expect(reasonFor(body, head)).toBeUndefined();
});

import { expect } from 'vitest';
import { fixable } from './fixing';

export const URL = "'https://shop.example.com/items'";
export const DEFAULT = 'Add a fallback: a default';
export const LAST_GOOD = 'Add a fallback: the last good value';
export const LEAVE_OUT = 'Add a fallback: leave it out';

export const withAxios = (code: string) =>
  `${/\baxios\b/.test(code) ? "import axios from 'axios';\n" : ''}${code}\n`;
export const fn = (body: string, parameters = '', type = '') =>
  `export async function run(${parameters})${type && `: Promise<${type}>`} {\n  ${body}\n}`;
export const route = (body: string, framework = 'express') =>
  `// @ts-nocheck\nimport make from '${framework}';\nconst app = make();\napp.get('/page', async (req, res, next) => {\n  ${body}\n});`;
export const GET = `const response = await fetch(${URL});`;
export const ITEMS = `const items = (await (await fetch(${URL})).json()) as string[];`;
export const DB = 'declare const db: { save(value: unknown): Promise<void>; clear(): Promise<void> };\n';

export type Code = string | Record<string, string>;
export const projectOf = (code: Code) =>
  fixable(
    Object.fromEntries(
      Object.entries(typeof code === 'string' ? { 'a.ts': code } : code).map(([name, text]) => [
        name,
        text.startsWith('//') ? text : withAxios(text),
      ]),
    ),
  );
export const offered = (title: string) => (_name: string, code: Code, written: string) => {
  const made = projectOf(code);
  made.apply(title);
  expect(made.text().replace(/\s+/g, ' ')).toContain(written);
};
export const withheld = (title: string) => (_name: string, code: Code, reason: RegExp) =>
  expect(projectOf(code).withheld(title) ?? 'offered').toMatch(reason);

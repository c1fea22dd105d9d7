// Lints each file of a list with two rules that look at syntax only.
import { readFileSync } from 'node:fs';
import { argv } from 'node:process';
import { ESLint } from 'eslint';
import tseslint from 'typescript-eslint';

const eslint = new ESLint({
  overrideConfigFile: true,
  allowInlineConfig: false,
  overrideConfig: {
    files: ['**/*.{ts,tsx}'],
    languageOptions: { parser: tseslint.parser },
    rules: { 'no-debugger': 'error', eqeqeq: 'error' },
  },
});
await eslint.lintFiles(JSON.parse(readFileSync(argv[2], 'utf8')));

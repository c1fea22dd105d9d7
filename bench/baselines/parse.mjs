// Parses each file of a list once, and does nothing else.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { argv } from 'node:process';

// `import` would scan all of the compiler for its exports, which would flatter the ratio.
const ts = createRequire(import.meta.url)('typescript');

for (const file of JSON.parse(readFileSync(argv[2], 'utf8'))) {
  ts.createSourceFile(file, readFileSync(file, 'utf8'), ts.ScriptTarget.Latest);
}

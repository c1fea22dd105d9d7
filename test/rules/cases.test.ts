import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { it } from 'vitest';
import { checkMarkers } from '../support/markers';

const CASES = path.join(__dirname, 'fixtures/cases');

it.each(readdirSync(CASES))('%s', (name) => {
  const folder = path.join(CASES, name);
  checkMarkers(
    Object.fromEntries(
      readdirSync(folder).map((file) => [file, readFileSync(path.join(folder, file), 'utf8')]),
    ),
  );
});

import { writeFileSync } from 'node:fs';
import { TABLED } from './sdks';
import { tableFileOf, tableSourceOf } from './table';

for (const sdk of TABLED) writeFileSync(tableFileOf(sdk), tableSourceOf(sdk));

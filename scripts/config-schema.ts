import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { format, resolveConfig } from 'prettier';
import { RULE_IDS } from '../server/src/rules/all-rules';
import { measurementsJsonSchema } from '../server/src/workspace/config/measurements-file';
import { configJsonSchema } from '../server/src/workspace/config/schema';

export const SCHEMA_FILE = fileURLToPath(new URL('../schemas/seawall.schema.json', import.meta.url));

export const MEASUREMENTS_SCHEMA_FILE = SCHEMA_FILE.replace(
  /seawall(?=\.schema\.json$)/,
  'seawall-measurements',
);

async function writeSchema(file: string, schema: object): Promise<void> {
  const options = { ...(await resolveConfig(file)), filepath: file };
  writeFileSync(file, await format(JSON.stringify(schema), options));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  void writeSchema(SCHEMA_FILE, configJsonSchema(RULE_IDS));
  void writeSchema(MEASUREMENTS_SCHEMA_FILE, measurementsJsonSchema());
}

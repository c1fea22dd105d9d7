import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { format, resolveConfig } from 'prettier';
import { RULE_IDS } from '../server/src/rules/all-rules';
import { configJsonSchema } from '../server/src/workspace/config/schema';

export const SCHEMA_FILE = fileURLToPath(new URL('../schemas/seawall.schema.json', import.meta.url));

async function writeSchema(): Promise<void> {
  const options = { ...(await resolveConfig(SCHEMA_FILE)), filepath: SCHEMA_FILE };
  writeFileSync(SCHEMA_FILE, await format(JSON.stringify(configJsonSchema(RULE_IDS)), options));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) void writeSchema();

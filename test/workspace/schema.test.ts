import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { SCHEMA_FILE } from '../../scripts/config-schema';
import { RULE_IDS } from '../../server/src/rules/all-rules';
import { parseConfig } from '../../server/src/workspace/config/parse-config';
import { configJsonSchema } from '../../server/src/workspace/config/schema';

const schema = JSON.parse(readFileSync(SCHEMA_FILE, 'utf8'));

test('the schema is current: run "npx tsx scripts/config-schema.ts" if not', () => {
  expect(schema).toEqual(configJsonSchema(RULE_IDS));
});

test.each([
  ['{}', true],
  [readFileSync('examples/gatepass/seawall.json', 'utf8'), true],
  ['{ "rules": { "missing-breaker": "off" } }', true],
  ['{ "rules": { "missing-braker": "off" } }', false],
  ['{ "rules": { "missing-breaker": "warn" } }', false],
  ['{ "exclud": [] }', false],
  ['{ "clients": [{ "module": "x" }] }', false],
])('the schema and the parser agree on case %#', (text, isValid) => {
  expect(new Ajv({ strict: false }).validate(schema, JSON.parse(text))).toBe(isValid);
  expect(parseConfig(text, RULE_IDS).problems.length === 0).toBe(isValid);
});

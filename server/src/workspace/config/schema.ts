import { z } from 'zod';
import { SEVERITIES } from '../../severity';
import { servicesSchema } from './services-schema';

const milliseconds = z.number().positive();
const argumentIndex = z.number().int().min(0);
const globs = z.array(z.string().min(1));

const dependency = z.strictObject({
  hosts: z.array(z.string().min(1)).optional().describe('Hosts, with or without a port. "*" is a wildcard.'),
  env: z.array(z.string().min(1)).optional().describe('Environment variables that hold its address.'),
  sdks: z.array(z.string().min(1)).optional().describe('SDK services, as "seawall calls" names them.'),
  p50Ms: milliseconds.optional().describe('Its median latency when healthy.'),
  p99Ms: milliseconds
    .optional()
    .describe('Its p99 latency when healthy. Fixes use twice this as the timeout.'),
  service: z.string().min(1).optional().describe('The entry of "services" that answers these calls.'),
});

const declaredFunction = {
  module: z.string().min(1).describe('A package name, or a path from this file that starts with "./".'),
  calls: z
    .array(z.string().min(1))
    .min(1)
    .describe('Exports or their members, such as "request" or "Client.get". "*" stands for any one name.'),
};

const client = z.strictObject({
  ...declaredFunction,
  dependency: z.string().min(1).optional().describe('The dependency it calls, where no argument says so.'),
  urlArgument: argumentIndex.optional().describe('Which argument is the URL, from 0.'),
  optionsArgument: argumentIndex.optional().describe('Which argument holds the options, from 0.'),
  timeoutOption: z.string().min(1).optional().describe('The option that sets a timeout in milliseconds.'),
  signalOption: z.string().min(1).optional().describe('The option that takes an AbortSignal.'),
  defaultTimeoutMs: milliseconds.optional().describe('The timeout it applies when given none.'),
});

const protection = z.strictObject({
  ...declaredFunction,
  provides: z
    .array(z.enum(['timeout', 'breaker', 'bulkhead']))
    .min(1)
    .describe('What it does for the function that it is given.'),
});

// Its type is the source of `Config`.
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type
export function configSchemaFor(ruleIds: readonly string[]) {
  const rules = z
    .partialRecord(z.enum(ruleIds), z.enum([...SEVERITIES, 'off']))
    .describe('The severity of each rule, or "off".');
  return z.strictObject({
    $schema: z.string().optional(),
    version: z.literal(1).optional(),
    rules: rules.default({}),
    include: globs.optional().describe('Review only these files.'),
    exclude: globs.optional().describe('Files that get no findings.'),
    alsoReview: z
      .array(z.enum(['test', 'example', 'generated', 'browser', 'extension']))
      .default([])
      .describe('Kinds of file that are skipped by default.'),
    overrides: z
      .array(z.strictObject({ files: globs, rules }))
      .default([])
      .describe('Severities for some paths. Later entries win.'),
    dependencies: z.record(z.string(), dependency).default({}).describe('Names for what the code calls.'),
    clients: z
      .array(client)
      .default([])
      .describe('Clients and wrappers that Seawall cannot work out itself.'),
    localModules: globs
      .default([])
      .describe('Packages that never call out, and so are no blind spots. "*" is a wildcard.'),
    protections: z.array(protection).default([]).describe("The team's own breakers, bulkheads and timeouts."),
    services: servicesSchema.default({}),
  });
}

export type Config = z.infer<ReturnType<typeof configSchemaFor>>;
export type DeclaredClient = z.infer<typeof client>;
export type DeclaredProtection = z.infer<typeof protection>;

/** For editors' completion; schemas/seawall.schema.json holds a copy. */
export function configJsonSchema(ruleIds: readonly string[]): object {
  const schema = z.toJSONSchema(configSchemaFor(ruleIds), { io: 'input', target: 'draft-7' });
  return { title: 'seawall.json', ...schema, allowComments: true, allowTrailingCommas: true };
}

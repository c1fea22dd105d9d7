import { closest } from 'fastest-levenshtein';
import {
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import type { z } from 'zod';
import { configJsonSchema, configSchemaFor, type Config } from './schema';

export interface ConfigProblem {
  /** Offsets into the file's text. */
  start: number;
  end: number;
  message: string;
  /** Any checker of JSON reports it too. */
  isInSyntax?: true;
}

export const DEFAULT_CONFIG: Config = configSchemaFor([]).parse({});

/** With any problem the defaults apply, so that half a configuration never passes for the whole. */
export function parseConfig(
  text: string,
  ruleIds: readonly string[],
): { config: Config; problems: ConfigProblem[] } {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const cause = printParseErrorCode(error.error)
      .replaceAll(/(?<=[a-z])(?=[A-Z])/g, ' ')
      .toLowerCase();
    const problem = {
      start: error.offset,
      end: error.offset + error.length,
      message: `not valid JSON: ${cause}`,
      isInSyntax: true as const,
    };
    return { config: DEFAULT_CONFIG, problems: [problem] };
  }
  if (!tree) return { config: DEFAULT_CONFIG, problems: [] };
  const result = configSchemaFor(ruleIds).safeParse(getNodeValue(tree));
  const problems = [
    ...repeatedKeysIn(tree),
    ...(result.error?.issues ?? []).flatMap((issue) => describe(issue, tree, ruleIds)),
    ...(result.data ? unknownServicesIn(result.data, tree) : []),
  ];
  return { config: result.data && problems.length === 0 ? result.data : DEFAULT_CONFIG, problems };
}

function problemAt({ offset, length }: Node, message: string): ConfigProblem {
  return { start: offset, end: offset + length, message };
}

function repeatedKeysIn(node: Node): ConfigProblem[] {
  const children = node.children ?? [];
  const keys = node.type === 'object' ? children.flatMap((property) => property.children?.[0] ?? []) : [];
  return [
    ...keys
      .filter((key, index) => keys.findIndex(({ value }) => value === key.value) < index)
      .map((key) => ({
        ...problemAt(key, `${JSON.stringify(key.value)} is set twice; keep one`),
        isInSyntax: true as const,
      })),
    ...children.flatMap(repeatedKeysIn),
  ];
}

/** A misspelt one would silently cut a simulation short. */
function unknownServicesIn({ dependencies, services }: Config, tree: Node): ConfigProblem[] {
  const names = Object.keys(services);
  return Object.entries(dependencies).flatMap(([name, { service }]) => {
    if (service === undefined || names.includes(service)) return [];
    const advice = names.length > 0 ? `did you mean "${closest(service, names)}"?` : 'add it to "services"';
    const node = findNodeAtLocation(tree, ['dependencies', name, 'service']) ?? tree;
    return problemAt(node, `unknown service ${JSON.stringify(service)}; ${advice}`);
  });
}

function describe(issue: z.core.$ZodIssue, tree: Node, ruleIds: readonly string[]): ConfigProblem[] {
  const path = issue.path.filter((step) => typeof step !== 'symbol');
  const unknownKey = (parent: (string | number)[], key: string): ConfigProblem => {
    const node = findNodeAtLocation(tree, [...parent, key])?.parent?.children?.[0] ?? tree;
    const noun = parent.at(-1) === 'rules' ? 'rule' : 'key';
    return problemAt(
      node,
      `unknown ${noun} ${JSON.stringify(key)}; did you mean "${closest(key, keysAt(parent, ruleIds))}"?`,
    );
  };
  if (issue.code === 'unrecognized_keys') return issue.keys.map((key) => unknownKey(path, key));
  if (issue.code === 'invalid_key') return [unknownKey(path.slice(0, -1), String(path.at(-1)))];

  const name = path.length > 0 ? JSON.stringify(path.join('.')) : 'the file';
  const node = findNodeAtLocation(tree, path);
  if (!node) return [problemAt(findNodeAtLocation(tree, path.slice(0, -1)) ?? tree, `${name} is missing`)];
  if (name === '"version"') return [problemAt(node, 'this release of Seawall reads only "version": 1')];
  if (issue.code !== 'invalid_value' || node.type !== 'string')
    return [problemAt(node, `${name}: ${issue.message}`)];
  const nearest = closest(node.value, issue.values.map(String));
  return [problemAt(node, `${name} cannot be ${JSON.stringify(node.value)}; did you mean "${nearest}"?`)];
}

interface JsonSchema {
  properties?: Record<string, JsonSchema>;
  propertyNames?: { enum?: string[] };
  additionalProperties?: JsonSchema;
  items?: JsonSchema;
}

function keysAt(path: (string | number)[], ruleIds: readonly string[]): string[] {
  const schema = path.reduce<JsonSchema | undefined>(
    (outer, step) => outer?.properties?.[step] ?? outer?.items ?? outer?.additionalProperties,
    configJsonSchema(ruleIds) as JsonSchema,
  );
  return schema?.propertyNames?.enum ?? Object.keys(schema?.properties ?? {});
}

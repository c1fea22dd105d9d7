import { FAILSAFE_SCHEMA, loadAll, YAMLException } from 'js-yaml';
import { parse, type ParseError } from 'jsonc-parser';
import { Unusable } from './digest';

/** Comments and trailing commas are allowed, but the built-in parser is tried first, as it is far quicker. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    const errors: ParseError[] = [];
    const value: unknown = parse(text, errors, { allowTrailingComma: true });
    if (errors[0]) throw new Unusable(`is not valid JSON on line ${lineAt(text, errors[0].offset)}`);
    return value;
  }
}

/** Each document, with every scalar as text, so that version 1.10 is not read as 1.1. */
export function parseYaml(text: string): unknown[] {
  try {
    return loadAll(text, null, { schema: FAILSAFE_SCHEMA, json: true });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    throw new Unusable(`cannot be parsed on line ${error.mark.line + 1} (${error.reason})`);
  }
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

// This file is a bundle of its own, which is loaded by the first fix in a project that uses Prettier.
import type { Options } from 'prettier';
import * as estree from 'prettier/plugins/estree';
import * as typescript from 'prettier/plugins/typescript';
import { format } from 'prettier/standalone';
import { parseDocument } from 'yaml';

/** Absent where Prettier cannot parse the text. Line endings stay as they are. */
export async function prettify(text: string, file: string, options: Options): Promise<string | undefined> {
  const plugins = [typescript, estree];
  try {
    return await format(text, {
      ...options,
      filepath: file,
      parser: 'typescript',
      endOfLine: 'auto',
      plugins,
    });
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** Absent where the text is not valid YAML. */
export function parseYaml(text: string): unknown {
  const document = parseDocument(text);
  try {
    return document.errors.length > 0 ? undefined : document.toJS();
  } catch {
    // An alias that leads nowhere, or that expands without end.
    return undefined;
  }
}

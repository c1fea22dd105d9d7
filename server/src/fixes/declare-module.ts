import type { Config } from '../workspace/config/schema';
import { withItem } from './edits/json-lists';

/** The text of a seawall.json that declares these members of a module as calls of a client. */
export function withClient(text: string, { clients }: Config, module: string, calls: string[]): string {
  // What an entry says of its calls' arguments need not hold for other calls.
  const index = clients.findIndex(
    (each) => each.module === module && (each.urlArgument ?? each.optionsArgument) === undefined,
  );
  const quoted = calls.map((call) => JSON.stringify(call));
  if (index >= 0) return quoted.reduce((all, call) => withItem(all, ['clients', index, 'calls'], call), text);
  return withItem(
    text,
    ['clients'],
    `{ "module": ${JSON.stringify(module)}, "calls": [${quoted.join(', ')}] }`,
  );
}

export function withLocalModule(text: string, module: string): string {
  return withItem(text, ['localModules'], JSON.stringify(module));
}

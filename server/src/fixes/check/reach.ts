import type { OutboundCall } from '../../analysis/inventory';
import type { Reviewer } from '../../reviewer';

/**
 * The files whose calls or findings an edit of these files can change. `everyCall` is all the calls of the
 * workspace, where they are to be had; without them, only what the edited files themselves name is found.
 */
export function filesReached(reviewer: Reviewer, edited: string[], everyCall: OutboundCall[]): string[] {
  const isEdited = new Set(edited);
  const inventories = edited.flatMap((file) => reviewer.review(file).inventory ?? []);
  const own = inventories.flatMap(({ calls }) => calls);
  // A setter on a package's one client has no creation that its calls could name.
  const globalClients = new Set(own.flatMap(({ client, clientCreation }) => (clientCreation ? [] : client)));
  const setsUpClients = isSetUpIn(reviewer, edited);
  const others = everyCall.filter(
    (call) =>
      placesOf(call).some((file) => isEdited.has(file)) ||
      (!call.clientCreation && globalClients.has(call.client) && setsUpClients),
  );
  const guarded = inventories
    .flatMap(({ breakers, bulkheads, fanOuts, retries }) => [
      ...breakers,
      ...bulkheads,
      ...fanOuts,
      ...retries,
    ])
    .flatMap(({ dependencies }) => dependencies.map(({ at }) => at.file));
  const calls = [...own, ...others];
  const callers = calls.flatMap((call) => (call.wrapper ? [] : reviewer.callersOf(call)));
  const named = [...calls, ...callers].flatMap((call) => [call.at.file, ...placesOf(call)]);
  return [...new Set([...edited, ...guarded, ...named])];
}

function isSetUpIn({ workspace }: Reviewer, files: string[]): boolean {
  return files.some((file) => /\.(set[A-Z]\w*|defaults|config)\b/.test(workspace.text(file) ?? ''));
}

/** The files in which something decides how a call behaves. */
function placesOf({ clientCreation, wrapper, timeout, paths }: OutboundCall): string[] {
  const spans = [
    clientCreation,
    wrapper?.libraryCall,
    ...(wrapper?.otherLibraryCalls ?? []),
    'setAt' in timeout ? timeout.setAt : 'at' in timeout ? timeout.at : undefined,
    ...paths.flatMap(({ guards }) => guards.map(({ at }) => at)),
  ];
  return spans.flatMap((span) => span?.file ?? []);
}

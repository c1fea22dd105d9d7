import { isOneOff } from '../analysis/entry-points/traffic';
import type { OutboundCall } from '../analysis/inventory';
import { clientById } from '../catalog/lookup';
import { canHold } from './hold-wording';
import { defineRule } from './rule';
import { reportOn, timedHere } from './unprotected-calls';
import { subject } from './wording';

export const missingTimeout = defineRule({
  id: 'missing-timeout',
  severity: 'warning',
  summary: 'A call with no bound, or only a library default above 30 s',
  check: (inventory) =>
    timedHere(inventory)
      .filter(({ timeout }) => timeout.state === 'absent')
      .map((call) =>
        reportOn(
          call,
          `No timeout: ${subject(call.dependency)} ${canHold('this request', call)}${remedyFor(call)}`,
          [
            { at: call.clientCreation, message: 'The client is made here, without a timeout' },
            { at: call.wrapper?.libraryCall, message: `${call.wrapper?.name} sends the request here` },
            ...call.paths.slice(0, 3).map(({ entry }) => ({
              at: isOneOff(entry) ? undefined : entry?.at,
              message: `${entry?.name} waits for it`,
            })),
          ],
        ),
      ),
});

/** Where no fix will be on offer, the message has to say what can be done. */
function remedyFor({ client, form }: OutboundCall): string {
  const entry = clientById(client);
  return entry?.remedy && !entry.calls[form]?.bounds ? `. To bound it, ${entry.remedy}` : '';
}

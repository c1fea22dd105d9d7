import type { Effect } from '../../catalog/client-entry';
import { numberFrom, Reader } from '../graph/reader';
import { calleesOf, resolve } from '../graph/resolve';
import { optionOf } from '../guards/settings';
import type { OutboundCall } from '../inventory';
import { callsWithin } from '../syntax/file-index';
import { spanOf } from '../syntax/nodes';
import { argumentOf } from '../values/evaluate';
import { invocationOf, openPlace } from '../values/frames';
import { madeBy, ofKind } from '../values/value';
import type { LibraryCall } from './library-call';
import { optionAt } from './options';

export function attemptsOf(found: LibraryCall, effect: Effect): OutboundCall['attempts'] {
  const retries = found.form.retries ?? found.entry.retries;
  if (!retries) return pluginAttempts(found, effect) ?? { count: 1, afterTimeout: false };
  const { afterTimeout } = retries;
  if (retries.readsOnly && effect !== 'read') return { count: 1, afterTimeout };
  const byPlace = retries.options.toSorted(
    (first, second) => Number(second.on === 'call') - Number(first.on === 'call'),
  );
  for (const { on, option, counts } of byPlace) {
    const slot = optionAt(found, on, option, new Reader('joined')).find(({ node }) => node);
    const isOff = slot?.values.every((value) => value.kind === 'constant' && value.value === false);
    const number = isOff ? 0 : slot && numberFrom(slot.values);
    if (!slot?.node || number === undefined) continue;
    return {
      count: Math.max(1, counts === 'retries' ? number + 1 : number),
      afterTimeout,
      setAt: spanOf(slot.node),
    };
  }
  return { count: retries.attempts, afterTimeout };
}

const AXIOS_RETRY_DEFAULT = 3;

/** `axiosRetry(client, { retries })` makes a client retry its idempotent requests. */
function pluginAttempts({ call, client }: LibraryCall, effect: Effect): OutboundCall['attempts'] | undefined {
  const { project } = call.frame;
  const installs = project.remember(pluginAttempts, undefined, () =>
    project
      .sourcesMentioning('retry', /['"]axios-retry['"]/)
      .flatMap((source) => callsWithin(source).map((node) => invocationOf(openPlace(project, node))))
      .filter((each) =>
        ofKind(calleesOf(each), 'external').some(
          ({ module, path }) => module === 'axios-retry' && path === '',
        ),
      ),
  );
  const install = installs.find((each) =>
    ofKind(resolve(argumentOf(each, 0)), 'external').some(
      (target) =>
        target.module === client.value.module && madeBy(target)?.node === madeBy(client.value)?.node,
    ),
  );
  const retriesWrites =
    install && optionOf(install, 1, 'retryCondition').some(({ kind }) => kind !== 'nothing');
  if (!install || (effect !== 'read' && !retriesWrites)) return undefined;
  const retries = numberFrom(optionOf(install, 1, 'retries')) ?? AXIOS_RETRY_DEFAULT;
  return { count: retries + 1, afterTimeout: false, setAt: spanOf(install.node) };
}

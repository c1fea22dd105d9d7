import type { Effect, OperationKind } from '../../catalog/client-entry';
import { httpMethodOf } from '../entry-points/entry-point';
import { numberFrom, Reader } from '../graph/reader';
import { calleesOf, resolve } from '../graph/resolve';
import { optionOf } from '../guards/settings';
import type { OutboundCall } from '../inventory';
import { callsWithin } from '../syntax/file-index';
import { spanOf } from '../syntax/nodes';
import { argumentOf } from '../values/evaluate';
import { invocationOf, openPlace } from '../values/frames';
import { madeBy, ofKind, stringsIn } from '../values/value';
import type { LibraryCall } from './library-call';
import { optionAt } from './options';

const READS = /^(GET|HEAD|OPTIONS)$/;

/** Absent where it is not HTTP or cannot be read. */
export function methodOf(found: LibraryCall): string | undefined {
  if (found.form.effect !== 'by-method') return undefined;
  const named = httpMethodOf(found.member.replace(/Form$/, ''));
  const route = httpMethodOf(stringsIn(argumentOf(found.call, 0))[0]?.split(' ')[0]);
  if (named ?? route) return named ?? route;
  const slots = optionAt(found, 'call', 'method', new Reader('joined'));
  const methods = slots.flatMap(({ values }) =>
    values.map((value) => (value.kind === 'nothing' ? 'GET' : httpMethodOf(stringsIn([value])[0]))),
  );
  if (found.member === '*' || methods.includes(undefined))
    return methods.find((method) => method && !READS.test(method));
  return methods.find((method) => method && !READS.test(method)) ?? methods[0];
}

export function effectOf({ form }: LibraryCall, method: string | undefined): Effect {
  if (form.effect !== 'by-method') return form.effect;
  if (method === undefined) return 'unknown';
  return READS.test(method) ? 'read' : 'write';
}

export function operationOf(found: LibraryCall): OperationKind {
  const reader = new Reader('joined');
  const has = (on: 'call' | number, option: string, wanted: string | boolean): boolean =>
    optionAt(found, on, option, reader).some(({ values }) =>
      ofKind(values, 'constant').some(({ value }) => value === wanted),
    );
  const streams =
    has(0, 'stream', true) || has('call', 'stream', true) || has('call', 'responseType', 'stream');
  return streams ? 'stream' : (found.form.operation ?? 'request');
}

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

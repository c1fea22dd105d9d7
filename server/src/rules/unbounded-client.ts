import type { StoreClient } from '../analysis/store-client';
import type { PileUp } from '../catalog/store-entry';
import { storeById } from '../catalog/stores';
import { defineRule, type Report } from './rule';
import { duration } from './wording';

export const unboundedClient = defineRule({
  id: 'unbounded-client',
  severity: 'warning',
  summary: 'A store, queue or socket client on which callers can pile up without limit',
  check: ({ stores }) =>
    stores.flatMap((client) => {
      const pileUp = storeById(client.library)?.pileUp;
      return pileUp && client.pileUp.state === 'unbounded' ? report(client, pileUp) : [];
    }),
});

function report(client: StoreClient, { wait: name, because, caveat, fix }: PileUp): Report {
  const wait = client.waits[name];
  const ms = wait && 'ms' in wait ? wait.ms : undefined;
  const each = ms === undefined ? '' : `, and each waits ${duration(ms)}`;
  const remedy = fix.advice ?? `Set ${fix.set.map(({ option }) => option).join(' and ')}`;
  const mayBeInUrl = client.pileUp.state === 'unbounded' && client.pileUp.mayBeInUrl && !fix.advice;
  const [seeming] = client.falseBounds;
  const sentences = [
    `Callers can pile up on ${client.dependency.name} without limit: ${because}${each}`,
    seeming && `${seeming.name} ${seeming.because}`,
    mayBeInUrl ? `${remedy}, unless the URL already does` : remedy,
    caveat,
  ];
  return {
    at: client.at,
    message: sentences.filter(Boolean).join('. '),
    related: client.falseBounds.map(({ name, because, at }) => ({ at, message: `${name} ${because}` })),
  };
}

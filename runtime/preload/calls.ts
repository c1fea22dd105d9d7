import { type Address, formatAddress } from '../addresses';
import { type CallSite, now, type Outcome } from '../events';
import { withoutIds, withoutQuery } from '../paths';
import { siteOfCall } from './call-sites';
import { currentRequest } from './requests';
import { report } from './run-folder';
import { isAimedAt } from './target';

export type EndCall = (outcome: Outcome, at?: number) => void;

let lastId = 0;

export function startHttpCall(to: Address, method: string, target: string): EndCall {
  const path = withoutQuery(target);
  const site = siteOfCall(`${currentRequest()?.kind} ${method} ${to.host} ${to.port} ${withoutIds(path)}`);
  return startCall(to, { method, path, site });
}

/** Only the first end counts. */
export function startCall(
  to: Address,
  details: { method?: string; path?: string; site?: CallSite },
): EndCall {
  const id = ++lastId;
  report({
    type: 'call',
    id,
    at: now(),
    request: currentRequest()?.id,
    address: formatAddress(to),
    isAimedAt: isAimedAt(to, details.site) || undefined,
    ...details,
  });
  let hasEnded = false;
  return (outcome, at = now()) => {
    if (!hasEnded) report({ type: 'ended', id, at, outcome });
    hasEnded = true;
  };
}

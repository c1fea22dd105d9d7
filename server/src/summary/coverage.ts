import { append } from '../collections';
import type { OutboundCall, Span } from '../analysis/inventory';
import { needsBreaker, needsBulkhead } from '../rules/unprotected-calls';
import type { Workspace } from '../workspace/workspace';
import type { Coverage, ProtectionName } from './protections';

export interface DependencyCalls<Item> {
  name: string;
  calls: Item[];
}

export function coverageOf(call: OutboundCall): Record<ProtectionName, Coverage> {
  const { timeout, breaker, bulkhead } = call;
  const unless = (isNeeded: boolean, state: Coverage): Coverage =>
    state === 'present' || isNeeded ? state : 'not-needed';
  return {
    timeout: timeout.state === 'present' || timeout.state === 'unknown' ? timeout.state : 'absent',
    breaker: unless(needsBreaker(call), breaker.state),
    bulkhead: unless(needsBulkhead(call), bulkhead.state),
  };
}

/** A missing timeout outweighs any number of missing breakers, in any project of a likely size. */
function needOf(call: OutboundCall): number {
  const { timeout, breaker, bulkhead } = coverageOf(call);
  return (timeout === 'absent' ? 10_000 : 0) + Number(breaker === 'absent') + Number(bulkhead === 'absent');
}

/** As `seawall calls` gives it. A name that is taken from the code, such as `url`, means another host in another file. */
export function listedNameOf({ dependency: { name, namedBy, expression }, at }: OutboundCall): string {
  return namedBy === 'code' && expression === undefined && !name.startsWith('the hosts of')
    ? `${name} in ${at.file.split('/').slice(-2).join('/')}`
    : name;
}

/** Calls by dependency, both worst first. A wrapper that leaves everything to its callers is not one of them. */
export function dependenciesByNeed<Item>(
  items: Item[],
  callOf: (item: Item) => OutboundCall,
): DependencyCalls<Item>[] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const call = callOf(item);
    if (!call.leftToCallers.dependency || !call.leftToCallers.timeout)
      append(groups, listedNameOf(call), item);
  }
  const need = (calls: Item[]): number => calls.reduce((sum, item) => sum + needOf(callOf(item)), 0);
  return [...groups]
    .map(([name, calls]) => ({ name, calls: calls.sort((first, second) => need([second]) - need([first])) }))
    .sort((first, second) => need(second.calls) - need(first.calls) || (first.name < second.name ? -1 : 1));
}

export function calleeOf({ at }: { at: Span }, workspace: Workspace): string {
  const text = (workspace.text(at.file) ?? '').slice(at.start, at.end).replaceAll(/\s*[\r\n]\s*/g, '');
  return text.length > 60 ? `…${text.slice(-59)}` : text;
}

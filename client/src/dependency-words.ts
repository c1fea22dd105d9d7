import type { CallOverview, ClientOverview } from '../../server/src/lsp/protocol';
import { type Coverage, PROTECTIONS } from '../../server/src/summary/protections';

/** The side bar cuts a row from its end. At its default width, a name of this length leaves room for a status. */
const LONGEST_NAME = 20;

export function shortName(name: string): string {
  const characters = [...name];
  if (characters.length <= LONGEST_NAME) return name;
  return `${characters.slice(0, LONGEST_NAME - 8).join('')}…${characters.slice(-7).join('')}`;
}

/** Only the gravest lack, and how many calls have it. */
export function dependencyStatus(calls: Pick<CallOverview, 'coverage'>[]): string {
  const countsOf = (state: Coverage): number[] =>
    PROTECTIONS.map((protection) => calls.filter(({ coverage }) => coverage[protection] === state).length);
  const lacking = countsOf('absent');
  const gravest = lacking.findIndex((count) => count > 0);
  if (gravest >= 0) return `${lacking[gravest]} without ${PROTECTIONS[gravest]}`;
  const unknown = Math.max(...countsOf('unknown'));
  if (unknown > 0) return `${unknown} unknown`;
  return `${calls.length} ${countsOf('present').some(Boolean) ? 'protected' : 'not at risk'}`;
}

export function storeStatus(clients: Pick<ClientOverview, 'bounded' | 'summary'>[]): string {
  const count = (state: Coverage): number => clients.filter(({ bounded }) => bounded === state).length;
  const isOnly = clients.length === 1;
  if (count('absent') > 0) return isOnly ? 'wait unlimited' : `${count('absent')} without limit`;
  if (count('unknown') > 0) return isOnly ? 'wait unknown' : `${count('unknown')} unknown`;
  if (count('present') === 0) return 'needs no limit';
  return isOnly ? (clients[0]?.summary ?? '') : `${count('present')} limited`;
}

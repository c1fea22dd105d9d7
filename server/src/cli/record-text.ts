import type { Recorded } from '../recording/measure';
import type { UnknownCall } from '../recording/unknown-calls';
import { counted, duration, listed } from '../rules/wording';
import { figuresReport, importTotals } from '../summary/import-report';
import { lineToAdd } from '../summary/measured-facts';
import { shownPath } from './targets';
import { plain } from './terminal';

export function recordingAsText(recorded: Recorded): string[] {
  const { requests, calls, located, seconds, results, unknownCalls, written } = recorded;
  const period = seconds === undefined ? 'too short a time to give rates' : duration(seconds * 1000);
  const unlocated = calls - located;
  return [
    '',
    `Recorded ${counted(requests, 'request')} and ${counted(calls, 'outbound call')}, over ${period}.`,
    ...(unlocated > 0
      ? [`No source line was found for ${counted(unlocated, 'call')}. Compiled code needs source maps.`]
      : []),
    ...results.flatMap((result) => ['', result.service.name, ...figuresReport(result)]),
    ...(unknownCalls.length > 0
      ? ['', 'Calls that the review did not know', ...unknownCalls.flatMap(unknownCallAsText)]
      : []),
    '',
    `Wrote ${importTotals(recorded)} to ${written.map(shownPath).join(', ')}.`,
  ].map(plain);
}

function unknownCallAsText({ at, through, hosts, count, routes, client }: UnknownCall): string[] {
  const names = (all: string[]): string => listed(all.map((name) => ({ name })));
  const facts = [
    `${counted(count, 'call')} to ${names(hosts)}`,
    through && `through ${through}`,
    routes.length > 0 && `from ${names(routes)}`,
  ];
  const [host = ''] = hosts;
  return [
    `  ${at ? `${shownPath(at.file)}:${at.line}` : 'No source line'}: ${facts.filter(Boolean).join(', ')}`,
    client
      ? `    To review it, add to "clients" in seawall.json: ${JSON.stringify({ ...client, dependency: hosts.length === 1 ? host : undefined })}`
      : `    Its client cannot be followed. To name it, add to "dependencies" in seawall.json: ${lineToAdd(through ?? host, host)}`,
  ];
}

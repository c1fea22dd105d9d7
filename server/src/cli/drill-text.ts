import { formatShare } from '../../../simulation/study/format';
import type { Counts, DrilledCalls, DrillReport } from '../drill/report';
import { counted, duration } from '../rules/wording';
import { colour, plain, table } from './terminal';

export function drillAsText(report: DrillReport, bold: (text: string) => string = colour.bold): string[] {
  const { dependency, summary, reasons, notes, addresses, seconds, routes, calls } = report;
  const rows = Object.entries(routes).map(([name, { before, during, needsDependency, predicted }]) => [
    name,
    needsDependency ? 'yes' : 'no',
    served(before),
    served(during),
    formatShare(predicted?.during ?? undefined),
  ]);
  const patiences = [...new Set(Object.values(routes).map(({ patienceMs }) => patienceMs))].sort(
    (a, b) => a - b,
  );
  return [
    bold(plain(summary)),
    ...reasons.map((reason) => `  ${plain(reason)}`),
    '',
    ...table([
      ['Route', 'Needs it', `Before (${seconds.before} s)`, `During (${seconds.during} s)`, 'Predicted'],
      ...rows,
    ]),
    `Served means answered below 500 within the caller's patience of ${patiences.map(duration).join(' or ')}.`,
    '',
    bold(
      plain(`Calls to ${dependency}${addresses.join() === dependency ? '' : `, at ${addresses.join(', ')}`}`),
    ),
    ...table([
      ['', 'Made', `${calls.before} before, ${calls.during} during`],
      ['', 'Held', describeHolds(calls)],
      ['', 'The review states', calls.statedHold.text],
      ['', 'Peak in flight', `${calls.peakInFlight.before} before, ${calls.peakInFlight.during} during`],
      [
        '',
        'Stopped coming',
        calls.stoppedAfterMs === undefined ? 'never' : `after ${duration(calls.stoppedAfterMs)}`,
      ],
    ]),
    ...(notes.length > 0 ? ['', ...notes.map(plain)] : []),
  ];
}

function served({ arrived, ok }: Counts): string {
  return arrived === 0 ? 'no requests' : `${formatShare(ok / arrived)} of ${arrived}`;
}

function describeHolds({ heldMs, stillHeld }: DrilledCalls): string {
  const parts = [
    heldMs && `p50 ${duration(heldMs.p50)}, longest ${duration(heldMs.longest)}`,
    stillHeld &&
      `${counted(stillHeld.count, 'call')} had not ended after up to ${duration(stillHeld.longestMs)}`,
  ];
  return parts.filter(Boolean).join('; ') || 'no call got a connection';
}

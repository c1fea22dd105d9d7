import type { JSX } from 'preact';
import type { DrilledCalls, DrillReport } from '../../server/src/drill/report';
import { formatMs, formatNumber, plural } from '../../simulation/study/format';
import { Chart, type Plot, roundUp } from '../webview/chart';
import { faultBand } from './fault-band';

export function Calls({ report }: { report: DrillReport }): JSX.Element {
  const { calls, dependency } = report;
  const { inFlight, peakInFlight, statedHold, stoppedAfterMs } = calls;
  const plot: Plot = {
    description: `Most calls in flight to ${dependency}: ${inBothPhases(peakInFlight)}`,
    lines: [inFlight],
    max: roundUp(Math.max(0, ...inFlight)),
    unit: '',
    bands: faultBand(report),
  };
  const facts = {
    'Hold, measured': measuredHold(calls),
    'Hold, as the review states': statedHold.text,
    'Peak in flight': inBothPhases(peakInFlight),
    'Calls made': inBothPhases(calls),
    'Calls stopped':
      stoppedAfterMs === undefined ? 'no, they kept coming' : `${formatMs(stoppedAfterMs)} into the fault`,
  };
  return (
    <>
      <h3 class="caption">Most in flight in each second</h3>
      <Chart plot={plot} />
      <table class="facts" aria-label="Calls">
        <tbody>
          {Object.entries(facts).map(([label, text]) => (
            <tr>
              <th scope="row">{label}</th>
              <td>{text}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}

function inBothPhases({ before, during }: { before: number; during: number }): string {
  return `${formatNumber(before)} before the fault, ${formatNumber(during)} during`;
}

function measuredHold({ heldMs, stillHeld }: DrilledCalls): string {
  const parts = [
    heldMs && `median ${formatMs(heldMs.p50)}, longest ${formatMs(heldMs.longest)}`,
    stillHeld &&
      `${plural(stillHeld.count, 'call')} still waiting at the end, for up to ${formatMs(stillHeld.longestMs)}`,
  ];
  return parts.filter(Boolean).join('; ') || 'no call was held';
}

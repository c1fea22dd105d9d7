import type { JSX } from 'preact';
import type { Counts, DrilledRoute, DrillReport } from '../../server/src/drill/report';
import { formatMs, formatNumber, formatShare } from '../../simulation/study/format';
import type { Table } from '../../simulation/study/tables';
import { Chart, Legend, type Plot } from '../webview/chart';
import { ResultTable } from '../webview/result-table';
import { faultBand } from './fault-band';

const PHASES = ['before', 'during'] as const;

type Named = [name: string, route: DrilledRoute];

/** A chart for each route, with the prediction laid over the measurement, and then their totals. */
export function Routes({ report, routes }: { report: DrillReport; routes: Named[] }): JSX.Element {
  if (routes.length === 0) return <p>No request arrived from outside.</p>;
  return (
    <>
      <div class="routes">
        {routes.map(([name, route]) => (
          <section key={name} aria-label={name}>
            <h3>{name}</h3>
            <p class="muted caption">
              {route.needsDependency ? 'Calls' : 'Not seen to call'} {report.dependency} · patience{' '}
              {formatMs(route.patienceMs)}
            </p>
            <Chart plot={plotOf(report, name, route)} />
            <p class="row caption legend">
              <Legend names={route.predicted ? ['Measured', 'Predicted'] : ['Measured']} />
              {!route.predicted && <span class="muted">No prediction for this route</span>}
            </p>
          </section>
        ))}
      </div>
      <ResultTable table={tableOf(routes)} />
    </>
  );
}

function shareOf({ arrived, ok }: Counts): number | undefined {
  return arrived === 0 ? undefined : ok / arrived;
}

function plotOf(
  report: DrillReport,
  name: string,
  { series, before, during, predicted }: DrilledRoute,
): Plot {
  const percent = (share: number | null | undefined): number | null =>
    typeof share === 'number' ? 100 * share : null;
  const measured = `${formatShare(shareOf(before))} before the fault and ${formatShare(shareOf(during))} during it`;
  const expected = predicted ? `, where ${formatShare(predicted.during ?? undefined)} was predicted` : '';
  return {
    description: `Success of ${name}: ${measured}${expected}`,
    lines: [
      series.map((counts) => percent(shareOf(counts))),
      ...(predicted ? [series.map((_, second) => percent(predicted.series[second]))] : []),
    ],
    isOverlay: true,
    max: 100,
    unit: '%',
    bands: faultBand(report),
  };
}

function tableOf(routes: Named[]): Table {
  return {
    subject: 'Route',
    sides: ['Before the fault', 'During the fault'],
    measures: ['Requests', 'Success', 'Predicted'],
    rows: routes.map(([name, route]) => ({
      name,
      cells: PHASES.map((phase) => [
        formatNumber(route[phase].arrived),
        formatShare(shareOf(route[phase])),
        route.predicted ? formatShare(route.predicted[phase] ?? undefined) : 'none',
      ]),
    })),
  };
}

import type { JSX } from 'preact';
import type { DrillReport } from '../../server/src/drill/report';
import { formatMs } from '../../simulation/study/format';
import { Calls } from './calls';
import { Routes } from './routes';

export function DrillPage({ report }: { report: DrillReport }): JSX.Element {
  const { dependency, held, summary, reasons, notes, addresses, seconds } = report;
  const routes = Object.entries(report.routes);
  const outer = routes.filter(([, { isInner }]) => !isInner);
  const inner = routes.filter(([, { isInner }]) => isInner);
  return (
    <main class="drill">
      <header>
        <h1>
          <span class={held ? 'good' : 'bad'} aria-hidden="true">
            {held ? '✓' : '✕'}
          </span>{' '}
          {summary}
        </h1>
        <p class="muted">
          Measured in the running service: {seconds.before} s healthy, then {seconds.during} s in which{' '}
          {dependency}
          {addresses.length > 0 && ` (${addresses.join(', ')})`} {faultInWords(report)}.
        </p>
        <Sentences label="Reasons" items={reasons} />
      </header>
      <h2>Success per second</h2>
      <Routes report={report} routes={outer} />
      <p class="muted">
        Shaded: {dependency} {faultInWords(report)}. A request counts in the second that it arrived, and
        succeeds if it is answered below 500 within its caller's patience.
      </p>
      {inner.length > 0 && (
        <details>
          <summary>Routes behind these: {inner.length}</summary>
          <Routes report={report} routes={inner} />
        </details>
      )}
      <h2>Calls to {dependency}</h2>
      <Calls report={report} />
      {notes.length > 0 && <h2>Notes</h2>}
      <Sentences label="Notes" items={notes} />
    </main>
  );
}

function Sentences({ label, items }: { label: string; items: string[] }): JSX.Element | null {
  if (items.length === 0) return null;
  return (
    <ul aria-label={label}>
      {items.map((item) => (
        <li>{item}</li>
      ))}
    </ul>
  );
}

function faultInWords({ fault, delayMs }: DrillReport): string {
  if (fault === 'hang') return 'never answered';
  if (fault === 'down') return 'refused connections';
  return delayMs === undefined ? 'was slow' : `answered ${formatMs(delayMs)} late`;
}

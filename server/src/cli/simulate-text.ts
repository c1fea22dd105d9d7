import type { Period } from '../../../simulation/results';
import { type Cascade, SLOT_MEANINGS } from '../../../simulation/study/cascade';
import type { Side } from '../../../simulation/study/comparison';
import type { Experiment } from '../../../simulation/study/experiments';
import { formatMs, formatRate } from '../../../simulation/study/format';
import { type Condition, defaultSlowMs } from '../../../simulation/study/outage';
import { describeProtections } from '../../../simulation/study/protect';
import {
  HOW_ROUTES_ARE_JUDGED,
  routeTable,
  serviceTable,
  type Table,
} from '../../../simulation/study/tables';
import type { Verdict } from '../../../simulation/study/verdict';
import { colour, plain, table } from './terminal';

const MAX_EVENTS_SHOWN = 4;

export interface Report {
  cascade: Cascade;
  verdict: Verdict;
  /** Absent where a scenario file's own faults were run. */
  condition?: Condition;
  experiment?: Experiment;
  sides: Side[];
  period: Period;
  summary?: string;
  doesNotApply?: true;
}

export function simulationAsText(report: Report, emphasise = colour.bold): string[] {
  const { cascade, verdict, experiment, sides, period, summary } = report;
  if (report.doesNotApply) return [emphasise(experiment?.title ?? ''), plain(summary ?? '')];
  const paragraphs = [
    [emphasise(plain(verdict.sentence)), plain(verdict.reasoning)],
    pathLines(cascade).map(plain),
    [emphasise(plain(headingOf(report))), ...(summary ? [plain(summary)] : [])],
    [...tableLines(routeTable(sides, period)), HOW_ROUTES_ARE_JUDGED],
    tableLines(serviceTable(sides, period)),
    sides.length > 1 && !experiment ? [`Protected: ${describeProtections(cascade.suggested)}.`] : [],
    sides.flatMap(eventLines).map(plain),
    cascade.steps.length > 0 ? [...figureLines(cascade, verdict), ...cascade.notes].map(plain) : [],
  ];
  return paragraphs
    .filter((lines) => lines.length > 0)
    .flatMap((lines, index) => (index ? ['', ...lines] : lines));
}

function headingOf({ cascade, condition, experiment, period }: Report): string {
  const state = condition === 'slow' ? `at ${formatMs(defaultSlowMs(cascade))}` : condition;
  const subject = experiment?.title ?? (state ? `With ${cascade.dependency} ${state}` : 'The scenario');
  return `${subject} (seconds ${period.from} to ${period.to}, seed ${cascade.scenario.seed})`;
}

function pathLines({ steps, paths }: Cascade): string[] {
  const others = paths.names.filter((_, index) => index !== paths.chosen);
  return [
    ...(steps.length > 0 ? [`Path: ${steps.map(({ name }) => name).join(' → ')}`] : []),
    ...(others.length > 0
      ? [`Also reached from (--entry): ${others.slice(0, 8).join(', ')}${others.length > 8 ? ', …' : ''}`]
      : []),
  ];
}

function tableLines({ subject, measures, sides, rows }: Table): string[] {
  const names = [subject, ...rows.map(({ name }) => name)];
  const blocks = sides.map((_, side) => table([measures, ...rows.map(({ cells }) => cells[side] ?? [])]));
  const lines = names.map((name, row) => [name, ...blocks.map((block) => block[row] ?? '')]);
  return table(sides.length < 2 ? lines : [['', ...sides], ...lines]);
}

function eventLines({ label, results }: Side): string[] {
  const events = results.events.map(
    ({ atMs, state, instance }) =>
      `${state} at ${(atMs / 1000).toFixed(1)} s${instance ? ` in instance ${instance}` : ''}`,
  );
  if (events.length > MAX_EVENTS_SHOWN)
    events.splice(MAX_EVENTS_SHOWN - 1, events.length - MAX_EVENTS_SHOWN, '…');
  return events.length > 0 ? [`Breaker (${label.toLowerCase()}): ${events.join(', ')}`] : [];
}

function valueText(value: number, unit: string): string {
  if (unit === '/s' && value > 0 && value < 0.1) return formatRate(value);
  return unit === 'ms' ? `${value} ms` : `${value}${unit}`;
}

function figureLines({ figures, services }: Cascade, verdict: Verdict): string[] {
  const rows = services
    .flatMap(({ name }) => figures.filter(({ service }) => service === name))
    .map(({ service, label, value, unit, origin, source }) => [
      `${service} ${label}`,
      valueText(value, unit),
      origin,
      source ? `${source.file}:${source.line}` : '',
    ]);
  const kind = services.find(({ name }) => name === verdict.service)?.slotsAre;
  return [
    ...table([['Number', 'value', 'origin', ''], ...rows]),
    ...(kind ? ['', `The slots of ${verdict.service} are the ${SLOT_MEANINGS[kind]}.`] : []),
  ];
}

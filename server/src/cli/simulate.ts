import { type Command, InvalidArgumentError, Option } from 'commander';
import { ScenarioError } from '../../../simulation/parse-scenario';
import { resultsAsJson } from '../../../simulation/results';
import type { Cascade } from '../../../simulation/study/cascade';
import { compareProtections, runSide } from '../../../simulation/study/comparison';
import { EXPERIMENTS, runExperiment } from '../../../simulation/study/experiments';
import {
  type Condition,
  CONDITIONS,
  defaultSlowMs,
  faultsOf,
  settledPeriod,
  usualPhases,
} from '../../../simulation/study/outage';
import { verdictOf } from '../../../simulation/study/verdict';
import { finishWithinHeap } from './simulate-heap';
import { simulationAsHtml } from './simulate-html';
import { readCascade } from './simulate-input';
import { type Report, simulationAsText } from './simulate-text';
import type { ReviewOptions } from './targets';
import { print, printJson } from './terminal';
import { UsageError } from './usage-error';

interface Options extends ReviewOptions {
  format: 'text' | 'json' | 'html';
  seed?: number;
  entry?: string;
  fault?: Condition;
  experiment?: string;
}

export function addSimulateCommand(program: Command): void {
  const experiments = EXPERIMENTS.map(({ id }) => id);
  program
    .command('simulate')
    .description('simulate the outage that a call, or a scenario file, would cause')
    .argument('<target>', 'FILE:LINE of an outbound call, or SCENARIO.json')
    .addOption(
      new Option('--format <format>', 'how to print the result')
        .choices(['text', 'json', 'html'])
        .default('text'),
    )
    .option('--seed <n>', 'the seed of the random arrivals', parseSeed)
    .option('--entry <name>', 'the entry point to start from, where several reach the call')
    .addOption(
      new Option(
        '--fault <condition>',
        "the dependency's condition (default: slow, or the file's faults)",
      ).choices(CONDITIONS),
    )
    .addOption(
      new Option('--experiment <name>', 'run a ready-made experiment')
        .choices(experiments)
        .conflicts('fault'),
    )
    .action((target: string, options: Options) => {
      try {
        simulate(target, options);
      } catch (error) {
        throw error instanceof ScenarioError ? new UsageError(`${target}: ${error.message}`) : error;
      }
    });
}

function parseSeed(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 0xffff_ffff)
    throw new InvalidArgumentError('Expected a whole number from 0 to 4294967295.');
  return Number(text);
}

function simulate(target: string, options: Options): void {
  const cascade = readCascade(target, options);
  // Only a page can set a what-if.
  if (options.format !== 'html') cascade.figures = cascade.figures.filter(({ isWhatIf }) => !isWhatIf);
  cascade.scenario.seed = options.seed ?? cascade.scenario.seed;
  const report = reportOn(cascade, options);
  if (options.format === 'text') return print(simulationAsText(report));
  if (options.format === 'html') return print([simulationAsHtml(report)]);
  const [first, second] = report.sides.map(({ label, scenario, results }) => ({
    ...resultsAsJson(results),
    label,
    scenario,
  }));
  const figures = cascade.figures.map(({ service, label, value, unit, origin, source }) => ({
    service,
    label,
    value,
    unit,
    origin,
    source,
  }));
  printJson({
    ...first,
    verdict: report.verdict,
    figures,
    comparedWith: second,
    summary: report.summary,
    doesNotApply: report.doesNotApply,
  });
}

function reportOn(cascade: Cascade, { fault, experiment: id }: Options): Report {
  const isFromCode = cascade.steps.length > 0;
  const condition = fault ?? (isFromCode ? 'slow' : undefined);
  const experiment = EXPERIMENTS.find((each) => each.id === id);
  const common = { cascade, verdict: verdictOf(cascade), condition, experiment };
  if (experiment && cascade.calls.length === 0)
    throw new UsageError(`an experiment needs a call to ${cascade.dependency}, and nothing calls it`);
  if (experiment) return { ...common, ...finishWithinHeap(runExperiment(cascade, experiment)) };

  const phases = condition && usualPhases(condition, cascade.scenario.durationMs);
  const slowMs = defaultSlowMs(cascade);
  if (isFromCode)
    return {
      ...common,
      ...finishWithinHeap(compareProtections(cascade, { phases, slowMs, protections: cascade.suggested })),
    };
  const scenario = {
    ...cascade.scenario,
    faults: phases ? faultsOf(cascade, phases, slowMs) : cascade.scenario.faults,
  };
  return {
    ...common,
    sides: [finishWithinHeap(runSide('As written', scenario))],
    period: settledPeriod(scenario),
  };
}

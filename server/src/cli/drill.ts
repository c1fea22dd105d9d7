import { accessSync, constants } from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { type Command, InvalidArgumentError, Option } from 'commander';
import writeFileAtomic from 'write-file-atomic';
import { drill } from '../../../runtime/drill';
import type { RunPlan } from '../../../runtime/record';
import { RunFailed } from '../../../runtime/run';
import { type DrillSettings, Judge } from '../drill/judge';
import { type DrillReport, type FaultKind, FAULTS } from '../drill/report';
import { targetNamed } from '../drill/target';
import { codeServices } from '../measurements/matching/code-services';
import { kindOnDisk } from '../workspace/disk';
import { normalisePath } from '../workspace/paths';
import { drillAsHtml } from './drill-html';
import { DrillProgress } from './drill-progress';
import { drillAsText } from './drill-text';
import { reviewOnlyProject } from './review-targets';
import { addRunOptions, parseSeconds } from './run-options';
import type { ReviewOptions } from './targets';
import { asJson, plain, print, printNotes } from './terminal';
import { causeOf, UsageError } from './usage-error';

const USUAL_DELAY_MS = 4000;
const LONGEST_MS = 600_000;
const HEALTHY_SECONDS = { least: 3, most: 10 };
const OUTPUT_LINES = 15;

type Format = 'text' | 'json' | 'html';

interface DrillFlags extends ReviewOptions {
  fault: FaultKind;
  seconds: number;
  delay?: number;
  patience?: number;
  format: Format;
  report?: string;
}

export function addDrillCommand(program: Command): void {
  const command = program
    .command('drill')
    .description('run your service, make one dependency fail, and see whether the service holds')
    .usage('<dependency> [options] -- <command...>')
    .argument('<dependency>', 'its name in "seawall calls", or host:port')
    .argument('<command...>', 'what starts the service, such as npm start')
    .addOption(new Option('--fault <fault>', 'what the dependency does').choices(FAULTS).default('hang'))
    .option(
      '--delay <ms>',
      `what a slow dependency adds to each answer (default: ${USUAL_DELAY_MS})`,
      parseMs,
    )
    .option('--seconds <n>', 'the length of the fault, which follows a healthy phase', parseSeconds, 20)
    .option(
      '--patience <ms>',
      "how long a caller waits (default: the route's in seawall.json, or 2000)",
      parseMs,
    )
    .addOption(
      new Option('--format <format>', 'how to print the result')
        .choices(['text', 'json', 'html'])
        .default('text'),
    )
    .option('--report <file>', 'also write the result there: as HTML for *.html, and otherwise as JSON');
  const planOf = addRunOptions(command);
  command.action(async (dependency: string, words: string[], flags: DrillFlags) => {
    try {
      await runDrill(dependency, planOf(words), flags);
    } catch (error) {
      if (!(error instanceof RunFailed)) throw error;
      showOutput(String(error.cause ?? ''));
      throw new UsageError(`${plain(error.message)}. Nothing was proved.`);
    }
  });
}

function parseMs(text: string): number {
  const [, amount, unit] = /^(\d*\.?\d+)\s*(ms|s)?$/.exec(text) ?? [];
  const ms = Math.round(Number(amount) * (unit === 's' ? 1000 : 1));
  if (ms >= 1 && ms <= LONGEST_MS) return ms;
  throw new InvalidArgumentError(`Give milliseconds from 1 to ${LONGEST_MS}, or seconds as in 2.5s.`);
}

async function runDrill(dependency: string, plan: RunPlan, flags: DrillFlags): Promise<void> {
  const settings = settingsOf(flags);
  if (flags.report !== undefined) refuseUnwritable(flags.report);
  const reviewer = reviewOnlyProject('drill', { cache: flags.cache });
  const folder = normalisePath('.');
  const target = targetNamed(reviewer, folder, dependency);
  if (typeof target === 'string') throw new UsageError(plain(target));
  const judge = new Judge(reviewer, codeServices(reviewer, reviewer.workspace.root), target, settings);

  const delivery =
    settings.fault.kind === 'slow'
      ? ` Writes to ${target.name} are delivered, even those that time out.`
      : '';
  printNotes([`the service will reach its usual dependencies, so use a development environment.${delivery}`]);
  const progress = new DrillProgress(target.name, settings);
  const { patienceOf, isDecided, checkHealthy } = judge;
  const drilled = await drill({
    ...plan,
    ...settings,
    aim: target.aim,
    patienceOf,
    isDecided,
    checkHealthy,
    onProgress: progress.show,
  }).finally(progress.clear);

  const report = judge.report(drilled);
  if (drilled.exit?.isClean === false) showOutput(drilled.output);
  process.exitCode = report.held ? 0 : 1;
  print(linesOf(report, flags.format));
  if (flags.report !== undefined)
    writeReport(flags.report, linesOf(report, /\.html?$/i.test(flags.report) ? 'html' : 'json'));
}

function settingsOf({ fault: kind, delay, seconds: during, patience }: DrillFlags): DrillSettings {
  if (delay !== undefined && kind !== 'slow') throw new UsageError('--delay needs --fault slow');
  const before = Math.min(HEALTHY_SECONDS.most, Math.max(HEALTHY_SECONDS.least, Math.ceil(during / 2)));
  const fault = kind === 'slow' ? { kind, delayMs: delay ?? USUAL_DELAY_MS } : { kind };
  return { fault, seconds: { before, during }, patienceMs: patience };
}

function linesOf(report: DrillReport, format: Format): string[] {
  if (format === 'json') return asJson(report);
  return format === 'html' ? [drillAsHtml(report, drillAsText(report, String))] : drillAsText(report);
}

/** Before the run, which would otherwise be wasted. */
function refuseUnwritable(file: string): void {
  if (kindOnDisk(normalisePath(file)) === 'folder')
    throw new UsageError(`cannot write ${file}: it is a folder`);
  try {
    accessSync(path.dirname(file), constants.W_OK);
  } catch (error) {
    throw new UsageError(`cannot write ${file}: ${causeOf(error)}`);
  }
}

function writeReport(file: string, lines: string[]): void {
  try {
    writeFileAtomic.sync(file, `${lines.join('\n')}\n`);
  } catch (error) {
    throw new UsageError(`cannot write ${file}: ${causeOf(error)}`);
  }
}

function showOutput(output: string): void {
  const lines = stripVTControlCharacters(output)
    .split('\n')
    .filter((line) => line.trim())
    .slice(-OUTPUT_LINES);
  if (lines.length > 0)
    process.stderr.write(
      `The command's last output:\n${lines.map((line) => `  | ${plain(line)}\n`).join('')}`,
    );
}

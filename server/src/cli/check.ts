import { Option, type Command } from 'commander';
import type { Reviewer } from '../reviewer';
import { risksOf, risksSeenIn } from '../risks/rank';
import type { Risk } from '../risks/risk';
import { SEVERITIES } from '../severity';
import { unknownsOf } from './blind-spots';
import { checkAsSarif } from './check-sarif';
import { checkAsText } from './check-text';
import { jsonPlace } from './positions';
import { reportOnReview, type ReviewedFile } from './review-targets';
import { risksAmong } from './risk-report';
import { topRisksAsText } from './risks-text';
import type { ReviewOptions } from './targets';
import { asJson } from './terminal';

const FAIL_ON = ['error', 'warning', 'information', 'never'] as const;
/** To rank its risks, a check of a part reviews this many more files at most, or a quarter as many as it was given. */
const FEW_FILES = 100;

interface CheckOptions extends ReviewOptions {
  format: 'text' | 'json' | 'sarif';
  failOn: (typeof FAIL_ON)[number];
}

export function addCheckCommand(program: Command): void {
  program
    .command('check')
    .description('report outbound calls that can take the service down')
    .argument('[path...]', 'files or folders (default: the working directory)')
    .addOption(
      new Option('--format <format>', 'how to print the findings')
        .choices(['text', 'json', 'sarif'])
        .default('text'),
    )
    .addOption(
      new Option('--fail-on <severity>', 'exit with 1 at or above this severity')
        .choices(FAIL_ON)
        .default('warning'),
    )
    .option('--no-baseline', 'also report the findings that the baseline accepts')
    .action(check);
}

function check(paths: string[], { format, failOn, ...options }: CheckOptions): void {
  const failing = failOn === 'never' ? [] : SEVERITIES.slice(0, SEVERITIES.indexOf(failOn) + 1);
  reportOnReview(paths, options, (files) => {
    const counting = files.flatMap(({ findings }) => findings).filter((each) => !each.isNewerThanBaseline);
    return {
      lines:
        format === 'text'
          ? [...checkAsText(files), ...topRisksAsText(risksAmong(files, unacceptedRisksIn))]
          : asJson((format === 'json' ? checkAsJson : checkAsSarif)(files)),
      exitCode: counting.some(({ severity }) => failing.includes(severity)) ? 1 : 0,
    };
  });
}

function unacceptedRisksIn(reviewer: Reviewer, files: string[]): Risk[] {
  const unreviewed = reviewer.workspace.sourceFiles().length - files.length;
  const find = unreviewed > Math.max(FEW_FILES, files.length / 4) ? risksSeenIn : risksOf;
  return find(reviewer, files).filter(({ isAccepted }) => !isAccepted);
}

function checkAsJson(files: ReviewedFile[]): object {
  const findings = files.flatMap(({ workspace, findings }) =>
    findings.map(({ rule, severity, message, at, isNewerThanBaseline }) => ({
      rule,
      severity,
      message,
      ...jsonPlace(workspace, at),
      newerThanBaseline: isNewerThanBaseline,
    })),
  );
  return { version: 1, findings, summary: unknownsOf(files) };
}

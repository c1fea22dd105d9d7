import { Option, type Command } from 'commander';
import { SEVERITIES } from '../severity';
import { checkAsSarif } from './check-sarif';
import { checkAsText } from './check-text';
import { jsonPlace } from './positions';
import { reviewTargets, type ReviewedFile } from './review-targets';
import { openTargets } from './targets';
import { print, printJson } from './terminal';

const FAIL_ON = ['error', 'warning', 'information', 'never'] as const;

interface CheckOptions {
  format: 'text' | 'json' | 'sarif';
  failOn: (typeof FAIL_ON)[number];
  baseline: boolean;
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

function check(paths: string[], { format, failOn, baseline }: CheckOptions): void {
  const files = reviewTargets(openTargets(paths, baseline));
  if (format === 'text') print(checkAsText(files));
  else printJson(format === 'json' ? checkAsJson(files) : checkAsSarif(files));
  const failing = failOn === 'never' ? [] : SEVERITIES.slice(0, SEVERITIES.indexOf(failOn) + 1);
  const counting = files.flatMap(({ findings }) => findings).filter((each) => !each.isNewerThanBaseline);
  if (counting.some(({ severity }) => failing.includes(severity))) process.exitCode = 1;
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
  return { version: 1, findings };
}

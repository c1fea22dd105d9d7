import { InvalidArgumentError, Option, type Command } from 'commander';
import { riskMapOf } from '../risks/risk-map-of';
import { reportOnReview, reviewTargets, type ReviewedFile } from './review-targets';
import { riskMapAsHtml } from './risk-map-html';
import { risksAmong, type RiskReport } from './risk-report';
import { risksAsMarkdown } from './risks-markdown';
import { baseOf, risksSince } from './risks-since';
import { risksAsText } from './risks-text';
import { openProjects, openTargets, type ReviewOptions } from './targets';
import { asJson, print, printNotes } from './terminal';
import { UsageError } from './usage-error';

const WRITERS = { text: risksAsText, json: asJson, markdown: risksAsMarkdown };
const USUAL_TOP = 10;

interface RisksOptions extends ReviewOptions {
  format: keyof typeof WRITERS | 'html';
  top?: number;
  since?: string;
}

export function addRisksCommand(program: Command): void {
  program
    .command('risks')
    .description('rank the calls by what breaks when their dependency turns slow')
    .argument('[path...]', 'files or folders (default: the working directory)')
    .option(
      '--top <n>',
      `show only the worst (default: ${USUAL_TOP}, or all in JSON and with --since)`,
      wholeNumber,
    )
    .option(
      '--since <git-ref>',
      'show what the working tree adds, worsens, improves or removes since it left this ref',
    )
    .addOption(
      new Option('--format <format>', 'how to print the risks')
        .choices([...Object.keys(WRITERS), 'html'])
        .default('text'),
    )
    .action(risks);
}

function wholeNumber(text: string): number {
  if (!/^0*[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number from 1.');
  return Number(text);
}

function risks(paths: string[], { format, top, since, cache }: RisksOptions): void {
  // A risk that the baseline accepts is still a risk.
  const options = { cache, baseline: false };
  if (format === 'html') {
    if (since !== undefined)
      throw new UsageError('the map shows no changes; with --since, use text, json or markdown');
    if (top !== undefined) printNotes(['the map holds every risk, whatever --top says']);
    return print([riskMapAsHtml(riskMapOf(reviewTargets(openTargets(paths, options))))]);
  }
  const shown = top ?? (format === 'json' || since !== undefined ? Infinity : USUAL_TOP);
  const write = (
    found: Pick<RiskReport, 'since' | 'risks' | 'improved' | 'removed'>,
    files: ReviewedFile[],
  ): string[] =>
    WRITERS[format]({
      version: 1,
      ...found,
      risks: found.risks.slice(0, shown),
      total: found.risks.length,
      blindSpots: files.flatMap(({ inventory }) => inventory?.blindSpots ?? []).length,
    });

  if (since === undefined)
    return reportOnReview(paths, options, (files) => ({
      lines: write({ risks: risksAmong(files) }, files),
      exitCode: 0,
    }));
  // A ref can move while no file does, so this answer is never repeated from the cache.
  const { projects, targets } = openProjects(paths, options);
  const base = baseOf(projects, since);
  const files = reviewTargets(targets);
  print(write(risksSince(projects, base), files));
}

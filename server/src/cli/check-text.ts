import type { StoreClient } from '../analysis/store-client';
import type { Finding } from '../rules/finding';
import { SEVERITIES, type Severity } from '../severity';
import { counted } from '../rules/wording';
import { coverageOf, dependenciesByNeed } from '../summary/coverage';
import { PROTECTIONS, shareOf } from '../summary/protections';
import { SKIPPED_KINDS } from '../summary/skipped';
import { storeCoverageOf, storesByNeed, storeSummaryOf } from '../summary/store-facts';
import type { Workspace } from '../workspace/workspace';
import { blindSpotLine, unknownsLine } from './blind-spots';
import type { ReviewedFile } from './review-targets';
import { shownPlace } from './targets';
import { colour, plain, table } from './terminal';

const PAINT: Record<Severity, (text: string) => string> = {
  error: colour.red,
  warning: colour.yellow,
  information: colour.blue,
  hint: colour.dim,
};
const MAX_SUMMARY_ROWS = 15;
const MAX_FRAME_WIDTH = 110;

export function checkAsText(files: ReviewedFile[]): string[] {
  const reports = files.flatMap(({ workspace, findings }) =>
    findings.flatMap((finding, index) => {
      const { at, severity, rule, message } = finding;
      const heading = `${colour.bold(plain(shownPlace(workspace, at)))} ${PAINT[severity](`${severity} ${rule}`)}  ${message}`;
      // Findings on one call share a frame.
      return findings[index + 1]?.at.start === at.start
        ? [heading]
        : [heading, ...codeFrame(workspace, finding), ''];
    }),
  );
  return [
    ...reports,
    ...dependencyTable(files),
    ...storeTable(files),
    ...blindSpotLine(files),
    ...newerRulesLine(files),
    ...unknownsLine(files),
    ...totals(files),
  ];
}

function codeFrame(workspace: Workspace, { at }: Finding): string[] {
  const text = workspace.text(at.file) ?? '';
  const { line, column } = workspace.position(at.file, at.start);
  const from = at.start - Math.min(column - 1, MAX_FRAME_WIDTH / 2);
  const [shown = ''] = text.slice(from, from + MAX_FRAME_WIDTH).split(/[\r\n]/);
  const indent = at.start - from;
  const marks = '^'.repeat(Math.max(1, Math.min(at.end - at.start, shown.length - indent)));
  return [
    `${colour.dim(`  ${line} |`)} ${plain(shown)}`,
    `${colour.dim(`  ${' '.repeat(String(line).length)} |`)} ${' '.repeat(indent)}${marks}`,
  ];
}

function dependencyTable(files: ReviewedFile[]): string[] {
  const dependencies = dependenciesByNeed(
    files.flatMap(({ inventory }) => inventory?.calls ?? []),
    (call) => call,
  );
  return summaryTable(
    ['Dependency', 'Calls', 'Timeout', 'Breaker', 'Bulkhead'],
    dependencies,
    ({ name, calls }) => [
      name,
      String(calls.length),
      ...PROTECTIONS.map((each) => shareOf(calls.map((call) => coverageOf(call)[each]))),
    ],
  );
}

function storeTable(files: ReviewedFile[]): string[] {
  const stores = storesByNeed(
    files.flatMap(({ inventory }) => inventory?.stores ?? []),
    (client) => client,
  );
  return summaryTable(
    ['Store, queue or socket', 'Clients', 'Bounded', 'Worst client'],
    stores,
    ({ name, clients }) => [
      name,
      String(clients.length),
      shareOf(clients.map(storeCoverageOf)),
      clients[0] ? summaryWithReason(clients[0]) : '',
    ],
  );
}

function summaryWithReason(client: StoreClient): string {
  const { pileUp } = client;
  return [storeSummaryOf(client), 'reason' in pileUp && pileUp.reason].filter(Boolean).join(' · ');
}

function summaryTable<Item>(headings: string[], items: Item[], rowOf: (item: Item) => string[]): string[] {
  if (items.length === 0) return [];
  const rows = items.slice(0, MAX_SUMMARY_ROWS).map(rowOf);
  const [heading = '', ...lines] = table([headings, ...rows]);
  const rest = items.length - rows.length;
  return [
    colour.bold(heading),
    ...lines,
    ...(rest > 0 ? [`and ${rest} more; "seawall calls" lists them all`] : []),
    '',
  ];
}

function newerRulesLine(files: ReviewedFile[]): string[] {
  const newer = files.flatMap(({ findings }) => findings).filter((each) => each.isNewerThanBaseline);
  if (newer.length === 0) return [];
  const rules = [...new Set(newer.map(({ rule }) => rule))].sort().join(', ');
  return [
    `Newer than the baseline, so not failing the build until "seawall baseline" is run again: ${rules}.`,
    '',
  ];
}

function totals(files: ReviewedFile[]): string[] {
  const findings = files.flatMap((file) => file.findings);
  const bySeverity = SEVERITIES.flatMap((severity) => {
    const count = findings.filter((finding) => finding.severity === severity).length;
    return count > 0 ? counted(count, severity, severity === 'information' ? severity : undefined) : [];
  });
  const accepted = files.flatMap((file) => file.accepted).length;
  const roles = files.map(({ workspace, file }) => workspace.role(file));
  const skipped = Object.entries(SKIPPED_KINDS).flatMap(([role, { plural }]) => {
    const count = roles.filter((each) => each === role).length;
    return count > 0 ? `${plural} ${count}` : [];
  });
  const reviewed = counted(files.filter(({ inventory }) => inventory).length, 'file');
  return [
    colour.bold(`${bySeverity.join(', ') || 'No findings'} in ${reviewed}.`) +
      (accepted > 0 ? ` The baseline accepts ${accepted} more.` : '') +
      (skipped.length > 0 ? ` Skipped: ${skipped.join(', ')}.` : ''),
  ];
}

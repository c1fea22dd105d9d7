import { counted } from '../rules/wording';
import type { ReportedRisk, RiskReport } from './risk-report';
import { colour, plain } from './terminal';

const TOP_IN_CHECK = 3;

export interface Section {
  title?: string;
  risks: ReportedRisk[];
}

export function risksAsText(report: RiskReport): string[] {
  const sections = sectionsOf(report).flatMap(({ title, risks }) => [
    ...(title ? [colour.bold(title), ''] : []),
    ...risks.flatMap(riskAsText),
  ]);
  return [...sections, colour.bold(plain(totalsOf(report))), ...caveatsOf(report)];
}

function riskAsText(risk: ReportedRisk): string[] {
  const { rank, summary, reasons, fix, change, changes = [] } = risk;
  const indent = ' '.repeat(`${rank}. `.length);
  const lines = [
    ...changes.map((each) => colour.yellow(plain(`* ${each}`))),
    ...(change === 'removed'
      ? [plain(`It was at ${placeOf(risk)}`)]
      : [
          ...reasons.map((reason) => plain(`- ${reason}`)),
          `${colour.bold(plain(placeOf(risk)))}  ${plain(fix)}`,
        ]),
  ];
  return [colour.bold(plain(`${rank}. ${summary}`)), ...lines.map((line) => indent + line), ''];
}

/** The end of `check`. */
export function topRisksAsText(risks: ReportedRisk[]): string[] {
  if (risks.length === 0) return [];
  const top = risks.slice(0, TOP_IN_CHECK);
  const rest = risks.length > top.length ? ` of ${risks.length}` : '';
  return [
    '',
    `${colour.bold(`Top ${top.length === 1 ? 'risk' : `${top.length} risks`}${rest}`)} ("seawall risks" gives the reasons):`,
    ...top.flatMap((risk) => [
      plain(`${risk.rank}. ${risk.summary}`),
      plain(`   ${placeOf(risk)}  ${risk.fix}`),
    ]),
  ];
}

export function placeOf({ file, line }: { file: string; line: number }): string {
  return `${file}:${line}`;
}

export function sectionsOf({ since, risks, improved = [], removed = [] }: RiskReport): Section[] {
  if (!since) return [{ risks }];
  return [
    { title: 'Added', risks: risks.filter(({ change }) => change === 'added') },
    { title: 'Worsened', risks: risks.filter(({ change }) => change === 'worsened') },
    { title: 'Improved', risks: improved },
    { title: 'Removed', risks: removed },
  ].filter((section) => section.risks.length > 0);
}

export function totalsOf(report: RiskReport): string {
  const { since, risks, total } = report;
  const rest = total - risks.length;
  if (!since) {
    if (total === 0) return 'No risks found.';
    return rest > 0
      ? `The top ${risks.length} of ${total} risks; --top ${total} shows them all.`
      : `${counted(total, 'risk')}.`;
  }
  const counts = sectionsOf(report).map(
    (section) => `${section.risks.length} ${section.title?.toLowerCase()}`,
  );
  const more = rest > 0 ? ` --top ${total} shows ${rest} more that were added or worsened.` : '';
  return `Since ${since.ref} (${since.commit.slice(0, 10)}): ${counts.join(', ') || 'no change in risk'}.${more}`;
}

export function caveatsOf({ blindSpots }: RiskReport): string[] {
  return blindSpots > 0
    ? [`${counted(blindSpots, 'blind spot')} may hide more; "seawall calls" lists them.`]
    : [];
}

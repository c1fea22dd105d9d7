import type { ReportedRisk, RiskReport } from './risk-report';
import { caveatsOf, placeOf, sectionsOf, totalsOf } from './risks-text';
import { plain } from './terminal';

export function risksAsMarkdown(report: RiskReport): string[] {
  const sections = sectionsOf(report).flatMap(({ title, risks }) => [
    ...(title ? [`### ${title}`, ''] : []),
    ...risks.flatMap(riskAsMarkdown),
  ]);
  const lead = [totalsOf(report), ...caveatsOf(report)].map(asText).join(' ');
  return ['## Seawall risks', '', lead, '', ...sections];
}

function riskAsMarkdown(risk: ReportedRisk): string[] {
  const { rank, summary, reasons, fix, change, changes = [] } = risk;
  const place = asText(placeOf(risk));
  const items = [
    ...changes.map((each) => `**${asText(each)}**`),
    ...(change === 'removed'
      ? [`It was at ${place}`]
      : [...reasons.map(asText), `**Fix** at ${place}: ${asText(fix)}`]),
  ];
  return [`#### ${rank}\\. ${asText(summary)}`, '', ...items.map((item) => `- ${item}`), ''];
}

const ENTITIES: Record<string, string> = { '<': '&lt;', '>': '&gt;', '&': '&amp;' };

/** Names from code and traces may hold any markup. An underscore inside a word is none, and stays readable. */
function asText(text: string): string {
  return (
    plain(text)
      .trim()
      .replaceAll(/[\\`*[\]|~#!$]|(?<![a-z\d])_|_(?![a-z\d])|^[-+=]|(?<=^\d+)[.)]/gi, '\\$&')
      .replaceAll(/[<>&]/g, (sign) => ENTITIES[sign] ?? sign)
      // GitHub makes links, mentions and emoji of these even when escaped, but not across a word joiner.
      .replaceAll(/@|:(?=\/\/|[\w+-]+:)|\bwww(?=\.)/gi, '$&&#8288;')
  );
}

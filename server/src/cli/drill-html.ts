import type { DrillReport } from '../drill/report';
import { escapeHtml, pageAsHtml } from './page-html';

/** `textLines` show wherever the script is not allowed to run. */
export function drillAsHtml(report: DrillReport, textLines: string[]): string {
  return pageAsHtml({
    title: `Drill: ${report.dependency}`,
    bundle: 'drill',
    data: report,
    fallback: `<pre>${escapeHtml(textLines.join('\n'))}</pre>`,
  });
}

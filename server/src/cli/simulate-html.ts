import type { ExportedPage } from '../../../simulation/study/cascade';
import { escapeHtml, pageAsHtml } from './page-html';
import { type Report, simulationAsText } from './simulate-text';

export function simulationAsHtml(report: Report): string {
  const { cascade, condition, experiment } = report;
  const data: ExportedPage = { cascade, condition, experiment: experiment?.id };
  return pageAsHtml({
    title: `Cascade: ${cascade.dependency}`,
    bundle: 'webview',
    data,
    fallback: `<pre>${escapeHtml(simulationAsText(report, String).join('\n'))}</pre>`,
  });
}

import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { ExportedPage } from '../../../simulation/study/cascade';
import { type Report, simulationAsText } from './simulate-text';

/** The editor's page in one file. The text report shows wherever its script is not allowed to run. */
export function simulationAsHtml(report: Report): string {
  const { cascade, condition, experiment } = report;
  const script = besideTheCommand('webview.js');
  const style = besideTheCommand('webview.css');
  const page: ExportedPage = { cascade, condition, experiment: experiment?.id };
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; script-src ${hashOf(script)}; style-src ${hashOf(style)}`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Cascade: ${escapeHtml(cascade.dependency)}</title>
<style>${style}</style>
</head>
<body class="exported">
<div id="page"><pre>${escapeHtml(simulationAsText(report, String).join('\n'))}</pre></div>
<script type="application/json" id="exported">${JSON.stringify(page).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</body>
</html>`;
}

function besideTheCommand(name: string): string {
  return readFileSync(path.join(__dirname, name), 'utf8').replace(/\/[/*]# sourceMappingURL=.*\s*$/, '');
}

function hashOf(text: string): string {
  return `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
}

function escapeHtml(text: string): string {
  return text.replaceAll(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

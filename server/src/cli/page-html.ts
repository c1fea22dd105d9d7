import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import path from 'node:path';

interface Page {
  title: string;
  /** The name of its script and styles in dist/. */
  bundle: string;
  /** What the script shows. */
  data: object;
  /** The markup that shows wherever the script is not allowed to run. */
  fallback: string;
}

/** One of the editor's pages as one file, which may load nothing and run nothing but its own script. */
export function pageAsHtml({ title, bundle, data, fallback }: Page): string {
  const script = besideTheCommand(`${bundle}.js`);
  const style = besideTheCommand(`${bundle}.css`);
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; script-src ${hashOf(script)}; style-src ${hashOf(style)}`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(title)}</title>
<style>${style}</style>
</head>
<body class="exported">
<div id="page">${fallback}</div>
<script type="application/json" id="exported">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</body>
</html>`;
}

export function escapeHtml(text: string): string {
  return text.replaceAll(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function besideTheCommand(name: string): string {
  return readFileSync(path.join(__dirname, name), 'utf8').replace(/\/[/*]# sourceMappingURL=.*\s*$/, '');
}

function hashOf(text: string): string {
  return `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
}

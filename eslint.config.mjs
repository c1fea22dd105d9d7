import { builtinModules } from 'node:module';
import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

const ban = (regex, message) => ({ regex, message });
const layers = (...names) =>
  ban(`^\\.\\./(\\.\\./)*(${names.join('|')})(/|$)`, 'Data flows one way; see docs/architecture.md.');

const editor = ban('^vscode($|-languageclient)', 'Only client/ imports vscode.');
const protocol = ban('^vscode-(languageserver|jsonrpc)', 'Only lsp/ knows the protocol.');
const disk = ban('^(node:)?fs(/|$)', 'Only workspace/ reads the disk for analysis.');
const outside = ban(
  '^(node:)?(https?|http2|net|tls|dgram|dns|child_process|vm)(/|$)',
  "Only runtime/ opens a connection or runs the user's code.",
);
const node = ban(`^(node:|(${builtinModules.join('|')})$)`, 'This code also runs in a browser.');
const compiler = ban('^typescript$', 'This layer works on plain data, not on syntax.');
const core = [editor, protocol, outside];

const boundary = (files, ...patterns) => ({
  files: [files],
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});

/** Lowest first. A folder imports only from those before it, and from the plain types beside them. */
const ANALYSIS_LAYERS = [
  'values',
  'graph',
  'guards',
  'entry-points',
  'chains',
  'clients',
  'timeouts',
  'wrappers',
  'calls',
  'constructs',
  'connections',
  'stores',
  'outline',
  'files',
];
const READERS = ['rules', 'summary', 'plan', 'risks', 'fixes', 'cascade', 'recording', 'drill', 'lsp', 'cli'];
const analysisBoundary = (files, ...above) =>
  boundary(`server/src/analysis/${files}`, ...core, disk, layers(...READERS), ...above);

export default defineConfig(
  { ignores: ['dist/', '.cache/', '.vscode-test/', 'test/**/fixtures/'] },
  js.configs.recommended,
  tseslint.configs.strict,
  {
    files: ['{server,client,simulation,runtime,scripts,bench}/**/*.{ts,mts,tsx}'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  {
    files: ['test/**'],
    rules: { '@typescript-eslint/no-non-null-assertion': 'off', '@typescript-eslint/no-explicit-any': 'off' },
  },
  {
    // Written into users' projects, where only the recommended rules can be assumed.
    files: ['server/src/fixes/module/source/**'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': 'off',
      // With every region in, some names are shadowed.
      '@typescript-eslint/no-unused-vars': 'off',
    },
  },
  boundary('server/src/*.ts', ...core, disk),
  boundary('server/src/workspace/**', ...core, layers('analysis', 'open-workspace', 'reviewer', ...READERS)),
  boundary(
    'server/src/workspace/config/**',
    ...core,
    compiler,
    layers('analysis', 'open-workspace', 'reviewer', ...READERS),
  ),
  boundary(
    'server/src/catalog/**',
    ...core,
    disk,
    compiler,
    layers('workspace', 'analysis', 'rules', 'plan', 'fixes', 'cascade', 'lsp', 'cli'),
  ),
  boundary(
    'server/src/{syntax,queries}/**',
    ...core,
    disk,
    layers('workspace', 'facts', 'analysis', ...READERS),
  ),
  boundary('server/src/facts/**', ...core, disk, layers('analysis', ...READERS)),
  analysisBoundary('*.ts', ban(`^\\./(${ANALYSIS_LAYERS.join('|')})/`, 'Every layer imports this file.')),
  ...ANALYSIS_LAYERS.map((layer, index) =>
    analysisBoundary(`${layer}/**`, layers(...ANALYSIS_LAYERS.slice(index + 1), 'reviewer')),
  ),
  boundary('server/src/resources/**', ...core, disk, compiler, layers('risks', ...READERS)),
  boundary('server/src/measurements/**', ...core, disk, compiler, layers(...READERS)),
  boundary('server/src/measurements/traces/**', ...core, compiler, layers('analysis', ...READERS)),
  boundary('server/src/rules/**', ...core, disk, compiler, layers('risks', 'fixes', 'cascade', 'lsp', 'cli')),
  boundary(
    'server/src/summary/**',
    ...core,
    disk,
    compiler,
    layers('risks', 'fixes', 'cascade', 'lsp', 'cli'),
  ),
  boundary('server/src/plan/**', ...core, disk, layers('rules', 'risks', 'fixes', 'cascade', 'lsp', 'cli')),
  boundary('server/src/risks/**', ...core, disk, compiler, layers('fixes', 'cascade', 'lsp', 'cli')),
  boundary('server/src/fixes/**', ...core, disk, layers('cascade', 'lsp', 'cli')),
  boundary('server/src/cascade/**', ...core, disk, compiler, layers('lsp', 'cli')),
  boundary('server/src/{recording,drill}/**', ...core, disk, compiler, layers('lsp', 'cli')),
  boundary('server/src/cli/**', ...core),
  // Reading git is the one child process of a review.
  boundary('server/src/cli/git.ts', editor, protocol),
  boundary('server/src/lsp/**', editor, outside, disk, layers('cli', 'runtime')),
  boundary(
    'runtime/**',
    editor,
    protocol,
    compiler,
    ban('/server/src/(?!(collections|limits)$)', 'runtime/ knows nothing of the review.'),
  ),
  boundary('client/{webview,map,drill}/**', editor, protocol, node, compiler),
  boundary('simulation/**', editor, protocol, node, compiler, layers('server', 'client')),
  {
    files: ['simulation/**'],
    rules: { 'no-restricted-globals': ['error', 'window', 'document', 'process', 'Buffer', 'require'] },
  },
);

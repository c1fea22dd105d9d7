import { posix } from 'node:path';
import ts from 'typescript';
import { browserImporterOf } from '../../facts/browser-imports';
import { indexOf } from '../../facts/index-of';
import type { Draft } from '../edits/draft';
import { withhold } from '../fix';

/** Frameworks take these out of a page's browser bundle, with the imports that only they use. */
const SERVER_EXPORT = /^(getServerSideProps|getStaticProps|getStaticPaths|loader|action)$/;

/** A page's file is sent to the browser too, and the policy module would go with it. */
export function refusePageCode(node: ts.Node): void {
  const source = node.getSourceFile();
  if (!/\/(pages|routes)\/.*\.[jt]sx$/.test(source.fileName)) return;
  const isServerExport = (each: ts.Node): boolean =>
    (ts.isFunctionDeclaration(each) || ts.isVariableDeclaration(each)) &&
    SERVER_EXPORT.test(each.name?.getText() ?? '');
  if (!/\/pages\/api\//.test(source.fileName) && !ts.findAncestor(node, isServerExport))
    withhold('this part of a page is sent to the browser too');
}

export function refuseBrowserCode(draft: Draft, file: string): void {
  const { workspace } = draft;
  const importer = draft.once(`browser importer ${file}`, () =>
    browserImporterOf(workspace, indexOf(workspace), file),
  );
  if (importer)
    withhold(`its file is shared with the browser, through ${posix.relative(workspace.root, importer)}`);
}

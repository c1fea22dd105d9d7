import { relative } from 'node:path/posix';
import type ts from 'typescript';
import type { Project } from '../project';
import { joinRoute } from './entry-point';

/** As the catalog's patterns see a file, with a slash in front. */
export function pathFromRoot(project: Project, node: ts.Node): string {
  return `/${relative(project.workspace.root, node.getSourceFile().fileName)}`;
}

/** Folders in parentheses group routes without being part of their path. */
export function routeOfFile(folders: string | undefined): string | undefined {
  return folders === undefined ? undefined : joinRoute(folders.replaceAll(/\([^/]*\)/g, ''));
}

/** `/_shop.orders_.$id` is `/orders/:id`. A part that starts with an underscore is only a layout. */
export function unflattened(name: string): string {
  const parts = name.split(/[./]/).filter((part) => !part.startsWith('_'));
  return parts.map((part) => part.replace(/[_+]$/, '').replace(/^\$$/, '*').replace(/^\$/, ':')).join('/');
}

import type { OutboundCall } from '../analysis/inventory';
import { relativePath } from '../workspace/paths';

/** What a call's figures are kept under. It holds no line number, so that it outlasts edits. */
export function endpointName({ request, at, paths }: OutboundCall, serviceFolder: string): string {
  const { method = '*' } = request;
  const path = request.path?.replace(/[?#].*/s, '') ?? '';
  if (/[^*/]/.test(path)) return `${method} ${path}`;
  const holder = paths[0]?.steps.at(-1)?.name;
  return `${method} in ${relativePath(serviceFolder, at.file)}${holder ? ` ${holder}` : ''}`;
}

/** What a dependency's figures are kept under. A name such as `url` means another host in another file. */
export function dependencyName({ dependency, at }: OutboundCall, serviceFolder: string): string {
  const { name, namedBy, expression } = dependency;
  const isLocal = namedBy === 'code' && expression === undefined && !name.startsWith('the hosts of');
  return isLocal ? `${name} in ${relativePath(serviceFolder, at.file)}` : name;
}

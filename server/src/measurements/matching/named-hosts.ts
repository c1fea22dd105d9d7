import picomatch from 'picomatch';
import type { OutboundCall } from '../../analysis/inventory';
import { serviceWordsIn } from '../../catalog/service-hosts';
import { listsHost } from '../../workspace/config/hosts';
import type { Workspace } from '../../workspace/workspace';

/** Whether the code, or seawall.json, says that a call goes to the host. */
export function namesHost(workspace: Workspace, { dependency, at }: OutboundCall, host: string): boolean {
  const { name, namedBy, hosts = [] } = dependency;
  const fits = (written: string): boolean =>
    written === host ||
    (written.includes('*') &&
      [host, host.replace(/:\d+$/, '')].some((each) => picomatch.isMatch(each, written)));
  if (namedBy === 'service') {
    const labels = serviceWordsIn(host);
    return name
      .toLowerCase()
      .split(/\W+/)
      .every((word) => labels.includes(word));
  }
  return (
    [name, ...hosts].some(fits) || listsHost(workspace.configFor(at.file).config.dependencies, name, host)
  );
}

/** Whether the call may go to a host that neither the code nor seawall.json names. */
export function hasOpenHost(workspace: Workspace, { dependency, at }: OutboundCall): boolean {
  const { name, namedBy, hostVaries } = dependency;
  if (namedBy === 'host') return hostVaries && !name.includes('*');
  return hostVaries || !workspace.configFor(at.file).config.dependencies[name]?.hosts?.length;
}

import ts from 'typescript';
import type { LibraryCall } from '../calls/library-call';
import { accessesInProject } from '../graph/references';
import { resolveCallees } from '../graph/resolve';
import { callOf, assignmentTo } from '../syntax/nodes';
import { evaluate, argumentOf } from '../values/evaluate';
import { invocationOf } from '../values/frames';
import { type Values, ofKind, trailOf, type External, madeBy } from '../values/value';

/** What is assigned or passed to a member of a call's client, as in `client.defaults.timeout = ms`, in any file. */
export function settingsOf(
  found: LibraryCall,
  member: string,
  style: 'assignment' | 'call',
): { setting: ts.Node; values: Values }[] {
  const { project } = found.call.frame;
  const names = member.split('.');
  const setters = project.remember(settingsOf, member, () =>
    accessesInProject(
      project,
      names.at(-1) ?? member,
      new RegExp(`\\.${names.join('\\s*\\.')}\\s*[=(]`),
    ).flatMap(({ node, frame }) => {
      const setting = style === 'call' ? callOf(node) : assignmentTo(node);
      if (!setting) return [];
      const values = ts.isBinaryExpression(setting)
        ? evaluate(setting.right, frame)
        : argumentOf(invocationOf({ node: setting, frame }), 0);
      const targets = ofKind(resolveCallees(evaluate(node, frame)), 'external').filter(({ path }) =>
        path.endsWith(member),
      );
      return targets.map((target) => ({ client: trailOf(target).at(-1 - names.length), setting, values }));
    }),
  );
  return setters.filter(({ client, setting }) => client && reaches(client, setting, found));
}

/** A setting on the module's own client also reaches the clients that are made from it afterwards. */
function reaches(target: External, setting: ts.Node, { client, entry }: LibraryCall): boolean {
  const own = client.value;
  if (entry.id === 'nest-http')
    return (
      target.module === own.module ||
      (target.module === 'axios' && target.path === '' && client.creations.length === 0)
    );
  if (target.module !== own.module) return false;
  // A setter that returns its client, as in `agent().timeout(ms)`.
  if (trailOf(own).some((step) => madeBy(step)?.node === setting)) return true;
  const made = madeBy(own)?.node;
  if (target.path !== '' || own.path === '') return target.path === own.path && madeBy(target)?.node === made;
  const isMadeEarlier = made?.getSourceFile() === setting.getSourceFile() && made.pos < setting.pos;
  const isInherited = entry.derivations !== undefined || entry.id === 'aws-v2';
  return isInherited && !isMadeEarlier;
}

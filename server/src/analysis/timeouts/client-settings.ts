import ts from 'typescript';
import type { LibraryCall } from '../clients/library-call';
import { append } from '../../collections';
import type { Project } from '../project';
import { accessesInProject } from '../graph/references';
import { resolveCallees } from '../graph/resolve';
import { callOf, assignmentTo } from '../../syntax/nodes';
import { query } from '../query';
import { evaluate, argumentOf } from '../values/evaluate';
import { invocationOf } from '../values/frames';
import { type Values, ofKind, prefixesOf, type External, madeBy } from '../values/value';

interface Setter {
  client: External;
  setting: ts.Node;
  values: Values;
}

type Style = 'assignment' | 'call';

/** What is assigned or passed to a member of a call's client, as in `client.defaults.timeout = ms`, in any file. */
export function settingsOf(found: LibraryCall, member: string, style: Style): Setter[] {
  const { project } = found.call.frame;
  const byMaker = settersOf(project, member, style);
  const makers = new Set([undefined, ...prefixesOf(found.client.value).map((step) => madeBy(step)?.node)]);
  return [...makers]
    .flatMap((maker) => byMaker.get(maker) ?? [])
    .filter(({ client, setting }) => reaches(client, setting, found));
}

/** By the call that made their client. */
const settersOf = query(
  (project: Project, member: string, style: Style): Map<ts.Node | undefined, Setter[]> => {
    const names = member.split('.');
    const written = new RegExp(`\\.${names.join('\\s*\\.')}\\s*[=(]`);
    const byMaker = new Map<ts.Node | undefined, Setter[]>();
    for (const { node, frame } of accessesInProject(project, names.at(-1) ?? member, written)) {
      const setting = style === 'call' ? callOf(node) : assignmentTo(node);
      if (!setting) continue;
      const values = ts.isBinaryExpression(setting)
        ? evaluate(setting.right, frame)
        : argumentOf(invocationOf({ node: setting, frame }), 0);
      for (const target of ofKind(resolveCallees(evaluate(node, frame)), 'external')) {
        const client = target.path.endsWith(member) ? prefixesOf(target).at(-1 - names.length) : undefined;
        if (client) append(byMaker, madeBy(client)?.node, { client, setting, values });
      }
    }
    return byMaker;
  },
);

/** A setting on the module's own client also reaches the clients that are made from it afterwards. */
function reaches(target: External, setting: ts.Node, { client, entry }: LibraryCall): boolean {
  const own = client.value;
  if (entry.wrapsDefaultOf)
    return (
      target.module === own.module ||
      (target.module === entry.wrapsDefaultOf && target.path === '' && client.creations.length === 0)
    );
  if (target.module !== own.module) return false;
  // A setter that returns its client, as in `agent().timeout(ms)`.
  if (prefixesOf(own).some((step) => madeBy(step)?.node === setting)) return true;
  const isTarget = (step: External): boolean =>
    step.path === target.path && madeBy(step)?.node === madeBy(target)?.node;
  if (entry.inheritsSettings && target.path !== '') return prefixesOf(own).some(isTarget);
  const made = madeBy(own)?.node;
  if (target.path !== '' || own.path === '') return target.path === own.path && madeBy(target)?.node === made;
  const isMadeEarlier = made?.getSourceFile() === setting.getSourceFile() && made.pos < setting.pos;
  const isInherited = entry.derivations !== undefined || entry.inheritsSettings === true;
  return isInherited && !isMadeEarlier;
}

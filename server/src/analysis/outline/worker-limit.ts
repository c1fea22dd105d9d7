import ts from 'typescript';
import { matches } from '../../catalog/lookup';
import { WORKERS } from '../../catalog/sharing';
import { callsWithin } from '../../syntax/file-index';
import { calleeName, isCall, spanOf, type CallNode } from '../../syntax/nodes';
import { valuesAt } from '../entry-points/places';
import type { EntryPoint } from '../inventory';
import type { WorkerLimit } from '../outline';
import type { Project } from '../project';
import { invocationOf, openPoint } from '../values/frames';
import { numberIn, stringsIn } from '../values/value';

/** Nothing where the library sets no limit, or is not known. */
export function workerLimitOf(
  project: Project,
  source: ts.SourceFile,
  entry: EntryPoint,
): WorkerLimit | undefined {
  for (const node of takersOf(source, entry)) {
    const worker = WORKERS.find(
      ({ framework, name }) => framework === entry.framework && matches(name, calleeName(node) ?? ''),
    );
    if (!worker) continue;
    const setter = worker.setBy
      ? callsWithin(source).find((each) => calleeName(each) === worker.setBy)
      : undefined;
    const call = invocationOf(openPoint(project, setter ?? node));
    const where = { at: spanOf(call.node.expression), isPerQueue: worker.isPerQueue };
    for (const place of setter ? [{ argument: 0 }] : worker.places) {
      if (call.args.length + place.argument < 0) continue;
      const values = valuesAt(call, place);
      const digits = stringsIn(values).find((text) => /^\d+$/.test(text));
      const size = numberIn(values) ?? (digits === undefined ? undefined : Number(digits));
      // A queue's name may stand where the number would.
      const isSet = values.some(
        ({ kind }) => kind === 'unknown' || kind === 'external' || kind === 'parameter',
      );
      if (size !== undefined || (isSet && node.getText().match(/concurren|Size|prefetch|process\(/i)))
        return size === 0 ? undefined : { size, isDefault: false, ...where };
    }
    return worker.default === undefined ? undefined : { size: worker.default, isDefault: true, ...where };
  }
  return undefined;
}

/** The call that takes the handler, or the decorators of its method and then of its class. */
function takersOf(source: ts.SourceFile, { at }: EntryPoint): CallNode[] {
  const holds = (node: ts.Node): boolean => node.pos <= at.start && at.end <= node.end;
  const call = callsWithin(source).findLast(holds);
  const holder = source.statements.filter(ts.isClassDeclaration).find(holds);
  const method = holder?.members.filter(ts.isMethodDeclaration).find(({ name }) => holds(name));
  if (!holder || !method) return call ? [call] : [];
  // A listener of a worker's events is decorated too, and takes no place in the worker.
  const decorators = ts.getDecorators(method) ?? ts.getDecorators(holder) ?? [];
  return decorators.map(({ expression }) => expression).filter(isCall);
}

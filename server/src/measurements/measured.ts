import type { EntryPoint, OutboundCall } from '../analysis/inventory';
import { processOf } from '../workspace/processes';
import type { CallFigures, RouteFigures, ServiceFigures } from '../workspace/config/measurements-file';
import { folderOf, relativePath } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';
import { dependencyName, endpointName } from './names';

export type Measured = CallFigures;
export type MeasuredRoute = RouteFigures;
export type MeasuredBy = Measured['by'];

interface MeasuredService {
  /** The one that holds its figures. */
  file: string;
  folder: string;
  figures: ServiceFigures;
}

/** The figures of the call's own endpoint where that could be told, and else its dependency's. */
export function measuredCall(workspace: Workspace, call: OutboundCall): Measured | undefined {
  return measuredEndpoint(workspace, call) ?? measuredDependency(workspace, call);
}

export function measuredEndpoint(workspace: Workspace, call: OutboundCall): Measured | undefined {
  return busiest(workspace, call, ({ folder, figures }) =>
    own(own(figures.endpoints, dependencyName(call, folder)), endpointName(call, folder)),
  );
}

export function measuredDependency(workspace: Workspace, call: OutboundCall): Measured | undefined {
  return busiest(workspace, call, ({ folder, figures }) =>
    own(figures.dependencies, dependencyName(call, folder)),
  );
}

export function measuredRoute(workspace: Workspace, entry: EntryPoint): MeasuredRoute | undefined {
  return own(measuredService(workspace, entry.at.file)?.figures.routes, entry.name);
}

export function measuredService(workspace: Workspace, file: string): MeasuredService | undefined {
  const stored = workspace.measurementsFor(file);
  if (!stored) return undefined;
  const { folder } = processOf(workspace, file);
  const figures = own(stored.measurements.services, relativePath(folderOf(stored.file), folder) || '.');
  return figures && { file: stored.file, folder, figures };
}

/** A call in a shared package is measured in each service that reaches it. */
function busiest(
  workspace: Workspace,
  { at, paths }: OutboundCall,
  figuresIn: (service: MeasuredService) => Measured | undefined,
): Measured | undefined {
  const files = new Set([at.file, ...paths.flatMap(({ entry }) => entry?.at.file ?? [])]);
  return [...files]
    .flatMap((file) => measuredService(workspace, file) ?? [])
    .flatMap((service) => figuresIn(service) ?? [])
    .sort((first, second) => second.calls - first.calls)[0];
}

function own<Value>(record: Record<string, Value> | undefined, key: string): Value | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

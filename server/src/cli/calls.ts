import { Option, type Command } from 'commander';
import type { OutboundCall } from '../analysis/inventory';
import type { StoreClient } from '../analysis/store-client';
import { measuredCall, measuredDependency } from '../measurements/measured';
import { holdCaveats } from '../rules/hold-wording';
import { counted } from '../rules/wording';
import { factsAbout, type Fact } from '../summary/call-facts';
import { calleeOf, coverageOf, dependenciesByNeed, type DependencyCalls } from '../summary/coverage';
import { measuredFacts } from '../summary/measured-facts';
import { factsAboutStore, storesByNeed, type StoreClients } from '../summary/store-facts';
import type { Workspace } from '../workspace/workspace';
import { blindSpotsAsJson, blindSpotsAsText, unknownsLine, unknownsOf } from './blind-spots';
import { jsonPlace } from './positions';
import { reportOnReview, type ReviewedFile } from './review-targets';
import { storeClientAsJson } from './store-json';
import { shownPlace, type ReviewOptions } from './targets';
import { asJson, colour, plain, table } from './terminal';

interface CallsOptions extends ReviewOptions {
  format: 'text' | 'json';
}

interface Located {
  workspace: Workspace;
  call: OutboundCall;
}

interface LocatedStore {
  workspace: Workspace;
  client: StoreClient;
}

export function addCallsCommand(program: Command): void {
  program
    .command('calls')
    .description('list every outbound call and store client by dependency, and the blind spots')
    .argument('[path...]', 'files or folders (default: the working directory)')
    .addOption(
      new Option('--format <format>', 'how to print the list').choices(['text', 'json']).default('text'),
    )
    .action(listCalls);
}

function listCalls(paths: string[], { format, ...options }: CallsOptions): void {
  reportOnReview(paths, options, (files) => ({ lines: listOf(files, format), exitCode: 0 }));
}

function listOf(files: ReviewedFile[], format: CallsOptions['format']): string[] {
  const calls: Located[] = [];
  for (const { workspace, inventory } of files) {
    inventory?.calls.forEach((call) => calls.push({ workspace, call }));
  }
  const dependencies = dependenciesByNeed(calls, ({ call }) => call);
  const clients = files.flatMap(
    ({ workspace, inventory }) => inventory?.stores.map((client) => ({ workspace, client })) ?? [],
  );
  const stores = storesByNeed(clients, ({ client }) => client);
  if (format === 'json')
    return asJson({
      version: 1,
      dependencies: [...dependencies.map(dependencyAsJson), ...stores.map(storeAsJson)],
      blindSpots: blindSpotsAsJson(files),
      summary: unknownsOf(files),
    });
  const total = `${counted(dependencies.flatMap((each) => each.calls).length, 'call')} to ${counted(dependencies.length, 'dependency', 'dependencies')}.`;
  return [
    ...dependencies.flatMap(dependencyAsText),
    ...stores.flatMap(storeAsText),
    ...blindSpotsAsText(files),
    ...unknownsLine(files),
    clients.length > 0
      ? `${total} ${counted(clients.length, 'client')} of stores, queues and sockets.`
      : total,
  ];
}

function dependencyAsText({ name, calls }: DependencyCalls<Located>): string[] {
  const lines = calls.flatMap(({ workspace, call }) =>
    factsAsText(workspace, call, [...factsAbout(call), ...measuredFacts(workspace, call)]),
  );
  return [colour.bold(`${plain(name)} (${counted(calls.length, 'call')})`), ...lines, ''];
}

function storeAsText({ name, kind, clients }: StoreClients<LocatedStore>): string[] {
  const lines = clients.flatMap(({ workspace, client }) =>
    factsAsText(workspace, client, factsAboutStore(client)),
  );
  return [colour.bold(`${plain(name)} (${kind}, ${counted(clients.length, 'client')})`), ...lines, ''];
}

function factsAsText(workspace: Workspace, item: OutboundCall | StoreClient, facts: Fact[]): string[] {
  return [
    `  ${plain(shownPlace(workspace, item.at))}  ${colour.cyan(plain(calleeOf(item, workspace)))}`,
    ...table(
      facts.map(({ label, text, at }) => [
        '  ',
        label,
        at ? `${text}, at ${shownPlace(workspace, at)}` : text,
      ]),
    ),
  ];
}

function dependencyAsJson({ name, calls }: DependencyCalls<Located>): object {
  const [measured] = calls
    .flatMap(({ workspace, call }) => measuredDependency(workspace, call) ?? [])
    .sort((first, second) => second.calls - first.calls);
  return { name, kind: 'service', measured, calls: calls.map(callAsJson) };
}

function storeAsJson({ name, kind, clients }: StoreClients<LocatedStore>): object {
  return {
    name,
    kind,
    calls: [],
    clients: clients.map(({ workspace, client }) => storeClientAsJson(workspace, client)),
  };
}

function callAsJson({ workspace, call }: Located): object {
  const { at, client, effect, timeout, attempts, holdMs, breaker, bulkhead, paths } = call;
  const coverage = coverageOf(call);
  const reasonOf = (protection: object): unknown =>
    'reason' in protection ? protection.reason : 'note' in protection ? protection.note : undefined;
  const present = timeout.state === 'present' ? timeout : undefined;
  return {
    ...jsonPlace(workspace, at),
    client,
    outsideVersion: call.outsideVersion,
    effect,
    timeout: {
      state: coverage.timeout,
      ms: present?.ms,
      setAt: present?.setAt && jsonPlace(workspace, present.setAt),
      reason: reasonOf(timeout),
    },
    attempts: attempts.count,
    holdMs,
    holdCaveats: holdCaveats(call),
    breaker: { state: coverage.breaker, reason: reasonOf(breaker) },
    bulkhead: { state: coverage.bulkhead, reason: reasonOf(bulkhead) },
    entryPoints: [...new Set(paths.flatMap(({ entry }) => entry?.name ?? []))],
    measured: measuredCall(workspace, call),
  };
}

import { Option, type Command } from 'commander';
import type { OutboundCall } from '../analysis/inventory';
import { holdCaveats } from '../rules/hold-wording';
import { counted } from '../rules/wording';
import { factsAbout } from '../summary/call-facts';
import { calleeOf, coverageOf, dependenciesByNeed, type DependencyCalls } from '../summary/coverage';
import type { Workspace } from '../workspace/workspace';
import { blindSpotsAsJson, blindSpotsAsText, unknownsLine, unknownsOf } from './blind-spots';
import { jsonPlace } from './positions';
import { reportOnReview, type ReviewedFile } from './review-targets';
import { shownPlace, type ReviewOptions } from './targets';
import { asJson, colour, plain, table } from './terminal';

interface CallsOptions extends ReviewOptions {
  format: 'text' | 'json';
}

interface Located {
  workspace: Workspace;
  call: OutboundCall;
}

export function addCallsCommand(program: Command): void {
  program
    .command('calls')
    .description('list every outbound call by dependency, and the blind spots')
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
  if (format === 'json')
    return asJson({
      version: 1,
      dependencies: dependencies.map(dependencyAsJson),
      blindSpots: blindSpotsAsJson(files),
      summary: unknownsOf(files),
    });
  const total = `${counted(dependencies.flatMap((each) => each.calls).length, 'call')} to ${counted(dependencies.length, 'dependency', 'dependencies')}.`;
  return [
    ...dependencies.flatMap(dependencyAsText),
    ...blindSpotsAsText(files),
    ...unknownsLine(files),
    total,
  ];
}

function dependencyAsText({ name, calls }: DependencyCalls<Located>): string[] {
  const lines = calls.flatMap(({ workspace, call }) => [
    `  ${plain(shownPlace(workspace, call.at))}  ${colour.cyan(plain(calleeOf(call, workspace)))}`,
    ...table(
      factsAbout(call).map(({ label, text, at }) => [
        '  ',
        label,
        at ? `${text}, at ${shownPlace(workspace, at)}` : text,
      ]),
    ),
  ]);
  return [colour.bold(`${plain(name)} (${counted(calls.length, 'call')})`), ...lines, ''];
}

function dependencyAsJson({ name, calls }: DependencyCalls<Located>): object {
  return { name, calls: calls.map(callAsJson) };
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
  };
}

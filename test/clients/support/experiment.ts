import { setTimeout as sleep } from 'node:timers/promises';
import type { CallForm, ClientEntry, OptionScope } from '../../../server/src/catalog/client-entry';
import { matches } from '../../../server/src/catalog/lookup';
import { fillerFor, signaturesOf } from '../../../server/src/catalog/signatures';
import type { Driver, Options, SampleCall } from './driver';
import { startServer, type Behaviour, type Protocol, type Server } from './servers';

export interface Subject {
  entry: ClientEntry;
  driver: Driver;
  sample: SampleCall;
  form: CallForm;
}

export interface Setting {
  on: OptionScope | number;
  option: string;
  /** A function, as signals and deadlines start to run when they are made. */
  value: () => unknown;
}

export interface Experiment {
  behaviour: Behaviour;
  waitMs: number;
  settings?: Setting[];
  protocol?: Protocol;
  /** How many calls are made at once. */
  calls?: number;
  /** Follows the sample's arguments. */
  lastArgument?: () => unknown;
  onClient?: (client: any) => void;
  onResult?: (result: any) => unknown;
}

export interface Outcome {
  state: 'waiting' | 'resolved' | 'rejected';
  value?: any;
  elapsedMs: number;
  requests: number;
  /** The time from each request to the next. */
  gapsMs: number[];
}

/** The form that the analysis would choose for a sample. */
export function formOf(entry: ClientEntry, sample: SampleCall): CallForm {
  const args: any[] = sample.args?.({ url: 'http://127.0.0.1', port: 80, requests: 0, times: [] }) ?? [];
  const [first] = args;
  const form = entry.calls.find(
    ({ path, firstArgument, argumentCount, unlessOff, options = 0 }) =>
      (!unlessOff || args[options]?.[unlessOff] !== false) &&
      matches(path, sample.path) &&
      argumentCount === undefined &&
      (!firstArgument ||
        (firstArgument === 'object'
          ? typeof first === 'object'
          : matches(firstArgument, first?.constructor.name ?? ''))),
  );
  if (!form || matches(entry.localCalls, sample.path))
    throw new Error(`${entry.id} has no call ${sample.path}`);
  return form;
}

export async function run(subject: Subject, experiment: Experiment): Promise<Outcome> {
  const { driver, sample } = subject;
  const { behaviour, waitMs, settings = [], calls = 1, onClient, onResult = (result) => result } = experiment;
  const server = await startServer(
    experiment.protocol ?? driver.protocol ?? 'http',
    behaviour,
    driver.downBody,
  );
  const finish = sample.finish ?? driver.finish ?? (async (result) => result);
  const started = performance.now();
  const client = driver.client(server, optionsFrom(settings, 'client', driver, driver.quickRetries));
  onClient?.(client);
  const args = argumentsFor(subject, server, settings);
  if (experiment.lastArgument) args.push(experiment.lastArgument());
  const ends = Array.from({ length: calls }, () =>
    finish(onResult(invoke(client, sample, args, server))).then(
      (value) => ({ state: 'resolved' as const, value }),
      (value) => ({ state: 'rejected' as const, value }),
    ),
  );
  const end = await Promise.race([...ends, sleep(waitMs, { state: 'waiting' as const }, { ref: false })]);
  const gapsMs = server.times.slice(1).map((time, index) => time - server.times[index]!);
  return { ...end, elapsedMs: performance.now() - started, requests: server.requests, gapsMs };
}

function argumentsFor({ driver, sample, form }: Subject, server: Server, settings: Setting[]): unknown[] {
  const [signature] = form.signatures ? signaturesOf(form.signatures, sample.path, undefined) : [];
  const { options, filler } =
    signature === undefined ? form : { options: signature.length, filler: fillerFor(signature) };
  const args = sample.args?.(server) ?? [];
  for (const on of new Set(settings.map((setting) => setting.on))) {
    if (on === 'client') continue;
    const index = on === 'call' ? options : on;
    if (index === undefined) throw new Error(`${sample.path} takes no options`);
    while (args.length < index) args.push(filler && JSON.parse(filler));
    args[index] = optionsFrom(settings, on, driver, args[index] as Options);
  }
  return args;
}

function optionsFrom(
  settings: Setting[],
  place: OptionScope | number,
  driver: Driver,
  base: Options = {},
): Options {
  const options = copy(base);
  for (const { on, option, value } of settings) if (on === place) setAt(options, option, value());
  for (const [option, make] of Object.entries(driver.instances ?? {})) {
    const given = valueAt(options, option);
    if (given) setAt(options, option, make(given));
  }
  return options;
}

function copy(value: any): any {
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, copy(each)]));
}

function invoke(client: any, { path, invoke }: SampleCall, args: unknown[], server: Server): unknown {
  if (invoke) return invoke(client, args, server);
  if (path === '') return client(...args);
  const names = path.split('.');
  const last = names.pop()!;
  const owner = names.reduce(
    (at, name) => (name.endsWith('()') ? at[name.slice(0, -2)]('x') : at[name]),
    client,
  );
  return owner[last](...args);
}

export function valueAt(value: any, path: string): any {
  return path.split('.').reduce((at, name) => at?.[name], value);
}

export function setAt(target: any, path: string, value: unknown) {
  const names = path.split('.');
  const last = names.pop()!;
  names.reduce((at, name) => (at[name] ??= {}), target)[last] = value;
}

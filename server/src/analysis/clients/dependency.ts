import ts from 'typescript';
import { matches, matchWhole, packageNameOf } from '../../catalog/lookup';
import { listsHost } from '../../workspace/config/hosts';
import type { Config } from '../../workspace/config/schema';
import { uniqueBy } from '../../collections';
import { declarationOf } from '../../syntax/scopes';
import type { ValueReader } from '../graph/value-reader';
import type { Dependency } from '../inventory';
import type { Project } from '../project';
import { argumentOf } from '../values/evaluate';
import { GLOBALS, stringsIn, type Value, type Values } from '../values/value';
import { addressesOf, configurationKeyOf, environmentNameOf, hostIn, pathIn, type Address } from './address';
import { servesSeveralInstances, withInjectedClients } from './injected-clients';
import type { LibraryCall } from './library-call';
import { providerOf } from './model-provider';
import { optionAt, writtenOption } from './options';

const LONGEST_LABEL = 48;
/** As in `env.A || env.B || 'https://…'`. More readings than this are different dependencies. */
const LONGEST_DEFAULT_CHAIN = 3;

/** Every dependency that a call may reach, before seawall.json and comments have their say. */
export function dependenciesOf(calls: LibraryCall[], reader: ValueReader): Dependency[] {
  const all = calls.flatMap(withInjectedClients).flatMap((found) => {
    const general = found.entry.providers && configuredService(found);
    return general ? [general] : candidatesFor(found, reader);
  });
  return uniqueBy(all, ({ name }) => name);
}

/** seawall.json may describe all the providers of a client under the client's general name. */
function configuredService({ call, entry }: LibraryCall): Dependency | undefined {
  const general: Dependency = { name: entry.service ?? '', namedBy: 'service', hostVaries: false };
  const { config } = call.frame.project.workspace.configFor(call.node.getSourceFile().fileName);
  return asConfigured(general, config) === general ? undefined : general;
}

export function requestAddresses(found: LibraryCall, reader: ValueReader): Address[] {
  const { url } = found.form;
  if (url === undefined) return [];
  const { project } = found.call.frame;
  const given =
    typeof url === 'number'
      ? argumentOf(found.call, url)
      : optionAt(found, 'call', url, reader).flatMap(({ values }) => values);
  const fromParts = given.some(({ kind }) => kind === 'object')
    ? addressFromParts(given, reader, project)
    : [];
  return fromParts.length > 0 ? fromParts : addressesOf(given, reader, project);
}

/** `{ hostname, port, path }`, as node:http takes it. */
function addressFromParts(options: Values, reader: ValueReader, project: Project): Address[] {
  const part = (name: string): Values =>
    reader.option(options, name).flatMap(({ node, values }) => (node ? values : []));
  const [port] = part('port').flatMap((value) => (value.kind === 'constant' ? [`:${value.value}`] : []));
  const [path = ''] = stringsIn(part('path'));
  return addressesOf([...part('hostname'), ...part('host')], reader, project).map(({ text, hole }) => ({
    text: `//${text}${port ?? ''}${path}`.replace('//', 'http://'),
    hole,
  }));
}

export function baseAddresses(found: LibraryCall, reader: ValueReader): Address[] {
  const options = (found.entry.addressOptions ?? []).flatMap((option) =>
    writtenOption(found, option, reader),
  );
  const argument = found.client.creations.findLast(({ address }) => address)?.address ?? [];
  const values = [
    ...options.flatMap((slot) => slot.values),
    ...argument,
    ...(providerOf(found, reader)?.addresses ?? []),
  ];
  return addressesOf(values, reader, found.call.frame.project).map(({ text, hole }) => ({
    text: /:\/\/|^\.?\//.test(text) ? text : `http://${text}`,
    hole,
  }));
}

function candidatesFor(found: LibraryCall, reader: ValueReader): Dependency[] {
  const bases = baseAddresses(found, reader);
  const mayBeAbsolute = bases.length === 0 || stringsOrText(found);
  const own =
    mayBeAbsolute && !(found.entry.service && bases.length === 0 && found.form.url === undefined)
      ? requestAddresses(found, reader)
      : [];
  const absolute = own.filter((address) => hostIn(address) ?? (address.hole && bases.length === 0));
  const addresses = absolute.length > 0 ? absolute : bases;
  const service = serviceOf(found);

  // A host beside a variable is that variable's default, for development.
  const variables = addresses.flatMap(({ hole }) => (hole && environmentNameOf(hole)) ?? []);
  const hosts = addresses.flatMap((address) => hostIn(address) ?? []);
  // Some callers name a host, and others hand over one that comes from data.
  const isOpen =
    found.form.url !== undefined &&
    addresses.some((address) => address.hole && !hostIn(address) && isData(address.hole));
  const named = [
    ...variables.map((name): Dependency => ({ name, namedBy: 'environment', hostVaries: false })),
    ...hosts.map((name): Dependency => ({ name, namedBy: 'host', hostVaries: isOpen || name.includes('*') })),
  ];
  const isOneChain =
    variables.length > 0 &&
    new Set([...variables, ...hosts]).size <= LONGEST_DEFAULT_CHAIN &&
    !(new Set(variables).size > 1 && servesSeveralInstances([found]));
  // One subclass writes its host out, and another is handed its own.
  const unnamed = addresses.flatMap((each) =>
    each.hole && !hostIn(each) && !environmentNameOf(each.hole) ? each.hole : [],
  );
  if (named.length > 0 && addresses === bases && unnamed.length > 0 && servesSeveralInstances([found]))
    return [...named, ...unnamed.map((hole) => namedByCode(hole, found, true))];
  if (named.length > 0) return isOneChain ? named.slice(0, 1) : named;
  const provider = providerOf(found, reader)?.service;
  if (provider) return [{ name: provider, namedBy: 'service', hostVaries: false }];
  if (service) return [{ name: service, namedBy: 'service', hostVaries: !!found.entry.hostVaries }];
  const holes = addresses.flatMap(({ hole }) => hole ?? []);
  return holes.length > 0
    ? holes.map((hole) => namedByCode(hole, found, bases.length > 0))
    : [namedByCode(undefined, found, true)];
}

const SETTING = /config|env\b|settings|options|base_?url/i;

/** As in `const url = `${settings.url}/send``, where the start of the text is what counts. */
function readsSetting(argument: ts.Expression | undefined): boolean {
  const declaration = argument && ts.isIdentifier(argument) ? declarationOf(argument) : undefined;
  const written = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : argument;
  const base = written && ts.isNewExpression(written) ? written.arguments?.at(-1) : written;
  return SETTING.test(base?.getText().split(/[/,]/)[0] ?? '');
}

function isData(hole: Value): boolean {
  const isSetting = SETTING.test(labelOf(hole) ?? '');
  const isDefaulted = hole.kind === 'parameter' && hole.hasDefault;
  return !isSetting && !isDefaulted && !environmentNameOf(hole) && !configurationKeyOf(hole);
}

/** With a base URL, only a URL that is written out is worth checking for a host of its own. */
function stringsOrText({ call, form }: LibraryCall): boolean {
  return (
    typeof form.url !== 'number' ||
    argumentOf(call, form.url).some(({ kind }) => kind === 'constant' || kind === 'text')
  );
}

function serviceOf({ entry, client }: LibraryCall): string | undefined {
  const name = packageNameOf(client.value.module);
  const group = entry.packages.flatMap((pattern) =>
    typeof pattern === 'string' ? [] : (matchWhole(pattern, name)?.[1] ?? []),
  )[0];
  const madePath = client.value.path.replace(/!$/, '()');
  const form = entry.clients.find(({ path }) => matches(path, madePath));
  const made = form && matchWhole(form.path, madePath)?.[1];
  return (form?.service ?? entry.service)?.replace('$1', (group ?? made ?? '').toLowerCase()).trim();
}

const URL_PART = /\.(toString\(\)|href|origin|host(name)?)$/;

function namedByCode(
  hole: Value | undefined,
  { call, client, entry, form }: LibraryCall,
  isFixed: boolean,
): Dependency {
  const key = hole && configurationKeyOf(hole);
  const argument = typeof form.url === 'number' && !isFixed ? call.args[form.url] : undefined;
  const receiver = ts.isPropertyAccessExpression(call.node.expression)
    ? call.node.expression.expression
    : undefined;
  const label = [
    key,
    hole && labelOf(hole),
    argument?.getText(),
    client.value.path === '' ? undefined : receiver?.getText(),
  ].find((text) => text && text.length <= LONGEST_LABEL && !/[\r\n]/.test(text));
  return {
    name: label?.replace(URL_PART, '') ?? `the ${entry.label} target`,
    namedBy: 'code',
    hostVaries: !isFixed && !key,
    isHostSupplied: (!isFixed && hole && isData(hole) && !readsSetting(argument)) || undefined,
  };
}

function labelOf(value: Value): string | undefined {
  if (value.kind === 'unknown') return value.origin?.getText();
  if (value.kind === 'external')
    return value.module === GLOBALS || /[(<]/.test(value.path) ? undefined : value.path;
  if (value.kind !== 'parameter') return undefined;
  const name = ts.isIdentifier(value.node.name) ? value.node.name.text : '';
  return [name, value.path].filter(Boolean).join('.');
}

export function requestPathOf(found: LibraryCall, reader: ValueReader): string | undefined {
  const [own] = requestAddresses(found, reader);
  const [base] = own && hostIn(own) ? [] : baseAddresses(found, reader);
  const prefix = (base && pathIn(base)?.replace(/\/$/, '')) ?? '';
  const path = own && (pathIn(own) ?? (base && !own.hole ? `/${own.text}` : undefined));
  return path && prefix + path;
}

/** Gives a dependency the name and figures that seawall.json has for it. */
export function asConfigured(found: Dependency, { dependencies }: Config): Dependency {
  const [name, configured] =
    Object.entries(dependencies).find(
      ([key, { env = [], sdks = [] }]) =>
        key === found.name ||
        [...env, ...sdks].includes(found.name) ||
        (found.namedBy !== 'code' && listsHost(dependencies, key, found.name)),
    ) ?? [];
  if (name === undefined || !configured) return found;
  const { p50Ms, p99Ms, service } = configured;
  return {
    name,
    namedBy: found.namedBy === 'comment' ? 'comment' : 'configuration',
    hostVaries: false,
    p50Ms,
    p99Ms,
    service,
  };
}

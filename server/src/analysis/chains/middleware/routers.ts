import ts from 'typescript';
import { frameworkById, matches, packageNameOf } from '../../../catalog/lookup';
import { MIDDLEWARE } from '../../../catalog/middleware';
import { calleeName, callOf, ownerOf, receiverOf, unwrap, type Owner } from '../../../syntax/nodes';
import { declarationOf } from '../../../syntax/scopes';
import { accessesInProject } from '../../graph/references';
import { calleesOf, resolve } from '../../graph/resolve';
import { optionOf } from '../../guards/settings';
import type { EntryPoint } from '../../inventory';
import type { Project } from '../../project';
import { query } from '../../query';
import { argumentOf, evaluate } from '../../values/evaluate';
import { invocationOf } from '../../values/frames';
import { elementsOf } from '../../values/members';
import { parametersOf } from '../../values/parameters';
import { madeBy, ofKind, prefixesOf, stringsIn, type Invocation, type Values } from '../../values/value';
import { holdAmong, type Hold } from './holding';

/** The call that makes a router or, in a plug-in, the parameter that is given one. */
type Router = ts.Node;

/** The hold around the handler that a call registers: from its own arguments, its chain, or its routers. */
export function holdAroundRoute(route: Invocation, handler: Owner, entry: EntryPoint): Hold | undefined {
  if (calleeName(route.node) === MIDDLEWARE.addsHook) return undefined;
  const path = pathOf(route);
  const chained = ofKind(calleesOf(route), 'external')
    .flatMap(prefixesOf)
    .flatMap((step) => madeBy(step) ?? [])
    .filter((call) => calleeName(call.node) === MIDDLEWARE.adds && covers(call, path));
  const own = holdInArguments(route, handler) ?? chained.map(holdAddedBy).find(Boolean);
  // A procedure's builder is never changed, so only its own chain counts.
  if (own || frameworkById(entry.framework)?.hasProcedures) return own;
  return holdersIn(route.frame.project).length > 0 ? holdFromRouters(route, path, new Set()) : undefined;
}

function holdInArguments(route: Invocation, handler: Owner): Hold | undefined {
  const isHandler = (values: Values): boolean =>
    ofKind([...values, ...elementsOf(ofKind(values, 'array'))], 'function').some(
      ({ node }) => node === handler,
    );
  const isOptions = (index: number): boolean => ofKind(argumentOf(route, index), 'object').length > 0;
  const given = route.args.map((_, index) => argumentOf(route, index));
  const hooks = [0, 1]
    .filter(isOptions)
    .flatMap((index) => MIDDLEWARE.earlyHooks.flatMap((hook) => optionOf(route, index, hook)));
  const before = given.slice(0, given.findIndex(isHandler)).flat();
  return holdAmong(before, 'wraps') ?? (isHandler(hooks) ? undefined : holdAmong(hooks, 'hook'));
}

function holdAddedBy(call: Invocation): Hold | undefined {
  const given = call.args.flatMap((_, index) => argumentOf(call, index));
  if (calleeName(call.node) === MIDDLEWARE.adds) return holdAmong(given, 'wraps');
  const isEarly = MIDDLEWARE.earlyHooks.some((hook) => stringsIn(argumentOf(call, 0)).includes(hook));
  return isEarly ? holdAmong(given, 'hook') : undefined;
}

function callsNamed(project: Project, name: string): Invocation[] {
  return accessesInProject(project, name, new RegExp(`\\.${name}\\(`)).flatMap(({ node: access, frame }) => {
    const node = callOf(access);
    return node ? invocationOf({ node, frame }) : [];
  });
}

/** Most projects have none, and then no router is looked at. */
const holdersIn = query((project: Project): Invocation[] =>
  [MIDDLEWARE.adds, MIDDLEWARE.addsHook].flatMap((name) => callsNamed(project, name)).filter(holdAddedBy),
);

interface Mount {
  call: Invocation;
  child: Router;
  sharesScope: boolean;
}

const mountsIn = query((project: Project): Mount[] =>
  MIDDLEWARE.mounts
    .flatMap((name) => callsNamed(project, name))
    .flatMap((call) =>
      call.args
        .flatMap((_, index) => argumentOf(call, index))
        .flatMap((value) => {
          const made = madeBy(value);
          const sharesScope = value.kind === 'external' && matches(MIDDLEWARE.sharesScope, value.module);
          const plugIns = ofKind(made && sharesScope ? argumentOf(made, 0) : [value], 'function');
          const children = [
            ...plugIns.flatMap(({ node }) => parametersOf(node)[0] ?? []),
            ...makersOf([value]),
          ];
          return children.map((child) => ({ call, child, sharesScope }));
        }),
    ),
);

/** What a plug-in is given is a scope of its own, and not the router that it was registered on. */
function makersOf(values: Values): Router[] {
  return ofKind(values, 'external')
    .filter((value) => prefixesOf(value).every(({ step }) => step?.kind !== 'callback'))
    .flatMap((value) => prefixesOf(value).map(madeBy).find(Boolean)?.node ?? []);
}

function routersOf({ node, frame }: Invocation): Router[] {
  const receiver = receiverOf(node);
  if (!receiver) return [];
  const name = unwrap(receiver);
  const declaration = ts.isIdentifier(name) ? declarationOf(name) : undefined;
  const parameter = declaration && ts.isParameter(declaration) ? [declaration] : [];
  return [...parameter, ...makersOf(resolve(evaluate(receiver, frame)))];
}

function holdFromRouters(
  site: Invocation,
  path: string[] | undefined,
  seen: Set<Invocation>,
): Hold | undefined {
  if (seen.has(site)) return undefined;
  seen.add(site);
  const { project } = site.frame;
  const routers = routersOf(site);
  const isOn = (call: Invocation): boolean => routersOf(call).some((each) => routers.includes(each));
  const isSharedWith = (holder: Invocation): boolean =>
    mountsIn(project).some(
      ({ call, child, sharesScope }) => sharesScope && routersOf(holder).includes(child) && isOn(call),
    );
  const holder = holdersIn(project).find((call) =>
    calleeName(call.node) === MIDDLEWARE.addsHook
      ? isOn(call) || isSharedWith(call)
      : isOn(call) && comesBefore(call.node, site.node, routers) && covers(call, path),
  );
  if (holder) return holdAddedBy(holder);
  for (const { call, child } of mountsIn(project)) {
    if (!routers.includes(child)) continue;
    const given = call.args.map((_, index) => argumentOf(call, index));
    const beside = given.slice(
      0,
      Math.max(
        0,
        given.findIndex((values) => makersOf(values).includes(child)),
      ),
    );
    const hold =
      holdAmong(beside.flat(), 'wraps') ??
      holdFromRouters(call, path && [...(pathOf(call) ?? []), ...path], seen);
    if (hold) return hold;
  }
  return undefined;
}

/** Across functions and files, only what is added where the router is made is taken to come first. */
function comesBefore(adding: ts.Node, site: ts.Node, routers: Router[]): boolean {
  const owner = ownerOf(adding);
  if (owner === ownerOf(site)) return adding.end < site.end;
  return routers.some((router) => ownerOf(router) === owner);
}

function segmentsOf(path: string): string[] {
  return path.split('/').filter(Boolean);
}

function pathOf(call: Invocation): string[] | undefined {
  const [path] = stringsIn(resolve(argumentOf(call, 0)));
  return path === undefined ? undefined : segmentsOf(path);
}

/** Whether the path that middleware is added under, if it has one, takes in a route's. */
function covers(adding: Invocation, route: string[] | undefined): boolean {
  const first = resolve(argumentOf(adding, 0));
  const given = [...first, ...elementsOf(ofKind(first, 'array'))];
  const paths = stringsIn(given);
  if (paths.length === 0)
    return adding.args.length === 1 || given.some((each) => each.kind === 'function' || madeBy(each));
  const isWhole = ofKind(calleesOf(adding), 'external').some(({ module }) =>
    matches(MIDDLEWARE.matchesWholePath, packageNameOf(module)),
  );
  return paths.map(segmentsOf).some((pattern) => {
    const isOpen = pattern.at(-1)?.includes('*') === true;
    const wanted = isOpen ? pattern.slice(0, -1) : pattern;
    const fits = wanted.every(
      (part, index) => route?.[index] && (/^[:*]/.test(part) || part === route[index]),
    );
    return fits && (isOpen || !isWhole || wanted.length === route?.length);
  });
}

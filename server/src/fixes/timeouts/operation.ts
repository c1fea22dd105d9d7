import ts from 'typescript';
import { nodesWithin, accessOn, callOf, chainedCalls, withWrappers } from '../../analysis/syntax/nodes';
import { declarationOf } from '../../analysis/syntax/scopes';
import { isReturned } from '../../analysis/timeouts/bodies';
import { laterMentionsOf } from '../../analysis/timeouts/request-handles';
import type { OperationKind } from '../../catalog/client-entry';
import type { Draft } from '../edits/draft';
import type { Site } from '../site';

const MODEL_PATH =
  /\/(completions|v1\/(messages|responses)|generations|predictions|api\/(chat|generate))$|generateContent|\/audio\//i;

/** What the arguments of a plain HTTP call give away, the longest kind first. */
const SIGNS: [OperationKind, RegExp][] = [
  ['stream', /text\/event-stream|\bstream: true\b/],
  ['upload', /FormData\b|createReadStream|multipart\/|octet-stream|\bduplex:|onUploadProgress/],
  ['download', /responseType: ['"](arraybuffer|blob|buffer)|\.pipe\(|\bpipeline\(/],
];

/** The catalog's kind of operation, or a slower one where the code around an HTTP call shows it. */
export function operationOf(draft: Draft, site: Site): OperationKind {
  const { call, node, form } = site;
  if (call.operation !== 'request' || form.url === undefined) return call.operation;
  const uses = responseHolders(draft, site).map((holder) => useOfResponse(holder, site));
  const code = argumentCode(node.arguments ?? []);
  return (
    uses.find((use) => use === 'stream') ??
    SIGNS.find(([, sign]) => sign.test(code))?.[0] ??
    uses.find(Boolean) ??
    (MODEL_PATH.test(call.request.path ?? '') ? 'model' : 'request')
  );
}

/** The arguments' code, with that of the constants that they name. */
function argumentCode(args: readonly ts.Expression[]): string {
  const constants = args.flatMap(nodesWithin).flatMap((node) => {
    const declaration = ts.isIdentifier(node) ? declarationOf(node) : undefined;
    return declaration && (ts.isVariableDeclaration(declaration) || ts.isParameter(declaration))
      ? declaration
      : [];
  });
  return [...args, ...constants].map((node) => node.getText()).join('\n');
}

/** The call, and the calls of each function that returns its response as it is. */
function responseHolders(draft: Draft, { call, node }: Site): ts.Node[] {
  const callers = call.paths.flatMap(({ steps }) => {
    const holders: ts.Node[] = [];
    for (const { at } of steps.slice(0, -1).toReversed()) {
      const holder = holders.at(-1) ?? node;
      if (![holder, ...laterMentionsOf(holder)].some(isReturned)) break;
      if (draft.attempt(() => holders.push(callOf(draft.nodeAt(at)) ?? holder))) break;
    }
    return holders;
  });
  return [node, ...callers];
}

function useOfResponse(holder: ts.Node, { entry, call }: Site): OperationKind | undefined {
  // A wrapper's `body` is more often parsed data than a stream.
  const hasBodyStream = entry.failure.shows === 'resolves' && !call.wrapper;
  const { parent } = withWrappers(holder);
  const pattern =
    ts.isVariableDeclaration(parent) && ts.isObjectBindingPattern(parent.name) ? parent.name : undefined;
  const uses = [holder, ...laterMentionsOf(holder)].flatMap((mention) => {
    const access = accessOn(mention);
    return access ? [access.name.text, accessOn(access)?.name.text].filter(Boolean).join('.') : [];
  });
  const callbacks = chainedCalls(holder).flatMap((each) => each.arguments ?? []);
  const code = callbacks.map((each) => each.getText()).join('\n');
  const streams =
    uses.some((use) => /^body(\.(?!json|text|cancel|dump|destroy|resume)\w+)?$/.test(use)) ||
    /\.body\??\.(getReader|pipe)/.test(code) ||
    (pattern !== undefined && /\bbody\b/.test(pattern.getText()) && entry.id === 'fetch');
  if ((hasBodyStream && streams) || uses.some((use) => /^body\.(getReader|pipe)/.test(use))) return 'stream';
  const downloads = /(^|\.)(arrayBuffer|blob|buffer|bytes|pipe)\b/;
  return [...uses, code].some((use) => downloads.test(use)) ? 'download' : undefined;
}

import ts from 'typescript';
import type { OperationKind } from '../../catalog/client-entry';
import type { CallLink, CallChain } from '../chains/call-chains';
import type { OutboundCall } from '../inventory';
import { conditionsOf } from '../../syntax/control-flow';
import { callsWithin } from '../../syntax/file-index';
import {
  accessOn,
  calleeName,
  chainedCalls,
  nodesWithin,
  ownerOf,
  withWrappers,
  type CallNode,
} from '../../syntax/nodes';
import { perNode } from '../../syntax/per-node';
import { declarationOf } from '../../syntax/scopes';
import { isReturned } from '../timeouts/bodies';
import { laterMentionsOf } from '../timeouts/request-handles';
import { longLivedUseOf } from '../timeouts/streams';
import { allHold } from '../values/conditions';
import type { Invocation } from '../values/value';
import type { LibraryCall } from '../clients/library-call';
import { longPollIn, looksLikeMs } from './long-poll';
import { isModelPath, operationOf } from '../clients/operation';
import { isUsedAsStream } from './stream-handle';

/** What the arguments of a plain HTTP call give away, the longest kind first. */
const SIGNS: [OperationKind, RegExp][] = [
  ['stream', /text\/event-stream|\bstream: true\b/],
  ['upload', /FormData\b|createReadStream|multipart\/|octet-stream|\bduplex:|onUploadProgress/],
  ['download', /responseType: ['"](arraybuffer|blob|buffer)|\.pipe\(|\bpipeline\(/],
];

const ASKS_FOR_FEED = /(?<!json, ?)text\/event-stream(?!, ?application)|\b(watch|follow)=(true|1)\b/;
const FEED_PATH = /\/(sse|events|stream|watch|subscribe|firehose)\/?$/;
const FEED_METHOD = /^(watch|subscribe|listen|follow|tail|monitor|observe)|(events|updates|changes|feed)$/i;
/** An answer that is merely sent in parts. */
const ASKS_FOR_ANSWER = /\bstream: true\b|\b(model|prompt|messages)\s*[:,}]/;

type Operation = Pick<OutboundCall, 'operation' | 'serverHoldMs' | 'servesRequestsToo' | 'mayNeverEnd'>;

/** The catalog's kind of operation, or a slower one where the code around an HTTP call shows it. */
export function operationAt(
  site: Invocation,
  found: LibraryCall,
  chains: CallChain[],
  path: string | undefined,
): Operation {
  const kind = kindAt(site, found, chains, path);
  return kind.operation === 'stream' && isFeed(site, found, path ?? '')
    ? { ...kind, mayNeverEnd: true }
    : kind;
}

function isFeed(site: Invocation, found: LibraryCall, path: string): boolean {
  if (found.form.url === undefined) return !!found.form.streamsByHandle && FEED_METHOD.test(found.member);
  const code = argumentCode(site.node);
  if (isModelPath(path) || ASKS_FOR_ANSWER.test(code)) return false;
  return ASKS_FOR_FEED.test(code) || FEED_PATH.test(path) || longLivedUseOf(found) !== undefined;
}

function kindAt(
  site: Invocation,
  found: LibraryCall,
  chains: CallChain[],
  path: string | undefined,
): Operation {
  const operation = operationOf(found);
  if (found.form.streamsByHandle && isUsedAsStream(found.call.node)) return { operation: 'stream' };
  if (operation !== 'request' || found.form.url === undefined) return { operation };
  const library = found.call;
  const isWrapped = site.node !== library.node;
  // What a wrapper does for only some of its callers says nothing about this one.
  const isReached = (use: ts.Node): boolean =>
    !isWrapped ||
    ownerOf(use) !== ownerOf(library.node) ||
    allHold(conditionsOf(use, library.node), library.frame) === true;
  const fixedSigns = isWrapped ? (/responseType: ['"]\w+/.exec(library.node.getText())?.[0] ?? '') : '';
  const code = argumentCode(site.node) + fixedSigns;
  const usesByChain = chains.map(({ top }) =>
    holdersOn(top).map((holder) => useOfResponse(holder, found, isReached)),
  );
  const uses = usesByChain.flat();
  const sign = SIGNS.find(([, pattern]) => pattern.test(code))?.[0];
  const use = uses.includes('stream') ? 'stream' : sign ? undefined : uses.find(Boolean);
  if (use) {
    const servesRequestsToo = usesByChain.some((each) => !each.some(Boolean)) && !sign;
    return { operation: use, ...(servesRequestsToo && { servesRequestsToo }) };
  }
  if (sign) return { operation: sign };
  const poll =
    longPollIn(code + bodyOf(found)) ?? (isWrapped ? longPollIn(library.node.getText()) : undefined);
  if (poll) return { operation: 'long-poll', serverHoldMs: poll.holdMs };
  return { operation: isModelPath(path ?? '') ? 'model' : 'request' };
}

/** A body that is an argument of its own, written as an option. A lone `timeout` there is the client's, misplaced. */
function bodyOf({ call, form }: LibraryCall): string {
  const body = form.options === 2 ? (call.args[1]?.getText() ?? '') : '';
  const lone = /^\{\s*timeout: ([\d_]+),?\s*\}$/.exec(body)?.[1];
  return lone && looksLikeMs(Number(lone.replaceAll('_', ''))) ? '' : `\ndata: ${body}`;
}

/** The arguments' code, with that of the variables that they name and of what is set on those. */
const argumentCode = perNode((call: CallNode): string => {
  // A builder such as wretch takes the address earlier in the chain.
  const args = [...callsWithin(call.expression), call].flatMap((each) => [...(each.arguments ?? [])]);
  const declarations = args.flatMap(nodesWithin).flatMap((node) => {
    const declaration = ts.isIdentifier(node) ? declarationOf(node) : undefined;
    return declaration && (ts.isVariableDeclaration(declaration) || ts.isParameter(declaration))
      ? declaration
      : [];
  });
  const settings = declarations
    .flatMap(({ initializer }) => (initializer && ts.isNewExpression(initializer) ? initializer : []))
    .flatMap(laterMentionsOf)
    .flatMap((mention) => ts.findAncestor(mention, ts.isStatement) ?? [])
    .filter((statement) => /\.(set|append)\(/.test(statement.getText()));
  return [...args, ...declarations, ...settings].map((node) => node.getText()).join('\n');
});

/** The library's call, and the call of each function on a chain that returns its response as it is. */
function holdersOn(top: CallLink): CallNode[] {
  const upwards: CallNode[] = [];
  for (let link: CallLink | undefined = top; link; link = link.below) upwards.unshift(link.node);
  const last = upwards.findIndex((node) => ![node, ...laterMentionsOf(node)].some(isReturned));
  return (last < 0 ? upwards : upwards.slice(0, last + 1)).flatMap((node) => [node, ...takersOf(node)]);
}

/** The calls that are handed a promise and give its result, such as a race against a timer. */
function takersOf(promise: CallNode): CallNode[] {
  const { parent } = promise;
  const taker = ts.isArrayLiteralExpression(parent) ? parent.parent : parent;
  if (!ts.isCallExpression(taker) || taker.expression === promise) return [];
  return taker === parent || /^(race|any)$/.test(calleeName(taker) ?? '') ? [taker, ...takersOf(taker)] : [];
}

function useOfResponse(
  holder: ts.Node,
  { entry }: LibraryCall,
  isReached: (use: ts.Node) => boolean,
): OperationKind | undefined {
  const { parent } = withWrappers(holder);
  const pattern =
    ts.isVariableDeclaration(parent) && ts.isObjectBindingPattern(parent.name) ? parent.name : undefined;
  const uses = [holder, ...laterMentionsOf(holder).filter(isReached)].flatMap((mention) => {
    const access = accessOn(mention);
    return access ? [access.name.text, accessOn(access)?.name.text].filter(Boolean).join('.') : [];
  });
  const callbacks = chainedCalls(holder).flatMap((each) => each.arguments ?? []);
  const code = callbacks.map((each) => each.getText()).join('\n');
  const streams =
    uses.some((use) => /^body(\.(?!json|text|cancel|dump|destroy|resume)\w+)?$/.test(use)) ||
    /\.body\??\.(getReader|pipe)/.test(code) ||
    (pattern !== undefined && /\bbody\b/.test(pattern.getText()) && entry.result === 'fetch-response');
  const hasBodyStream = entry.failure.shows === 'resolves' && !entry.parsesBody;
  if ((hasBodyStream && streams) || uses.some((use) => /^body\.(getReader|pipe)/.test(use))) return 'stream';
  const downloads = /(^|\.)(arrayBuffer|blob|buffer|bytes|pipe)\b/;
  return [...uses, code].some((use) => downloads.test(use)) ? 'download' : undefined;
}

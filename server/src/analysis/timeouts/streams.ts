import ts from 'typescript';
import { conditionsOf, loopAround } from '../../syntax/control-flow';
import { callsWithin } from '../../syntax/file-index';
import {
  accessOn,
  calleeName,
  callOf,
  callTaking,
  isFunction,
  ownerOf,
  withWrappers,
} from '../../syntax/nodes';
import { requestPathOf } from '../clients/dependency';
import type { LibraryCall } from '../clients/library-call';
import { isModelPath, operationOf } from '../clients/operation';
import { optionAt, writtenOption } from '../clients/options';
import { ValueReader } from '../graph/value-reader';
import { allHold } from '../values/conditions';
import { responseMentionsOf } from './bodies';
import { judgeBound } from './bounds';
import { clearsOf } from './controllers';
import { laterMentionsOf } from './request-handles';
import type { Present } from './timeout-status';

/** A longer deadline was chosen with the stream in mind. */
const LONGEST_SHORT_MS = 60_000;
const ASKS_FOR_EVENTS = /(?<!json, ?)text\/event-stream(?!, ?application)|\bstream: true\b/;
const READS_WHOLE_STREAM = /^(final[A-Z]\w*|done|totalUsage|toReadableStream)$/;
const WATCHES_STREAM = /setTimeout|setInterval|Promise\.race|\.controller\b|\.abort\(|idle|stall|watchdog/i;

/** Whether an SDK gives this call's answer as a stream that its `timeout` does not reach. */
export function isModelStream(found: LibraryCall): boolean {
  return found.entry.modelStream !== undefined && operationOf(found) === 'stream';
}

/** Where an SDK's stream is read, by a `for await` or by the SDK itself, and nothing would end a silence. */
export function unwatchedReadsOf(found: LibraryCall): { loops: ts.Node[]; others: ts.Node[] } {
  const mentions = unwatchedMentionsOf(found);
  return { loops: mentions.filter(isIterated), others: mentions.flatMap(readsBySdk) };
}

/** Listeners give the stream back, as in `stream.on('text', write).finalMessage()`. */
function readsBySdk(stream: ts.Node): ts.Node[] {
  const access = accessOn(stream);
  const call = access && callOf(access);
  if (!call) return [];
  if (/^(on|once)$/.test(access.name.text)) return readsBySdk(call);
  return READS_WHOLE_STREAM.test(access.name.text) ? [access] : [];
}

function unwatchedMentionsOf(found: LibraryCall): ts.Node[] {
  const reader = new ValueReader('all-callers');
  const idleOption = found.entry.modelStream?.idleOption;
  const mayBeAborted = (found.form.bounds ?? found.entry.bounds).some(
    (bound) => bound.mechanism === 'signal-option' && judgeBound(bound, found, reader).state !== 'absent',
  );
  if (mayBeAborted || (idleOption && writtenOption(found, idleOption, reader).length > 0)) return [];
  const mentions = responseMentionsOf(found.call).flat();
  return mentions.some(isWatched) ? [] : mentions;
}

/** Where the body of a plain HTTP call to a model is read chunk by chunk, with no timer beside it. */
export function unwatchedChunkReadsOf(found: LibraryCall, timers: readonly ts.Node[]): ts.Node[] {
  const reads = bodiesOf(found).filter(isReadInChunks);
  const hasOtherTimer = (read: ts.Node): boolean =>
    callsWithin(ownerOf(read)).some(
      (call) =>
        /^(setTimeout|setInterval|race|refresh)$/.test(calleeName(call) ?? '') && !timers.includes(call),
    );
  return reads.length > 0 && callsModel(found) && !reads.some(hasOtherTimer) ? reads : [];
}

/** `pipe` does not pass on its source's error, so a promise that waits for the target never hears of the timeout. */
export function pipeThatLosesErrors(found: LibraryCall): ts.Node | undefined {
  const bodies = found.entry.streamedBody === undefined ? [] : bodiesOf(found);
  const [pipe, ...otherUses] = bodies.filter((body) => accessOn(body) ?? callTaking(body));
  if (!pipe || otherUses.length > 0 || accessOn(pipe)?.name.text !== 'pipe') return undefined;
  const isWaitedFor = callsWithin(ownerOf(found.call.node)).some((call) =>
    /^(Promise|finished|once)$/.test(calleeName(call) ?? ''),
  );
  return isWaitedFor ? pipe : undefined;
}

/** The use of a long-lived stream that a short deadline would end while it is healthy. */
export function streamCutBy({ started, timers = [], ms }: Present, found: LibraryCall): ts.Node | undefined {
  if (!started || ms === undefined || ms > LONGEST_SHORT_MS || timers.length > 1) return undefined;
  const use = longLivedUseOf(found);
  const [timer] = timers;
  if (!use || !timer) return use;
  const isRestarted = laterMentionsOf(timer.node).some((each) => accessOn(each)?.name.text === 'refresh');
  // The timer outlasts the stream only if that is read in place, before any clear.
  const comesAfter = (clear: ts.Node): boolean =>
    isReadInChunks(use) && ownerOf(clear) === ownerOf(use) && clear.pos >= use.end && !loopAround(clear);
  const clears = clearsOf(timer).filter((clear) => !ts.findAncestor(clear, ts.isCatchClause));
  const isOwn = timer.frame === found.call.frame && ownerOf(use) === ownerOf(timer.node);
  return isOwn && !isRestarted && clears.every(comesAfter) ? use : undefined;
}

export function longLivedUseOf(found: LibraryCall): ts.Node | undefined {
  const { call, form } = found;
  if (form.url === undefined) {
    const isModel =
      isModelStream(found) || (form.operation === 'stream' && /^stream(Text|Object)$/.test(found.member));
    return isModel ? (responseMentionsOf(call).flat().find(isIterated) ?? call.node.expression) : undefined;
  }
  const bodies = bodiesOf(found);
  const use = bodies.find((body) => isReadInChunks(body) || isRelayed(body));
  if (!use) return undefined;
  const asksForEvents = [
    call.node,
    ...conditionsOf(use).flatMap(({ test, holds }) => (holds && test) || []),
  ].some((node) => ASKS_FOR_EVENTS.test(node.getText()));
  const answersWithEvents = isRelayed(use) && ASKS_FOR_EVENTS.test(ownerOf(use).getText());
  if (asksForEvents || answersWithEvents || callsModel(found)) return use;
  return passesAnyRequestOn(found) ? bodies.find(isRelayed) : undefined;
}

/** A proxy that forwards the method cannot know what comes back. One for images or files can. */
function passesAnyRequestOn(found: LibraryCall): boolean {
  return optionAt(found, 'call', 'method', new ValueReader('one-caller')).some(({ node }) =>
    /\b(req|request|ctx|event)\.(raw\.)?method\b/.test(node?.getText() ?? ''),
  );
}

function callsModel(found: LibraryCall): boolean {
  return isModelPath(requestPathOf(found, new ValueReader('all-callers')) ?? '');
}

/** The mentions of a response's body as a stream, in the branches that this run may take. */
function bodiesOf({ call, entry }: LibraryCall): ts.Node[] {
  const member = entry.streamedBody ?? 'body';
  return responseMentionsOf(call)
    .flat()
    .flatMap((mention) => {
      const access = accessOn(mention);
      return access?.name.text === member ? [access, ...laterMentionsOf(access)] : [];
    })
    .filter(
      (body) => ownerOf(body) !== ownerOf(call.node) || allHold(conditionsOf(body), call.frame) !== false,
    );
}

function isIterated(node: ts.Node): boolean {
  const outer = withWrappers(node);
  return (
    ts.isForOfStatement(outer.parent) && !!outer.parent.awaitModifier && outer.parent.expression === outer
  );
}

function isReadInChunks(body: ts.Node): boolean {
  const access = accessOn(body);
  const next = access && callOf(access);
  if (next && access.name.text === 'pipeThrough') return isReadInChunks(next);
  return isIterated(body) || access?.name.text === 'getReader';
}

function isRelayed(body: ts.Node): boolean {
  const taker = callTaking(body)?.call;
  const name = taker ? calleeName(taker) : accessOn(body)?.name.text;
  return /^((Next)?Response|pipeline|fromWeb|pipe|pipeTo|body|send)$/.test(name ?? '');
}

/** Judged by the whole of the outermost function, as a timer may be set up well before the loop. */
function isWatched(mention: ts.Node): boolean {
  const outermost = ts.findAncestor(mention, (each) => isFunction(each) && !isFunction(ownerOf(each)));
  return WATCHES_STREAM.test((outermost ?? mention.getSourceFile()).getText());
}

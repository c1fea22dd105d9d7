import type ts from 'typescript';
import type { Owner } from '../../../syntax/nodes';
import { BARE, type Surroundings } from '../../guards/surroundings';
import type { EntryPoint } from '../../inventory';
import type { Frame } from '../../values/frames';
import type { Invocation } from '../../values/value';
import type { Hold } from './holding';
import { holdAroundMethod } from './interceptors';
import { holdAroundRoute } from './routers';

/** What middleware does around the handler that a call registers. */
export function aroundRoute(entry: EntryPoint, call: Invocation, handler: Owner): Surroundings {
  return isServed(entry) ? surroundingsBy(holdAroundRoute(call, handler, entry), entry) : BARE;
}

/** What interceptors do around a decorated handler. */
export function aroundMethod(entry: EntryPoint, handler: ts.MethodDeclaration, frame: Frame): Surroundings {
  return isServed(entry) ? surroundingsBy(holdAroundMethod(handler, frame), entry) : BARE;
}

function isServed({ kind }: EntryPoint): boolean {
  return kind === 'route' || kind === 'health-probe';
}

function surroundingsBy(hold: Hold | undefined, { method, name }: EntryPoint): Surroundings {
  const writes = /^(POST|PUT|PATCH|DELETE|mutation)\b/.test(method ?? name);
  return hold && (writes || !hold.sparesReads) ? { guards: [hold.transaction] } : BARE;
}

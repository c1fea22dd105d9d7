import { posix } from 'node:path';
import ts from 'typescript';
import type { OutboundCall } from '../../analysis/inventory';
import { sameSpan } from '../../analysis/same-span';
import type { Draft } from '../edits/draft';
import type { PolicyModule } from '../module/policy-module';
import type { Site } from '../site';

const NOISE =
  /^(www|api|com|org|net|io|dev|co|url|uri|base|host|hosts|endpoint|the|of|this|target|env|process|config)$/;

/** Such as `stripePolicy` for api.stripe.com. Only letters and digits of the name get into it. */
export function policyNameFor(name: string): string {
  const words =
    name
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[a-z][a-z\d]*/g) ?? [];
  const telling = words.filter((word) => !NOISE.test(word));
  const [first = 'remote', ...rest] = (
    telling.length > 0 ? telling : words.filter((word) => word === 'api')
  ).slice(0, 3);
  return [first, ...[...rest, 'policy'].map((word) => word.charAt(0).toUpperCase() + word.slice(1))].join('');
}

/** The `name` of a call's policy, which finds it again and stands in the log, and the stem of its constant. */
export function namesOf(
  draft: Draft,
  module: PolicyModule,
  { call, file }: Site,
): { name: string; stem: string } {
  const { dependency, clientCreation } = call;
  const isKeyed = dependency.hostVaries && !module.isReleased;
  const pathOf = (source: string): string => {
    const path = posix.relative(posix.dirname(module.file), source).replace(/\.\w+$/, '');
    return module.isReleased ? path : path.replace(/^(\.\.\/)+/, '');
  };
  const stemOf = (path: string): string => posix.basename(path.replace(/\/(index|route)$/, ''));
  // The key tells hosts apart, so one policy serves a whole client or file, and each host has one breaker.
  if (isKeyed && clientCreation) {
    const holder = ts.findAncestor(draft.nodeAt(clientCreation), ts.isClassLike)?.name?.text;
    const path = pathOf(clientCreation.file);
    return { name: holder ?? path, stem: holder ?? stemOf(path) };
  }
  if (!isLocalName(call))
    return { name: dependency.name, stem: dependency.name.replace(/^(the hosts of \w+)\..*/, '$1') };
  const path = pathOf(file);
  return { name: isKeyed ? path : `${path} ${addressNameOf(call)}`, stem: stemOf(path) };
}

/** A name that is taken from the code, such as `url`, means another host in another file. */
function isLocalName(call: OutboundCall): boolean {
  return call.dependency.namedBy === 'code' && !addressNameOf(call).startsWith('the hosts of');
}

/** One owner may have several addresses, which must not share a breaker. */
function addressNameOf({ dependency }: OutboundCall): string {
  return dependency.expression ?? dependency.name;
}

export function isSameDependency(first: OutboundCall, second: OutboundCall): boolean {
  const isLocal = first.dependency.namedBy === 'code';
  return addressNameOf(first) === addressNameOf(second) && (!isLocal || first.at.file === second.at.file);
}

export function sharesPolicy(first: OutboundCall, second: OutboundCall): boolean {
  if (!first.dependency.hostVaries || !second.dependency.hostVaries) return isSameDependency(first, second);
  if (first.clientCreation ?? second.clientCreation)
    return sameSpan(first.clientCreation, second.clientCreation);
  return isLocalName(first) && isLocalName(second)
    ? first.at.file === second.at.file
    : isSameDependency(first, second);
}

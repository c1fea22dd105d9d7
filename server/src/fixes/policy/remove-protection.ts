import ts from 'typescript';
import type { Switch } from '../../../../simulation/study/cascade';
import type { OutboundCall } from '../../analysis/inventory';
import { sameSpan } from '../../analysis/same-span';
import { takesSignal } from '../../plan/bounds';
import type { Reviewer } from '../../reviewer';
import { contains } from '../../syntax/nodes';
import type { Draft } from '../edits/draft';
import { removeProperty } from '../edits/lists';
import { bare, propertyNamed, writtenAt } from '../edits/options';
import { withhold, type Fix } from '../fix';
import { optionsOf } from '../options-argument';
import { allCalls, libraryCallOf, siteOf, type Site } from '../site';
import { callBounds, writtenSignal } from '../timeouts/bound-call';
import { inlineDuration } from '../timeouts/timeout-signal';
import { policyAround } from './extend-policy';
import { MODULE_METHODS, runAround } from './run-around';

type Property = ts.ObjectLiteralElementLike;

const NOT_OURS = 'it is set outside the call and its policy, so remove it there';

/** Takes a protection out of the call's own options, or out of the module's policy that it runs under. */
export function removeProtection(reviewer: Reviewer, call: OutboundCall, name: Switch): Omit<Fix, 'title'> {
  return {
    chosenFor: call.dependency.name,
    removes: name,
    write(draft) {
      const site = siteOf(draft, libraryCallOf(reviewer, call));
      const made = policyAround(site.call);
      const policy = made && draft.callAt(made).arguments?.[0];
      const ofRun = made && runAround(site.node, MODULE_METHODS)?.arguments[1];
      const keys = name === 'fallback' ? ['fallback', 'lastGood'] : [name];
      const own = name === 'timeoutMs' && !call.wrapper ? ownTimeouts(site) : [];
      const inPolicy = propertiesIn(policy, keys);
      const properties = [...own, ...propertiesIn(ofRun, keys), ...inPolicy];
      if (properties.length === 0) withhold(NOT_OURS);
      for (const property of properties) remove(draft, property);

      if (inPolicy.length === 0) return;
      const sharing = allCalls(draft, reviewer).filter(
        (each) => !each.wrapper && sameSpan(policyAround(each), made),
      );
      if (sharing.length <= 1) return;
      if (name === 'timeoutMs') withhold(`${sharing.length} calls share its policy's timeout`);
      draft.note(`All ${sharing.length} calls under its policy lose "${name}".`);
    },
  };
}

function propertiesIn(options: ts.Expression | undefined, keys: string[]): Property[] {
  const object = options && bare(options);
  return object && ts.isObjectLiteralExpression(object)
    ? keys.flatMap((key) => propertyNamed(object, key) ?? [])
    : [];
}

/** Those that are written out in the call. A signal that may also cancel it is more than a timeout. */
function ownTimeouts(site: Site): Property[] {
  const values = callBounds(site).map((bound) => {
    if (bound.mechanism === 'number-option') return writtenAt(optionsOf(site).given, bound.option);
    const signal = takesSignal(bound) ? writtenSignal(site, bound) : undefined;
    return inlineDuration(signal) && signal;
  });
  return [...new Set(values)].flatMap((value) =>
    value && ts.isObjectLiteralElementLike(value.parent) && contains(site.node, value) ? value.parent : [],
  );
}

/** A last argument that would be left empty goes with it. */
function remove(draft: Draft, property: Property): void {
  const object = property.parent as ts.ObjectLiteralExpression;
  const given = ts.isCallExpression(object.parent) ? object.parent.arguments : [];
  const previous = given.at(-1) === object && object.properties.length === 1 ? given.at(-2) : undefined;
  if (previous) draft.edit(object.getSourceFile().fileName, previous.end, object.end, '');
  else removeProperty(draft, property);
}

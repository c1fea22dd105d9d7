import ts from 'typescript';
import type { OutboundCall } from '../../analysis/inventory';
import { ownerOf } from '../../syntax/nodes';
import { declarationOf } from '../../syntax/scopes';
import { takesSignal } from '../../plan/bounds';
import { runsOf } from '../../plan/root';
import { isUnbounded, timingOf } from '../../plan/timeout';
import type { Reviewer } from '../../reviewer';
import type { Draft } from '../edits/draft';
import { numeral } from '../edits/style';
import { withhold } from '../fix';
import { libraryCallOf, siteOf } from '../site';
import { boundCall, boundThroughWrapper, callBounds, onceFor } from './bound-call';
import { defaultOnClient } from './default-on-client';
import { overrideDefault, sharedDefault } from './shared-default';

/** One default in the user's wrapper, for the callers that set no timeout. A caller's own still wins. */
export function defaultInWrapper(draft: Draft, reviewer: Reviewer, call: OutboundCall): void {
  const site = siteOf(draft, libraryCallOf(reviewer, call));
  const runs = runsOf(reviewer, site.call);
  const bare = runs.filter(isUnbounded);
  const delay = bare.find(({ wrapper }) => wrapper?.timeoutInput?.timerDelay)?.wrapper?.timeoutInput
    ?.timerDelay;
  const [bound] = callBounds(site);
  if (!bound) return defaultOnClient(draft, reviewer, site.call);

  draft.once(`wrapper timeout ${site.file} ${site.node.end}`, () => {
    const timing = timingOf(delay ? undefined : bound);
    const { ms, exceptions } = sharedDefault(draft, bare, timing);
    const parameter = delay && parameterAt(draft.nodeAt(delay));
    const yields = exceptions.length > 0 || bare.length < runs.length;
    const hasOwnSignal = yields && ownerOf(site.node).getText().includes('AbortController');
    if ((delay || hasOwnSignal) && !parameter) {
      // The wrapper has a timeout of its own, and a second one beside it would only confuse.
      for (const run of bare) onceFor(draft, run, () => boundThroughWrapper(draft, siteOf(draft, run)));
      return;
    }
    for (const run of exceptions) overrideDefault(draft, run, timing);
    if (parameter) return setDefault(draft, parameter, ms);
    boundCall(draft, site, bound, { duration: { ms }, yields: yields || !takesSignal(bound) });
  });
}

type Parameter = ts.ParameterDeclaration | ts.BindingElement;

function parameterAt(delay: ts.Node): Parameter | undefined {
  const declaration = ts.isIdentifier(delay) ? declarationOf(delay) : undefined;
  return declaration && (ts.isParameter(declaration) || ts.isBindingElement(declaration))
    ? declaration
    : undefined;
}

function setDefault(draft: Draft, parameter: Parameter, ms: number): void {
  const { fileName } = parameter.getSourceFile();
  if (parameter.initializer) withhold('its timeout has a default that switches it off');
  const value = ` = ${numeral(ms, draft.styleOf(fileName))}`;
  if (ts.isBindingElement(parameter)) return draft.insertAfter(parameter, value);
  const { type, name } = parameter;
  const isInferred = !type || type.kind === ts.SyntaxKind.NumberKeyword;
  draft.edit(fileName, name.end, parameter.end, isInferred ? value : `: ${type.getText()}${value}`);
}

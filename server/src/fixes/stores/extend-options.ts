import ts from 'typescript';
import { resolve } from '../../analysis/graph/resolve';
import type { Project } from '../../analysis/project';
import { member, slots } from '../../analysis/values/members';
import { unmutated, type Values } from '../../analysis/values/value';
import { valuesOf } from '../callers';
import type { Draft } from '../edits/draft';
import { bare, propertyNamed, setIn, valueOf } from '../edits/options';
import { withhold } from '../fix';

/** An option's dotted path, and the code for its value. */
export interface Setting {
  name: string;
  value: string;
}

/** Adds to a literal in place, and to anything else in a copy. A group of options keeps what it has. */
export function extendOptions(
  draft: Draft,
  project: Project,
  target: ts.Expression,
  settings: Setting[],
): void {
  const isLiteral = ts.isObjectLiteralExpression(bare(target));
  if (!isLiteral) requirePlain(resolve(valuesOf(project, target)), 'options');
  const options = settings.map((each) => ({ ...keepingGroup(project, target, each), overridesSpread: true }));
  const needsParentheses = !isLiteral && ts.isArrowFunction(target.parent);
  if (needsParentheses) draft.insertBefore(target, '(');
  setIn(draft, target, options);
  if (needsParentheses) draft.insertAfter(target, ')');
}

/** A spread is shallow, so a new `pool: { … }` after one would drop the `pool` that it brings. */
function keepingGroup(project: Project, target: ts.Expression, setting: Setting): Setting {
  const [group = '', key, deeper] = setting.name.split('.');
  if (key === undefined) return setting;
  if (deeper) withhold('its option is nested too deeply');
  const node = bare(target);
  const literal = ts.isObjectLiteralExpression(node) ? node : undefined;
  const written = literal && propertyNamed(literal, group);
  const sources = literal
    ? literal.properties
        .filter(ts.isSpreadAssignment)
        .filter(({ pos }) => !written || pos > written.pos)
        .map(({ expression }) => expression)
    : [target];
  const valuesIn = (source: ts.Expression): Values => resolve(valuesOf(project, source));
  const [source, rival] = sources.filter((each) =>
    slots(valuesIn(each), group).some(({ isMissing }) => !isMissing),
  );
  if (!source) {
    if (written) requirePlain(valuesIn(valueOf(written)), `${group} options`);
    return setting;
  }
  const isAlwaysThere = slots(valuesIn(source), group).every((slot) => slot.node);
  if (written || rival || !isAlwaysThere || !/^[\w$.]+$/.test(source.getText()))
    withhold(`its ${group} options are made elsewhere, and cannot be copied here`);
  requirePlain(resolve(member(valuesIn(source), group)), `${group} options`);
  return { name: group, value: `{ ...${source.getText()}.${group}, ${key}: ${setting.value} }` };
}

/** A copy of a URL, a list or an instance of a class is not the same thing. */
function requirePlain(values: Values, what: string): void {
  const kinds = unmutated(values).map(({ kind }) => kind);
  const isPlain = kinds.every((kind) => kind === 'object' || kind === 'merged' || kind === 'nothing');
  if (kinds.length === 0 || !isPlain) withhold(`its ${what} may not be a plain object, so a copy may differ`);
}

import ts from 'typescript';
import type { Breaker } from '../../analysis/inventory';
import { conditionsOf } from '../../syntax/control-flow';
import { isAssignment } from '../../syntax/nodes';
import type { Draft } from '../edits/draft';
import { insertStatementAfter, insertStatementBefore, statementAround } from '../edits/statements';
import { quoted } from '../edits/style';
import { withhold } from '../fix';
import { traitsOf } from './breaker-settings';
import { exportName } from './library-exports';

export function logChanges(draft: Draft, breaker: Breaker): void {
  const { expression, library, dependencies } = breaker;
  const { listener = withhold('it takes no listener') } = traitsOf(breaker);
  const { file } = expression;
  const made = draft.callAt(expression);
  const statement =
    statementAround(made) ?? withhold('it is not made in a statement, so there is no place for a listener');
  const { parent } = made;
  const isMadeSometimes =
    conditionsOf(made, statement).length > 0 ||
    (isAssignment(parent) && parent.operatorToken.getText() !== '=');
  if (isMadeSometimes)
    withhold(
      'it is made under a condition, and a listener beside it would be added each time; give it a statement of its own',
    );
  // A declared type may hide the listeners, and a key may not give the same breaker twice.
  const isNamed = ts.isVariableDeclaration(parent) && ts.isIdentifier(parent.name) && !parent.type;
  const isField =
    listener.mechanism === 'events' && isAssignment(parent) && /^[\w$#.]+$/.test(parent.left.getText());
  const holder = isNamed ? parent.name : isField ? parent.left : undefined;
  if (!holder && ts.isVariableStatement(statement) && statement.declarationList.declarations.length > 1)
    withhold('it is declared together with other variables');
  const name = holder?.getText() ?? draft.freshName(file, 'breaker');
  const { quote } = draft.styleOf(file);
  const label = `Breaker for ${dependencies.map((each) => each.name).join(', ') || name} is`;
  const listeners =
    listener.mechanism === 'events'
      ? Object.entries(listener.states).map(
          ([event, state]) =>
            `${name}.${listener.method}(${quoted(event, quote)}, () => console.warn(${quoted(`${label} ${state}`.replaceAll('%', '%%'), quote)}))`,
        )
      : [
          `${name}.${listener.method}((state) => console.warn(${quoted(label.replaceAll('%', '%%'), quote)}, ${exportName(draft, made, library, listener.states)}[state]))`,
        ];
  if (holder) return listeners.forEach((code) => insertStatementAfter(draft, statement, code));
  for (const code of [`const ${name} = ${made.getText()}`, ...listeners])
    insertStatementBefore(draft, statement, code);
  draft.replace(made, name);
}

import ts from 'typescript';
import type { Breaker } from '../../analysis/inventory';
import { conditionsOf } from '../../syntax/control-flow';
import { isAssignment } from '../../syntax/nodes';
import type { Draft } from '../edits/draft';
import { insertStatementAfter, insertStatementBefore, statementAround } from '../edits/statements';
import { quoted } from '../edits/style';
import { withhold } from '../fix';
import { cockatielName } from './cockatiel-names';

const OPOSSUM_EVENTS = { open: 'open', halfOpen: 'half-open', close: 'closed' };

export function logChanges(draft: Draft, { expression, library, dependencies }: Breaker): void {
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
  const isField = library === 'opossum' && isAssignment(parent) && /^[\w$#.]+$/.test(parent.left.getText());
  const holder = isNamed ? parent.name : isField ? parent.left : undefined;
  if (!holder && ts.isVariableStatement(statement) && statement.declarationList.declarations.length > 1)
    withhold('it is declared together with other variables');
  const name = holder?.getText() ?? draft.freshName(file, 'breaker');
  const { quote } = draft.styleOf(file);
  const label = `Breaker for ${dependencies.map((each) => each.name).join(', ') || name} is`;
  const listeners =
    library === 'opossum'
      ? Object.entries(OPOSSUM_EVENTS).map(
          ([event, state]) =>
            `${name}.on(${quoted(event, quote)}, () => console.warn(${quoted(`${label} ${state}`.replaceAll('%', '%%'), quote)}))`,
        )
      : [
          `${name}.onStateChange((state) => console.warn(${quoted(label.replaceAll('%', '%%'), quote)}, ${cockatielName(draft, made, 'CircuitState')}[state]))`,
        ];
  if (holder) return listeners.forEach((listener) => insertStatementAfter(draft, statement, listener));
  for (const code of [`const ${name} = ${made.getText()}`, ...listeners])
    insertStatementBefore(draft, statement, code);
  draft.replace(made, name);
}

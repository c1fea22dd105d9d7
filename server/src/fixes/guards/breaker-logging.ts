import ts from 'typescript';
import type { Breaker } from '../../analysis/inventory';
import { isAssignment } from '../../analysis/syntax/nodes';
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
  const holder = ts.isVariableDeclaration(parent)
    ? parent.name
    : isAssignment(parent)
      ? parent.left
      : undefined;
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

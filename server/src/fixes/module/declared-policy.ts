import ts from 'typescript';
import { callsWithin } from '../../syntax/file-index';
import { calleeName, keyOf } from '../../syntax/nodes';
import type { Draft } from '../edits/draft';
import { writtenAt } from '../edits/options';
import { withhold } from '../fix';
import { projectFolderOf } from '../policy/module-home';
import { filesHolding, type PolicyModule } from './policy-module';

/** A policy that the module's factory made, in a top-level constant that can be imported. */
export interface DeclaredPolicy {
  file: string;
  name: string;
  options: ts.ObjectLiteralExpression;
}

export function declaredPolicy(
  draft: Draft,
  module: PolicyModule,
  dependency: string,
  user: string,
): DeclaredPolicy | undefined {
  if (module.isNew) return undefined;
  const files = filesHolding(draft.workspace, module.factory, projectFolderOf(draft.workspace, module.file));
  for (const file of files) {
    for (const call of callsWithin(draft.source(file)).filter(
      (each) => calleeName(each) === module.factory,
    )) {
      const [options] = call.arguments ?? [];
      if (
        !options ||
        !ts.isObjectLiteralExpression(options) ||
        keyOf(literalAt(options, 'name')) !== dependency
      )
        continue;
      const name = usableName(call, user);
      return name ? { file, name, options } : withhold(`the policy for ${dependency} is not exported`);
    }
  }
  return undefined;
}

function literalAt(options: ts.Expression, name: string): ts.Node | undefined {
  const value = writtenAt(options, name);
  return value && ts.isStringLiteralLike(value) ? value : undefined;
}

/** The top-level constant that holds a value, if a file can use it. */
export function usableName(value: ts.Node, user: string): string | undefined {
  const { parent } = value;
  const source = value.getSourceFile();
  if (!ts.isVariableDeclaration(parent) || parent.parent.parent.parent !== source) return undefined;
  const name = parent.name.getText();
  const isExported =
    (ts.getCombinedModifierFlags(parent) & ts.ModifierFlags.Export) !== 0 ||
    source.text.includes(`exports.${name} = ${name}`);
  return isExported || source.fileName === user ? name : undefined;
}

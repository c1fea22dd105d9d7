import ts from 'typescript';
import type { FanOutGuard } from '../inventory';
import { calleeName, isCall, keyOf, spanOf, type Owner } from '../../syntax/nodes';

const ROOT_TYPE = /^(Root)?(Query|Mutation|Subscription)(Type)?$/i;
const DECORATOR = /^(ResolveField|FieldResolver|ResolveProperty|ResolveReference)$/;

/** GraphQL runs a field's resolver for every item of a list at once. A root field's runs once. */
export function fanOutByGraphql(owner: Owner): FanOutGuard | undefined {
  const decorators = (ts.canHaveDecorators(owner) && ts.getDecorators(owner)) || [];
  const isDecorated = decorators.some(
    ({ expression }) => isCall(expression) && DECORATOR.test(calleeName(expression) ?? ''),
  );
  return isDecorated || isInResolverMap(owner) ? { kind: 'fan-out', at: spanOf(owner) } : undefined;
}

/** `{ Post: { author() {} } }` under a name such as `resolvers`, or a `resolve` among a type's fields. */
function isInResolverMap(owner: Owner): boolean {
  const member = owner.parent && ts.isPropertyAssignment(owner.parent) ? owner.parent : owner;
  if (!member.parent || !ts.isObjectLiteralExpression(member.parent)) return false;
  const holders: string[] = [];
  for (let node: ts.Node = member; !ts.isStatement(node) && node.parent; node = node.parent) {
    if (ts.isVariableDeclaration(node)) holders.push(node.name.getText(), node.type?.getText() ?? '');
    else if (ts.isObjectLiteralElementLike(node)) holders.push(keyOf(node.name) ?? '');
    else if (
      isCall(node) &&
      /^(GraphQLObjectType|objectType|objectRef|implement|prismaObject)$/.test(calleeName(node) ?? '')
    )
      return (
        holders[0] === 'resolve' &&
        !/\bname: ['"](Root)?(Query|Mutation|Subscription)/.test(
          node.arguments?.[0]?.getText().slice(0, 80) ?? '',
        )
      );
  }
  const [, type = ''] = holders;
  return (
    /^[A-Z]/.test(type) && !ROOT_TYPE.test(type) && holders.slice(2).some((name) => /resolver/i.test(name))
  );
}

import ts from 'typescript';
import type { FanOutGuard } from '../inventory';
import { calleeName, isCall, keyOf, spanOf, type CallNode, type Owner } from '../../syntax/nodes';

const ROOT_TYPE = /^(Root)?(Query|Mutation|Subscription)(Type)?$/i;
const DEFINES_TYPE =
  /^(GraphQLObjectType|objectType|extendType|objectRef|implement|prismaObject|(query|mutation|subscription)(Type|Fields?))$/;
const DECORATOR = /^(ResolveField|FieldResolver|ResolveProperty|ResolveReference)$/;

/** GraphQL runs a field's resolver for every item of a list at once. A root field's runs once. */
export function fanOutByGraphql(owner: Owner): FanOutGuard | undefined {
  const decorators = (ts.canHaveDecorators(owner) && ts.getDecorators(owner)) || [];
  const isDecorated = decorators.some(
    ({ expression }) => isCall(expression) && DECORATOR.test(calleeName(expression) ?? ''),
  );
  const member = owner.parent && ts.isPropertyAssignment(owner.parent) ? owner.parent : owner;
  return isDecorated || resolverAt(member)?.isRoot === false
    ? { kind: 'fan-out', at: spanOf(owner) }
    : undefined;
}

/** Such as `Query.posts`, for a property that GraphQL calls. */
export function resolverNameOf(member: ts.Node): string | undefined {
  const resolver = resolverAt(member);
  return resolver && [resolver.type, resolver.field].filter(Boolean).join('.');
}

interface Resolver {
  type: string | undefined;
  field: string;
  /** Absent where the type cannot be told. */
  isRoot?: boolean;
}

/** `{ Post: { author() {} } }` under a name such as `resolvers`, or a `resolve` among a type's fields. */
function resolverAt(member: ts.Node): Resolver | undefined {
  if (!member.parent || !ts.isObjectLiteralExpression(member.parent)) return undefined;
  const holders: string[] = [];
  let declared = '';
  for (let node: ts.Node = member; !ts.isStatement(node) && node.parent; node = node.parent) {
    if (ts.isVariableDeclaration(node))
      holders.push(node.name.getText(), (declared = node.type?.getText() ?? ''));
    else if (ts.isSatisfiesExpression(node)) declared = node.type.getText();
    else if (ts.isObjectLiteralElementLike(node)) holders.push(keyOf(node.name) ?? '');
    else if (isCall(node) && DEFINES_TYPE.test(calleeName(node) ?? '')) return fieldOf(node, holders);
  }
  // A subscription's field is an object of these two.
  const [field = '', type = '', ...outer] = /^(resolve|subscribe)$/.test(holders[0] ?? '')
    ? holders.slice(1)
    : holders;
  if (ROOT_TYPE.test(type) && /^[A-Z]/.test(type)) return { type, field, isRoot: true };
  if (/^[A-Z]/.test(type) && [...outer, declared].some((name) => /resolver/i.test(name)))
    return { type, field, isRoot: false };
  const generated = /^(\w+)Resolvers\b/.exec(declared)?.[1];
  if (generated) return { type: generated, field, isRoot: ROOT_TYPE.test(generated) };
  const isTyped = member.parent.properties.some(({ name }) => keyOf(name) === 'type');
  return holders[0] === 'resolve' && isTyped && field ? { type: undefined, field } : undefined;
}

function fieldOf(definition: CallNode, [key, field]: string[]): Resolver | undefined {
  if (key !== 'resolve') return undefined;
  const [first] = definition.arguments ?? [];
  const root = /^(query|mutation|subscription)/.exec(calleeName(definition) ?? '')?.[1];
  const written = /^['"](\w+)|\b(?:name|type): ['"](\w+)/.exec(first?.getText().slice(0, 80) ?? '');
  if (root)
    return {
      type: root.replace(/^./, (letter) => letter.toUpperCase()),
      field: field ?? keyOf(first) ?? key,
      isRoot: true,
    };
  const type = written?.[1] ?? written?.[2];
  return { type, field: field ?? key, isRoot: ROOT_TYPE.test(type ?? '') };
}

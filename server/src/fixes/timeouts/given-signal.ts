import ts from 'typescript';
import { FIX_LIMITS } from '../../limits';
import { accessOn, keyOf, nodesWithin } from '../../syntax/nodes';
import { conditionsOf } from '../../syntax/control-flow';
import { declarationOf, referencesTo, typeDeclarationOf } from '../../syntax/scopes';
import { isCataloguedModule } from '../../catalog/lookup';
import { TYPES_WITH_SIGNAL } from '../../catalog/clients/shared-names';
import { isTypeScriptPath } from '../../workspace/paths';
import { withhold } from '../fix';
import { bare, isNothing, operand, writtenAt, type OptionsSlot } from '../edits/options';
import { memberOf, writtenTypeOf } from '../edits/written-type';
import type { Site } from '../site';
import { joinedParts } from './timeout-signal';

/** The signal that a call is handed today. */
export interface GivenSignal {
  /** Absent where there is none, or where it may hide in options that cannot be read. */
  code?: string;
  /** Set where it is written out in the options. */
  written?: ts.Expression;
  /** Options that cannot be read may hold one, so a new signal must not override them. */
  mayHide: boolean;
}

export function givenSignal(
  { node, form, entry }: Site,
  { given }: OptionsSlot,
  option: string,
): GivenSignal {
  const asGlobal = (code: string, isGlobal: boolean): string =>
    entry.hasOwnSignalType && !isGlobal && !isInJavaScript(node)
      ? `${code} as AbortSignal | undefined`
      : code;
  const written = writtenAt(given, option);
  if (written) {
    const isGlobal = isGlobalSignal(written);
    const code = asGlobal(isGlobal ? written.getText() : operand(written), isGlobal);
    return { code: isNothing(written) ? undefined : code, written, mayHide: false };
  }

  const sources = given ? sourcesOf(given, option.split('.')) : [];
  const holdings = sources.map((source) => ({
    ...source,
    holds: holding(source.node, source.path.at(-1) ?? ''),
  }));
  const readable = holdings
    .filter(({ holds }) => holds === 'readable')
    .map(({ node: source, path }) =>
      asGlobal(
        `${operand(source)}${isSurelySet(source) ? '.' : '?.'}${path.join('?.')}`,
        isGlobalSignal(memberOf(writtenTypeOf(source), path.join('.'))),
      ),
    )
    .reverse();
  const request = form.url === 0 && entry.takesRequest ? requestSignal(node.arguments?.[0]) : undefined;
  const parts = [...readable, ...(request ? [request] : [])];
  const code = parts
    .map((part) => (parts.length > 1 && / (\?|as) /.test(part) ? `(${part})` : part))
    .join(' ?? ');
  return { code: code || undefined, mayHide: holdings.some(({ holds }) => holds === 'perhaps') };
}

/** Whether the file shows a signal to have the global type, and not a client's likeness of it. */
function isGlobalSignal(signal: ts.Node | undefined): boolean {
  if (!signal) return false;
  const parts = ts.isExpression(signal) ? partsOf(signal) : undefined;
  if (parts) return parts.every((part) => isNothing(part) || isGlobalSignal(part));
  const isGlobal = (node: ts.Node | undefined, pattern: RegExp): boolean =>
    node !== undefined &&
    pattern.test(node.getText()) &&
    nodesWithin(node).every(
      (each) => !ts.isIdentifier(each) || !/^(Abort|Request)/.test(each.text) || !declarationOf(each),
    );
  return (
    isGlobal(writtenTypeOf(signal), /^(AbortSignal\b|any$)/) ||
    joinedParts(signal as ts.Expression) !== undefined ||
    (ts.isPropertyAccessExpression(signal) &&
      isGlobal(writtenTypeOf(signal.expression), /^(new )?(AbortController|Request)\b/))
  );
}

/** The expressions from which an option may come, each with the path that is left. */
function sourcesOf(options: ts.Expression, path: string[]): { node: ts.Expression; path: string[] }[] {
  const node = bare(options);
  if (isNothing(node)) return [];
  if (!ts.isObjectLiteralExpression(node)) return [{ node: options, path }];
  const [key = '', ...rest] = path;
  const nested = rest.length > 0 ? writtenAt(node, key) : undefined;
  if (nested) return sourcesOf(nested, rest);
  return node.properties.filter(ts.isSpreadAssignment).map(({ expression }) => ({ node: expression, path }));
}

type Holding = 'none' | 'readable' | 'perhaps';

/** Whether an expression's value has a signal that code can read without a type error. */
function holding(expression: ts.Expression, key: string, hops = FIX_LIMITS.signalHops): Holding {
  const node = bare(expression);
  if (hops === 0) return 'perhaps';
  const parts = partsOf(node);
  if (parts) return parts.every((part) => holding(part, key, hops - 1) === 'none') ? 'none' : 'perhaps';
  if (ts.isLiteralExpression(node) || isNothing(node)) return 'none';
  if (ts.isObjectLiteralExpression(node)) {
    if (writtenAt(node, key)) return hops < FIX_LIMITS.signalHops ? 'readable' : 'perhaps';
    const spreads = node.properties
      .filter(ts.isSpreadAssignment)
      .map((each) => holding(each.expression, key, hops - 1));
    if (spreads.every((each) => each === 'none')) return 'none';
    return spreads.includes('readable') && hops < FIX_LIMITS.signalHops ? 'readable' : 'perhaps';
  }
  const declaration = ts.isIdentifier(node) ? declarationOf(node) : undefined;
  const found = declaration ? holdingOfDeclared(declaration, key, hops) : 'perhaps';
  return found === 'perhaps' && isInJavaScript(node) && /^[\w$.]+$/.test(node.getText()) ? 'readable' : found;
}

function isInJavaScript(node: ts.Node): boolean {
  return !isTypeScriptPath(node.getSourceFile().fileName);
}

/** The values that a conditional expression may have. */
function partsOf(node: ts.Expression): ts.Expression[] | undefined {
  if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse];
  if (!ts.isBinaryExpression(node)) return undefined;
  return node.operatorToken.kind === ts.SyntaxKind.AmpersandAmpersandToken
    ? [node.right]
    : [node.left, node.right];
}

function holdingOfDeclared(declaration: ts.Node, key: string, hops: number): Holding {
  if (ts.isBindingElement(declaration) && declaration.dotDotDotToken) {
    const isTakenOut = declaration.parent.elements.some(
      (each) => ts.isBindingElement(each) && (each.propertyName ?? each.name).getText() === key,
    );
    return isTakenOut ? 'none' : holdingOfDeclared(declaration.parent.parent, key, hops);
  }
  if (!ts.isVariableDeclaration(declaration) && !ts.isParameter(declaration)) return 'perhaps';
  if (isSettledWithout(declaration, key, hops)) return 'none';
  if (declaration.type)
    return typeHolds(declaration.type, key, FIX_LIMITS.signalHops) ? 'readable' : 'perhaps';
  if (!declaration.initializer || ts.isParameter(declaration)) return 'perhaps';
  const isSetLater = declaration.getSourceFile().text.includes(`${declaration.name.getText()}.${key} =`);
  return isSetLater ? 'readable' : holding(declaration.initializer, key, hops - 1);
}

/** A constant object that is written without the key, and that nothing else could give one. */
function isSettledWithout(
  declaration: ts.VariableDeclaration | ts.ParameterDeclaration,
  key: string,
  hops: number,
): boolean {
  const { initializer } = declaration;
  if (!initializer || !isLocalConstant(declaration) || holding(initializer, key, hops - 1) !== 'none')
    return false;
  const wholeUses = referencesTo(declaration).filter((each) => (accessOn(each)?.name.text ?? key) === key);
  return wholeUses.length === 1;
}

function isLocalConstant(declaration: ts.Declaration): boolean {
  const isExported = ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.Export;
  return !isExported && (ts.getCombinedNodeFlags(declaration) & ts.NodeFlags.Const) !== 0;
}

function typeHolds(type: ts.Node, key: string, hops: number): boolean {
  const holds = (inner: ts.Node): boolean => hops > 0 && typeHolds(inner, key, hops - 1);
  if (type.kind === ts.SyntaxKind.AnyKeyword) return true;
  if (ts.isIntersectionTypeNode(type)) return type.types.some(holds);
  if (ts.isUnionTypeNode(type))
    return type.types.every((each) => /^(undefined|null)$/.test(each.getText()) || holds(each));
  if (ts.isTypeAliasDeclaration(type)) return holds(type.type);
  if (ts.isTypeLiteralNode(type) || ts.isInterfaceDeclaration(type)) {
    const bases = ts.isInterfaceDeclaration(type)
      ? (type.heritageClauses?.flatMap(({ types }) => types) ?? [])
      : [];
    return type.members.some(({ name }) => name?.getText() === key) || bases.some(holds);
  }
  if (!ts.isTypeReferenceNode(type) && !ts.isExpressionWithTypeArguments(type)) return false;
  const name = ts.isTypeReferenceNode(type) ? type.typeName : type.expression;
  const [inner] = type.typeArguments ?? [];
  if (/^(Partial|Readonly|Omit)$/.test(name.getText()))
    return !!inner && !type.getText().includes(key) && holds(inner);
  const declared = ts.isIdentifier(name) ? typeDeclarationOf(name) : undefined;
  const isOwn = declared && (ts.isInterfaceDeclaration(declared) || ts.isTypeAliasDeclaration(declared));
  if (isOwn) return holds(declared);
  // A type of the project's own may have the same name as a client's.
  const from = declared && ts.findAncestor(declared, ts.isImportDeclaration)?.moduleSpecifier;
  const isFromClient =
    !from || /^(node:|@smithy\/)/.test(keyOf(from) ?? '') || isCataloguedModule(keyOf(from) ?? '');
  return isFromClient && TYPES_WITH_SIGNAL.test(name.getText().split('.').at(-1) ?? '');
}

function isSurelySet(node: ts.Expression): boolean {
  const declaration = ts.isIdentifier(node) ? declarationOf(node) : undefined;
  if (declaration && ts.isBindingElement(declaration)) return declaration.dotDotDotToken !== undefined;
  const initializer = declaration && (declaration as ts.VariableDeclaration).initializer;
  return (
    initializer !== undefined && ts.isObjectLiteralExpression(initializer) && conditionsOf(node).length === 0
  );
}

/** A signal in the options would replace the one that a `Request` carries. */
function requestSignal(input: ts.Expression | undefined): string | undefined {
  if (!input) return undefined;
  const declaration = ts.isIdentifier(input) ? declarationOf(input) : undefined;
  const { type, initializer } =
    declaration && (ts.isVariableDeclaration(declaration) || ts.isParameter(declaration))
      ? declaration
      : ({} as Partial<ts.VariableDeclaration>);
  const name = input.getText();
  if (type?.getText() === 'Request' || initializer?.getText().startsWith('new Request('))
    return `${name}.signal`;
  const isPlain = /^[\w$.]+$/.test(name);
  // With no type to go by, the name decides. Reading the signal of what is no Request does no harm.
  const mayBeRequest =
    type && type.kind !== ts.SyntaxKind.AnyKeyword
      ? nodesWithin(type).some((each) => /^Request(Info)?$/.test(each.getText()))
      : isPlain &&
        /(req|request|input|resource)$/i.test(name) &&
        !/^['"`]/.test(initializer?.getText() ?? '');
  if (mayBeRequest)
    return isInJavaScript(input)
      ? `${name}.signal`
      : `${name} instanceof Request ? ${name}.signal : undefined`;
  const mayCarrySignal = /^new Request\((\w*req\w*\b|.*(signal|\.\.\.|, \w+\)$))|\.clone\(\)$/is.test(name);
  return mayCarrySignal ? withhold('its Request may carry a signal; put it in a constant first') : undefined;
}

import { createHash } from 'node:crypto';
import ts from 'typescript';

// Baselines store what this file works out, so its results must never change. It shares no helper for that reason.

/** What tells a call from the others in its file, whatever its position, layout, quotes, comments and types. */
export interface CodeIdentity {
  /** The callee and its arguments. */
  code: string;
  /** The named functions, classes and routes around it, such as `Orders.load`. Empty at the top level. */
  scope: string;
}

/** Further marks of a call, which no file stores. */
export interface CallShape {
  /** The callee and its first argument, unless that is an object. */
  head: string;
  /** The variable that its statement sets. */
  result: string;
  /** How many functions it is in. */
  depth: number;
}

type Call = ts.CallExpression | ts.NewExpression;
type Offsets = { start: number; end: number };

/** These say how a request is sent and not what it asks for, and a timeout's fix adds them. */
const INCIDENTAL_OPTION = /^headers$|(signal|timeout|timeoutms|deadline)$/i;
const MAX_CODE_LENGTH = 120;

/** `at` is a callee, another piece of code, or a comment. */
export function identityAt(source: ts.SourceFile, at: Offsets): CodeIdentity {
  const node = nodeAround(source, at);
  const isCode = node.getStart() === at.start && node.end === at.end;
  const code = isCode
    ? codeOf(callOf(node) ?? node)
    : source.text.slice(at.start, at.end).replaceAll(/\s+/g, ' ');
  return { code: shortened(code), scope: scopeOf(node) };
}

export function shapeAt(source: ts.SourceFile, at: Offsets): CallShape {
  const callee = nodeAround(source, at);
  const [first] = callOf(callee)?.arguments ?? [];
  const around = ancestorsOf(callee);
  const holder = around.findLast((node) => ts.isVariableDeclaration(node) || nameOf(node) !== undefined);
  return {
    head: shortened(
      `${codeOf(callee)}(${first && !ts.isObjectLiteralExpression(first) ? codeOf(first) : ''}`,
    ),
    result: holder && ts.isVariableDeclaration(holder) ? codeOf(holder.name) : '',
    depth: around.filter(ts.isFunctionLike).length,
  };
}

/** Every scope that the file has, which shows whether one has been renamed. */
export function scopesIn(source: ts.SourceFile): Set<string> {
  const scopes = new Set(['']);
  const visit = (node: ts.Node): void => {
    if (nameOf(node) !== undefined) scopes.add(scopeOf(node));
    ts.forEachChild(node, visit);
  };
  visit(source);
  return scopes;
}

function nodeAround(node: ts.Node, at: Offsets): ts.Node {
  const inner = ts.forEachChild(node, (child) =>
    at.end <= child.end && child.getStart() <= at.start ? child : undefined,
  );
  return inner ? nodeAround(inner, at) : node;
}

function isCall(node: ts.Node): node is Call {
  return ts.isCallExpression(node) || ts.isNewExpression(node);
}

function callOf(callee: ts.Node): Call | undefined {
  const { parent } = callee;
  return parent && isCall(parent) && parent.expression === callee ? parent : undefined;
}

/** Outermost first, the node included. */
function ancestorsOf(node: ts.Node): ts.Node[] {
  return node.parent ? [...ancestorsOf(node.parent), node] : [node];
}

function scopeOf(node: ts.Node): string {
  return ancestorsOf(node)
    .flatMap((each) => nameOf(each) ?? [])
    .join('.');
}

function nameOf(node: ts.Node): string | undefined {
  if (!ts.isFunctionLike(node) && !ts.isClassLike(node)) return undefined;
  if (ts.isConstructorDeclaration(node)) return 'constructor';
  const { parent } = node;
  const isValue =
    ts.isVariableDeclaration(parent) || ts.isPropertyAssignment(parent) || ts.isPropertyDeclaration(parent);
  const name = node.name ?? (isValue ? parent.name : undefined);
  if (name) return propertyName(name);
  if (!ts.isCallExpression(parent) || !ts.isPropertyAccessExpression(parent.expression)) return undefined;
  const [route] = parent.arguments;
  const isRoute = route && ts.isStringLiteralLike(route) && route.text.startsWith('/');
  return isRoute ? `${parent.expression.name.text} ${route.text}` : undefined;
}

function propertyName(name: ts.Node): string {
  return ts.isStringLiteralLike(name) ? name.text : codeOf(name);
}

function shortened(code: string): string {
  if (code.length <= MAX_CODE_LENGTH) return code;
  const hash = createHash('sha256').update(code).digest('hex').slice(0, 12);
  return `${code.slice(0, MAX_CODE_LENGTH - hash.length - 1)}#${hash}`;
}

function codeOf(node: ts.Node): string {
  if (
    ts.isParenthesizedExpression(node) ||
    ts.isAssertionExpression(node) ||
    ts.isSatisfiesExpression(node) ||
    ts.isNonNullExpression(node)
  )
    return codeOf(node.expression);
  if (isCall(node)) return callCode(node);
  if (ts.isFunctionLike(node))
    return `=>{${awaitedCalls(node)
      .map((call) => callCode(call, 1))
      .join(';')}}`;
  if (ts.isObjectLiteralExpression(node)) return objectCode(node);
  if (ts.isArrayLiteralExpression(node)) return `[${node.elements.map(codeOf).join(',')}]`;
  if (ts.isStringLiteralLike(node)) return `'${textOf(node).replaceAll(/['\\]/g, '\\$&')}'`;
  if (ts.isTemplateExpression(node)) {
    const spans = node.templateSpans.map((span) => `\${${codeOf(span.expression)}}${textOf(span.literal)}`);
    return `\`${textOf(node.head)}${spans.join('')}\``;
  }
  // Formatters lay out the GraphQL or SQL in a tagged template.
  if (ts.isTaggedTemplateExpression(node))
    return codeOf(node.tag) + codeOf(node.template).replaceAll(/[\s,]/g, '');
  if (ts.isNumericLiteral(node)) return node.text;
  if (node.kind <= ts.SyntaxKind.LastToken) return node.getText().replaceAll(/\s+/g, ' ');
  const parts = node.getChildren().map(codeOf);
  return parts
    .reduce((code, part) => code + (/\w$/.test(code) && /^\w/.test(part) ? ' ' : '') + part, '')
    .replace(/,$/, '');
}

/** A template that runs over several lines is indented with the code around it. */
function textOf({ text }: ts.LiteralLikeNode): string {
  return text.replaceAll(/\n[ \t]+/g, '\n');
}

function callCode(call: Call, maxArguments?: number): string {
  const given = call.arguments?.slice(0, maxArguments).map(codeOf) ?? [];
  // What is left of an options argument that holds only a timeout, and of the placeholders before it.
  const needed = given.slice(0, given.findLastIndex((code) => code !== '{}' && code !== 'undefined') + 1);
  return `${ts.isNewExpression(call) ? 'new ' : ''}${codeOf(call.expression)}(${needed.join(',')})`;
}

function objectCode({ properties }: ts.ObjectLiteralExpression): string {
  const kept = properties.filter(({ name }) => !name || !INCIDENTAL_OPTION.test(propertyName(name)));
  const [only] = kept;
  if (only && kept.length === 1 && ts.isSpreadAssignment(only)) return codeOf(only.expression);
  const parts = kept.map((property) => {
    if (!property.name) return codeOf(property);
    const name = propertyName(property.name);
    const value = codeOf(ts.isPropertyAssignment(property) ? property.initializer : property);
    return value === name ? name : `${name}:${value}`;
  });
  return `{${parts.join(',')}}`;
}

/**
 * A callback counts by the innermost calls that it awaits or returns, and by their first arguments, so that a new
 * log line, a new field in a body or a wrap changes nothing.
 */
function awaitedCalls(node: ts.Node, isAwaited = false): Call[] {
  const found: Call[] = [];
  const awaits = isAwaited || ts.isAwaitExpression(node) || ts.isReturnStatement(node);
  const isInnermost = ts.isCallExpression(node) && !node.arguments.some(ts.isFunctionLike);
  if (awaits && isInnermost && awaitedCalls(node.expression, true).length === 0) return [node];
  ts.forEachChild(node, (child) => {
    const isResult = ts.isArrowFunction(node) && child === node.body;
    found.push(...awaitedCalls(child, !ts.isBlock(child) && (awaits || isResult)));
  });
  return found;
}

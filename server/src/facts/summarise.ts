import ts from 'typescript';
import { isClientGlobal } from '../catalog/lookup';
import { isEverydayCall } from '../syntax/call-shapes';
import { tokenAskedBy, tokenProvidedBy } from '../syntax/injection';
import { jsDocTypesIn } from '../syntax/jsdoc-types';
import {
  calleeName,
  contains,
  hasModifier,
  isAccess,
  isAssignment,
  keyOf,
  ownerOf,
  receiverOf,
  unwrap,
  type CallNode,
} from '../syntax/nodes';
import { declarationOf } from '../syntax/scopes';
import { ALL_EXPORTS, exportedName, exportSymbol, type FileFacts, type Summary } from './file-facts';
import { holdsParameter, isCallOfParameter } from './parameter-calls';

/** What the statements of a file add to together. */
export interface FileNotes {
  isTopLevel(name: string): boolean;
  /** A top-level variable that may hold an object. */
  isVariable(name: string): boolean;
  /** Whether each is type-only. */
  imports: Map<string, boolean>;
  names: Set<string>;
  heritage: Set<string>;
  defaultNames: FileFacts['defaultNames'];
}

const GLOBAL_OBJECTS = new Set(['globalThis', 'global', 'window', 'self']);
const STORES_ARGUMENT = new Set(['push', 'unshift', 'set', 'add']);

/** Reads a statement in one pass. A local that hides a top-level name counts as that name, which errs on the safe side. */
export function summarise(statement: ts.Statement, id: number, notes: FileNotes): Summary {
  const reader = new StatementReader(notes);
  reader.visit(statement);
  reader.readJsDoc(statement);
  const declared = namesDeclaredBy(statement);
  const exported = exportsOf(statement, declared);
  // What another statement writes to a name is exported with it.
  if (exported.length > 0) declared.forEach((name) => reader.mentions.add(name));
  const defines = [...new Set([...declared, ...exported, ...reader.writes])];
  return {
    id,
    defines,
    mentions: [...reader.mentions],
    loads: reader.loads,
    // `export default Base` stands between a class and its heirs.
    bases: declared.length === 0 && defines.some(exportedName) ? [...reader.mentions] : reader.bases,
    handsTo: [...reader.handsTo],
    methods: reader.methods,
    usesGlobalClient: reader.usesGlobalClient,
    usesParameter: reader.usesParameter,
    isInjected: reader.isInjected,
  };
}

class StatementReader {
  readonly mentions = new Set<string>();
  readonly handsTo = new Set<string>();
  readonly writes: string[] = [];
  readonly loads: string[] = [];
  readonly bases: string[] = [];
  readonly methods: string[] = [];
  usesGlobalClient = false;
  usesParameter = false;
  isInjected = false;

  constructor(private readonly notes: FileNotes) {}

  readonly visit = (node: ts.Node): void => {
    const { kind } = node;
    if (kind === ts.SyntaxKind.Identifier) return this.readName(node as ts.Identifier);
    if (kind <= ts.SyntaxKind.LastToken) return;
    switch (kind) {
      case ts.SyntaxKind.PropertyAccessExpression:
        return this.readAccess(node as ts.PropertyAccessExpression);
      case ts.SyntaxKind.CallExpression:
      case ts.SyntaxKind.NewExpression:
        this.readCall(node as CallNode);
        break;
      case ts.SyntaxKind.BinaryExpression:
        if (isAssignment(node)) this.readAssignment(node);
        break;
      case ts.SyntaxKind.BindingElement:
        this.noteName(keyOf((node as ts.BindingElement).propertyName ?? (node as ts.BindingElement).name));
        break;
      case ts.SyntaxKind.HeritageClause:
        (node as ts.HeritageClause).types.forEach((type) => this.readBase(type));
        break;
      case ts.SyntaxKind.MethodDeclaration:
      case ts.SyntaxKind.SetAccessor:
      case ts.SyntaxKind.PropertyDeclaration:
      case ts.SyntaxKind.PropertyAssignment:
      case ts.SyntaxKind.ShorthandPropertyAssignment:
        this.readMember(node as ts.NamedDeclaration);
        break;
      case ts.SyntaxKind.Decorator:
        this.readDecorator(node as ts.Decorator);
        break;
      case ts.SyntaxKind.ImportType:
        this.readImportType(node as ts.ImportTypeNode);
    }
    ts.forEachChild(node, this.visit);
  };

  /** A statement with any such type is taken to use all that the file's comments declare. */
  readJsDoc(statement: ts.Statement): void {
    const { types, names } = jsDocTypesIn(statement.getSourceFile());
    const own = [...types].flatMap(([host, type]) => (contains(statement, host) ? type : []));
    own.forEach(this.visit);
    for (const declaration of own.length > 0 ? names.values() : []) {
      const tag = ts.findAncestor(declaration, ts.isJSDocImportTag);
      if (tag) this.noteTypeImport(keyOf(tag.moduleSpecifier));
      else this.visit(declaration);
    }
  }

  /** A provider hands its value to a token's users as a caller does to a method. */
  private readDecorator(decorator: ts.Decorator): void {
    const token = tokenAskedBy(decorator);
    if (!token) return;
    this.methods.push(token.key);
    this.isInjected = this.usesParameter = true;
  }

  private readName(node: ts.Identifier): void {
    const parent: ts.Node & { name?: ts.Node } = node.parent;
    if (parent.name === node && parent.kind !== ts.SyntaxKind.ShorthandPropertyAssignment) return;
    const { text } = node;
    if (text === ALL_EXPORTS) this.readCommonJsExports();
    else if (this.notes.isTopLevel(text)) {
      this.mentions.add(text);
      if (mayBeHandedSomething(node)) this.handsTo.add(text);
    }
    if (isClientGlobal(text) && !this.notes.isTopLevel(text)) this.usesGlobalClient = true;
    if (GLOBAL_OBJECTS.has(text) && parent.kind !== ts.SyntaxKind.PropertyAccessExpression)
      this.usesGlobalClient ||= parent.kind !== ts.SyntaxKind.TypeOfExpression;
  }

  private readAccess({ expression, name }: ts.PropertyAccessExpression): void {
    const { text } = name;
    this.notes.names.add(text);
    if (text === ALL_EXPORTS && keyOf(expression) === 'module') this.readCommonJsExports();
    if (isClientGlobal(text) && GLOBAL_OBJECTS.has(keyOf(unwrap(expression)) ?? ''))
      this.usesGlobalClient = true;
    this.visit(expression);
  }

  private readCommonJsExports(): void {
    this.mentions.add(ALL_EXPORTS);
    this.writes.push(ALL_EXPORTS);
    this.handsTo.add(ALL_EXPORTS);
  }

  private readCall(call: CallNode): void {
    const name = calleeName(call);
    const receiver = receiverOf(call);
    if (call.expression.kind === ts.SyntaxKind.ImportKeyword || (name === 'require' && !receiver))
      return this.readLoad(call);
    const given = call.arguments ?? [];
    if (name === 'createRequire') this.usesGlobalClient = true;
    if (receiver && name !== undefined) {
      if (STORES_ARGUMENT.has(name)) this.noteWrite(receiver, given);
      if (name === 'assign' && given[0]) this.noteWrite(given[0], given.slice(1));
    }
    if (isEverydayCall(call)) return;
    // A callee may fill in what it is given.
    for (const each of given.map(unwrap))
      if (ts.isIdentifier(each) && this.notes.isVariable(each.text)) this.writes.push(each.text);
    // A local that is called may have been taken from an object, under its own name.
    const isMember = name !== undefined && (receiver !== undefined || !this.notes.isTopLevel(name));
    if (isMember && handsOver(call)) this.handsTo.add(`.${name}`);
    this.usesParameter ||= isCallOfParameter(call);
  }

  private readLoad(call: CallNode): void {
    const [argument] = call.arguments ?? [];
    if (!argument || !ts.isStringLiteralLike(argument)) {
      this.usesGlobalClient ||= call.expression.kind !== ts.SyntaxKind.ImportKeyword;
      return;
    }
    const specifier = argument.text;
    this.loads.push(specifier);
    this.notes.imports.set(specifier, false);
    const holder = ts.findAncestor(call, (each) =>
      ts.isStatement(each) ? 'quit' : ts.isVariableDeclaration(each),
    );
    const name = holder && keyOf((holder as ts.VariableDeclaration).name);
    this.noteName(name);
    if (name !== undefined && call.parent === holder) this.notes.defaultNames.push({ specifier, name });
  }

  private readImportType({ argument }: ts.ImportTypeNode): void {
    this.noteTypeImport(ts.isLiteralTypeNode(argument) ? keyOf(argument.literal) : undefined);
  }

  private noteTypeImport(specifier: string | undefined): void {
    if (specifier === undefined) return;
    this.loads.push(specifier);
    this.notes.imports.set(specifier, this.notes.imports.get(specifier) ?? true);
  }

  private readAssignment({ left, right }: ts.BinaryExpression): void {
    this.noteWrite(left, [right]);
    if (ts.isPropertyAccessExpression(left) && mayCarryCode(right)) this.methods.push(left.name.text);
  }

  private readMember(member: ts.NamedDeclaration & { initializer?: ts.Expression }): void {
    const name = !member.initializer || mayCarryCode(member.initializer) ? keyOf(member.name) : undefined;
    if (name !== undefined) this.methods.push(name);
    const token = tokenProvidedBy(member);
    this.noteName(token?.key);
    if (token) this.handsTo.add(`.${token.key}`);
  }

  private readBase(node: ts.Node): void {
    if (!ts.isIdentifier(node)) return ts.forEachChild(node, (child) => this.readBase(child));
    this.notes.heritage.add(node.text);
    if (this.notes.isTopLevel(node.text)) this.bases.push(node.text);
  }

  private noteName(name: string | undefined): void {
    if (name !== undefined) this.notes.names.add(name);
  }

  private noteWrite(target: ts.Expression, values: readonly ts.Expression[]): void {
    let root = unwrap(target);
    while (isAccess(root)) root = unwrap(root.expression);
    if (outlivesCall(root)) this.usesParameter ||= values.some(holdsParameter);
    if (ts.isIdentifier(root) && this.notes.isTopLevel(root.text)) this.writes.push(root.text);
    else if (ts.isObjectLiteralExpression(root) || ts.isArrayLiteralExpression(root))
      this.writes.push(...namesIn(root).filter((name) => this.notes.isTopLevel(name)));
  }
}

/** All but a local of the function that writes to it, whose uses are read with that function. */
function outlivesCall(root: ts.Expression): boolean {
  const declaration = ts.isIdentifier(root) ? declarationOf(root) : undefined;
  return !declaration || !ts.isVariableDeclaration(declaration) || ownerOf(declaration) !== ownerOf(root);
}

/** All but a type, a plain call with nothing to hand over, and the object of a method, which goes by its name. */
function mayBeHandedSomething(node: ts.Identifier): boolean {
  const { parent } = node;
  if (ts.isCallOrNewExpression(parent) && parent.expression === node) return handsOver(parent);
  if (ts.isPropertyAccessExpression(parent))
    return (
      !ts.isCallExpression(parent.parent) || parent.parent.expression !== parent || handsOver(parent.parent)
    );
  return (
    !ts.isTypeReferenceNode(parent) && !ts.isQualifiedName(parent) && !ts.isJsxOpeningLikeElement(parent)
  );
}

function handsOver(call: CallNode): boolean {
  return call.arguments?.some((argument) => mayCarryCode(argument)) ?? false;
}

/** Whether a value may be, or hold, a client or a function. */
export function mayCarryCode(expression: ts.Expression): boolean {
  const node = unwrap(expression);
  if (ts.isObjectLiteralExpression(node))
    return node.properties.some((each) => !ts.isPropertyAssignment(each) || mayCarryCode(each.initializer));
  return !(
    ts.isLiteralExpression(node) ||
    ts.isTemplateExpression(node) ||
    ts.isPrefixUnaryExpression(node) ||
    node.kind === ts.SyntaxKind.TrueKeyword ||
    node.kind === ts.SyntaxKind.FalseKeyword ||
    node.kind === ts.SyntaxKind.NullKeyword
  );
}

function namesDeclaredBy(statement: ts.Statement): string[] {
  if (ts.isVariableStatement(statement))
    return statement.declarationList.declarations.flatMap(({ name }) => namesIn(name));
  const name = keyOf((statement as ts.Node & { name?: ts.Node }).name);
  return name === undefined ? hoistedFrom(statement) : [name];
}

/** A `var` in a top-level block belongs to the whole file. */
function hoistedFrom(node: ts.Node): string[] {
  if (ts.isVariableDeclarationList(node))
    return node.flags & ts.NodeFlags.BlockScoped
      ? []
      : node.declarations.flatMap(({ name }) => namesIn(name));
  const names: string[] = [];
  if (!ts.isExpression(node)) ts.forEachChild(node, (child) => void names.push(...hoistedFrom(child)));
  return names;
}

function namesIn(pattern: ts.Node): string[] {
  if (ts.isIdentifier(pattern)) return [pattern.text];
  if (ts.isBindingElement(pattern)) return namesIn(pattern.name);
  const names: string[] = [];
  ts.forEachChild(pattern, (child) => void names.push(...namesIn(child)));
  return names;
}

function exportsOf(statement: ts.Statement, declared: string[]): string[] {
  if (ts.isExportAssignment(statement))
    return [statement.isExportEquals ? ALL_EXPORTS : exportSymbol('default')];
  if (!hasModifier(statement, ts.SyntaxKind.ExportKeyword)) return [];
  return (hasModifier(statement, ts.SyntaxKind.DefaultKeyword) ? ['default'] : declared).map(exportSymbol);
}

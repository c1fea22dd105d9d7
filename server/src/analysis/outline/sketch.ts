import ts from 'typescript';
import { append, getOrCreate } from '../../collections';
import { callsWithin, returnsOf } from '../../syntax/file-index';
import { exportsOf } from '../../syntax/module-exports';
import { isAssignment, isCall, isFunction, keyOf, nodesWithin, unwrap } from '../../syntax/nodes';
import { declarationOf, referencesTo, typeDeclarationOf } from '../../syntax/scopes';
import type { Mention, Sketch, Unit } from '../outline';

/** Nothing is evaluated, so this costs little, and an edit of another file leaves it as it is. */
export function sketchOf(source: ts.SourceFile): Sketch {
  return new Sketcher(source).sketch;
}

class Sketcher {
  readonly sketch: Sketch;
  private readonly ids = new Map<ts.Node, number>();

  constructor(private readonly source: ts.SourceFile) {
    const { named, whole, stars } = exportsOf(source);
    this.sketch = { units: [], uses: [], exports: new Map(), stars, heirs: new Map(), handlers: new Map() };
    const { exports, uses, handlers } = this.sketch;
    for (const [name, [node]] of [...named, ['', whole] as const]) {
      if (!node) continue;
      exports.set(name, this.unitOf(node));
      const holder = ts.isExportSpecifier(node)
        ? declarationOf((node.propertyName ?? node.name) as ts.Identifier)
        : node;
      if (holder)
        handlers.set((ts.getNameOfDeclaration(node as ts.Declaration) ?? node).end, [holder.pos, holder.end]);
    }
    for (const call of callsWithin(source)) {
      const given = call.arguments ?? [];
      this.noteUse(call.expression, call.expression.end - 1);
      given.forEach((each) => this.noteGiven(each));
      if (given.length > 0) handlers.set(call.expression.end, [call.expression.end, call.end]);
    }
    if (/[\w>]`/.test(source.text))
      for (const { tag } of nodesWithin(source).filter(ts.isTaggedTemplateExpression))
        this.noteUse(tag, tag.end - 1);
    source.statements.filter(ts.isClassDeclaration).forEach((node) => this.unitOf(node));
    uses.sort((first, second) => first.at - second.at);
  }

  private noteGiven(expression: ts.Expression): void {
    const node = unwrap(expression);
    if (ts.isIdentifier(node) || ts.isPropertyAccessExpression(node)) this.noteUse(node, node.end - 1);
    else if (ts.isArrayLiteralExpression(node)) node.elements.forEach((each) => this.noteGiven(each));
    else if (ts.isObjectLiteralExpression(node))
      for (const property of node.properties) {
        if (ts.isPropertyAssignment(property)) this.noteGiven(property.initializer);
        else if (ts.isShorthandPropertyAssignment(property)) this.noteGiven(property.name);
      }
  }

  private noteUse(node: ts.Expression, at: number): void {
    for (const mention of this.mentionsOf(node)) this.sketch.uses.push({ at, mention });
  }

  /** A call stands for its callee, whose unit says what it returns. */
  private mentionsOf(expression: ts.Expression): Mention[] {
    const node = unwrap(expression);
    if (ts.isIdentifier(node)) return this.mentionOfDeclared(declarationOf(node));
    if (ts.isPropertyAccessExpression(node)) return within(this.mentionsOf(node.expression), node.name.text);
    if (ts.isObjectLiteralExpression(node) || ts.isClassExpression(node) || isFunction(node))
      return [[this.unitOf(node)]];
    if (ts.isConditionalExpression(node))
      return [node.whenTrue, node.whenFalse].flatMap((each) => this.mentionsOf(each));
    if (ts.isBinaryExpression(node)) return this.mentionsOf(node.right);
    if (isCall(node)) {
      const loads =
        node.expression.kind === ts.SyntaxKind.ImportKeyword || keyOf(node.expression) === 'require';
      const [first] = node.arguments ?? [];
      return loads && first && ts.isStringLiteralLike(first)
        ? [[first.text]]
        : this.mentionsOf(node.expression);
    }
    if (node.kind !== ts.SyntaxKind.ThisKeyword && node.kind !== ts.SyntaxKind.SuperKeyword) return [];
    const self = ts.findAncestor(
      node,
      (each) =>
        ts.isClassLike(each.parent ?? each) ||
        (ts.isMethodDeclaration(each) && ts.isObjectLiteralExpression(each.parent)),
    )?.parent;
    if (!self) return [];
    return node.kind === ts.SyntaxKind.SuperKeyword && ts.isClassLike(self)
      ? this.basesOf(self)
      : [[this.unitOf(self)]];
  }

  private mentionOfDeclared(node: ts.Declaration | undefined): Mention[] {
    if (!node || (ts.isParameter(node) && !node.type && !node.initializer) || ts.isEnumDeclaration(node))
      return [];
    const imported = ts.isImportSpecifier(node) || ts.isImportClause(node) || ts.isNamespaceImport(node);
    const from = imported && keyOf(ts.findAncestor(node, ts.isImportDeclaration)?.moduleSpecifier);
    if (!from) return [[this.unitOf(node)]];
    if (ts.isImportSpecifier(node)) return [[from, (node.propertyName ?? node.name).text]];
    return [ts.isImportClause(node) ? [from, 'default'] : [from]];
  }

  private mentionsOfType(type: ts.Node | undefined): Mention[] {
    if (!type) return [];
    if (ts.isIdentifier(type)) return this.mentionOfDeclared(typeDeclarationOf(type));
    if (ts.isQualifiedName(type)) return within(this.mentionsOfType(type.left), type.right.text);
    if (ts.isUnionTypeNode(type) || ts.isIntersectionTypeNode(type))
      return type.types.flatMap((each) => this.mentionsOfType(each));
    if (ts.isTypeLiteralNode(type)) return [[this.unitOf(type)]];
    if (ts.isTypeQueryNode(type))
      return ts.isIdentifier(type.exprName) ? this.mentionOfDeclared(declarationOf(type.exprName)) : [];
    if (!ts.isTypeReferenceNode(type)) return [];
    // `Promise<T>`, `Readonly<T>` and their like are global, and stand for what they hold.
    const own = this.mentionsOfType(type.typeName);
    return own.length > 0 ? own : this.mentionsOfType(type.typeArguments?.[0]);
  }

  private basesOf({ heritageClauses }: ts.ClassLikeDeclaration): Mention[] {
    const extended = heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword);
    return extended?.types.flatMap(({ expression }) => this.mentionsOf(expression)) ?? [];
  }

  private unitOf(node: ts.Node): number {
    const known = this.ids.get(node);
    if (known !== undefined) return known;
    const unit: Unit = { is: [] };
    const id = this.sketch.units.push(unit) - 1;
    this.ids.set(node, id);
    Object.assign(unit, this.describe(node, id));
    return id;
  }

  private describe(node: ts.Node, id: number): Partial<Unit> {
    const code: Unit['code'] = [node.pos, node.end];
    if (ts.isClassLike(node)) return this.describeClass(node, id);
    if (ts.isInterfaceDeclaration(node))
      return { name: node.name.text, members: this.membersOf(node.members.filter(ts.isPropertySignature)) };
    if (ts.isTypeLiteralNode(node)) return { members: this.membersOf(node.members) };
    if (ts.isObjectLiteralExpression(node)) {
      const spread = node.properties.filter(ts.isSpreadAssignment);
      return {
        members: this.membersOf(node.properties),
        is: spread.flatMap(({ expression }) => this.mentionsOf(expression)),
      };
    }
    if (isFunction(node)) {
      const { body, type, name } = node;
      if (name) this.sketch.handlers.set(name.end, code);
      const results =
        body && !ts.isBlock(body) ? [body] : returnsOf(node).flatMap(({ expression }) => expression ?? []);
      return {
        code,
        is: [...this.mentionsOfType(type), ...results.flatMap((each) => this.mentionsOf(each))],
      };
    }
    if (ts.isExportSpecifier(node)) {
      const name = node.propertyName ?? node.name;
      const from = keyOf(node.parent.parent.moduleSpecifier);
      const local = name as ts.Identifier;
      return {
        is: from
          ? [[from, name.text]]
          : this.mentionOfDeclared(declarationOf(local) ?? typeDeclarationOf(local)),
      };
    }
    if (ts.isNamespaceExport(node)) return { is: [[keyOf(node.parent.moduleSpecifier) ?? '']] };
    if (ts.isShorthandPropertyAssignment(node)) return { is: this.mentionsOf(node.name) };
    if (ts.isBindingElement(node)) {
      const key = ts.isObjectBindingPattern(node.parent) ? keyOf(node.propertyName ?? node.name) : undefined;
      return { is: key === undefined ? [] : [[this.unitOf(node.parent.parent), key]] };
    }
    if (ts.isExpression(node)) return this.describeValues([node]);
    const { type, initializer, name } = node as Partial<ts.VariableDeclaration>;
    if (name && initializer) this.sketch.handlers.set(name.end, code);
    const later =
      ts.isVariableDeclaration(node) && !initializer ? referencesTo(node).flatMap(assignedTo) : [];
    const value = this.describeValues(initializer ? [initializer] : later);
    return { ...value, is: [...this.mentionsOfType(type), ...value.is] };
  }

  /** A call's arguments run with its result, as in `wrap(handler)`. What a typed class is given, its members declare. */
  private describeValues(values: ts.Expression[]): Unit {
    const made = values.map(unwrap).find(isCall);
    const isTyped = made && ts.isNewExpression(made) && /\.[cm]?tsx?$/.test(this.source.fileName);
    return {
      code: made && [made.pos, isTyped ? made.expression.end : made.end],
      is: values.flatMap((each) => this.mentionsOf(each)),
    };
  }

  private describeClass(node: ts.ClassLikeDeclaration, id: number): Partial<Unit> {
    for (const { expression } of node.heritageClauses?.flatMap(({ types }) => types) ?? [])
      append(this.sketch.heirs, keyOf(expression) ?? '', id);
    const constructor = node.members.find(ts.isConstructorDeclaration);
    const injected = constructor?.parameters.filter((each) =>
      ts.isParameterPropertyDeclaration(each, constructor),
    );
    const written = node.members.filter((member) => !isFunction(member) || member.body);
    const members = this.membersOf([...written, ...(injected ?? [])]);
    for (const { left, right } of constructor ? nodesWithin(constructor).filter(isAssignment) : []) {
      if (!ts.isPropertyAccessExpression(left) || left.expression.kind !== ts.SyntaxKind.ThisKeyword)
        continue;
      const field = getOrCreate(members, left.name.text, () => this.sketch.units.push({ is: [] }) - 1);
      this.sketch.units[field]?.is.push([this.unitOf(right)]);
    }
    return { name: node.name?.text, members, is: this.basesOf(node) };
  }

  private membersOf(members: readonly ts.NamedDeclaration[]): Map<string, number> {
    return new Map(
      members.flatMap((member) => {
        const key = keyOf(member.name);
        return key === undefined ? [] : [[key, this.unitOf(member)] as const];
      }),
    );
  }
}

function within(mentions: Mention[], member: string): Mention[] {
  return mentions.map((mention) => [...mention, member]);
}

function assignedTo(name: ts.Identifier): ts.Expression[] {
  return isAssignment(name.parent) && name.parent.left === name ? [name.parent.right] : [];
}

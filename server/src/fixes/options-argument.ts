import ts from 'typescript';
import { isFunction, keyOf } from '../analysis/syntax/nodes';
import { declarationOf } from '../analysis/syntax/scopes';
import type { CallForm } from '../catalog/client-entry';
import type { Draft } from './edits/draft';
import { imported } from './edits/imports';
import { bare, type OptionsSlot, slotAt } from './edits/options';
import { withhold } from './fix';
import type { Site } from './site';

const OPTION_KEYS =
  /^(signal|abortSignal|timeout|deadline|headers|max(Network)?Retries|idempotencyKey|stripe(Account|Context)|apiKey|apiVersion|onProgress|blockSize|concurrency|json)$/;

/** Which argument holds the call's options. */
export function optionsOf({ node, form, entry }: Site): OptionsSlot {
  const usual = form.options ?? withhold(`this ${entry.label} call takes no options`);
  const all = [...(node.arguments ?? [])];
  // A call that streams its requests has no argument before its callback.
  const from = form.metadataClass ? 0 : Math.max(1, form.optionsFloat?.from ?? 1);
  const callback = all.findIndex((each, index) => index >= from && isCallback(bare(each)));
  const args = callback < 0 ? all : all.slice(0, callback);
  if (form.optionsFloat && args.some(ts.isSpreadElement)) withhold('its arguments are spread');
  return slotAt(node, form.optionsFloat ? floatingIndex(args, form, usual) : usual, form.filler, args.length);
}

/** Where new options go in a call that may need empty metadata before them. */
export function optionsAfterMetadata(draft: Draft, site: Site): OptionsSlot {
  const { node, file, form, entry } = site;
  const slot = optionsOf(site);
  if (!form.metadataClass || slot.given) return slot;
  const last = node.arguments?.[slot.count - 1];
  if (last && looksLikeMetadata(bare(last))) return slot;
  // After a request the library does without it, but the types that ts-proto generates do not.
  if (last && !draft.styleOf(file).isTypeScript) return slot;
  const declared = draft.workspace.packageOf(file)?.dependencies ?? {};
  const library = entry.packages.find(
    (name): name is string => typeof name === 'string' && Object.hasOwn(declared, name),
  );
  if (!library) {
    return last
      ? slot
      : withhold(`it needs ${form.metadataClass}, and its package does not declare ${entry.packages[0]}`);
  }
  return {
    ...slot,
    index: slot.count + 1,
    filler: `new ${imported(draft, file, library, form.metadataClass)}()`,
  };
}

function looksLikeMetadata(node: ts.Expression): boolean {
  return /meta|^md$/i.test(node.getText()) && !ts.isObjectLiteralExpression(node);
}

function floatingIndex(args: ts.Expression[], { optionsFloat, filler }: CallForm, usual: number): number {
  const index = args.length - 1;
  const last = args[index] && bare(args[index]);
  if (!last) return usual;
  const looksLikeOptions = ts.isObjectLiteralExpression(last)
    ? last.properties.some(({ name }) => OPTION_KEYS.test(keyOf(name) ?? ''))
    : /opt(ion)?s(\(.*\))?$/i.test(last.getText());
  if (looksLikeOptions && index >= (optionsFloat?.from ?? usual) && (index > 0 || usual === 0)) return index;
  if (filler !== '{}') {
    if (index < usual) return usual;
    return looksLikeMetadata(last) || ts.isLiteralExpression(last) ? args.length : index;
  }
  // Ids, then parameters, then options: a second id pushes the other two back.
  const ids = args.findIndex((each) => !looksLikeId(bare(each)));
  const idCount = ids < 0 ? args.length : ids;
  if (idCount > 1) return idCount + 1;
  return usual > 1 && index === usual ? usual : Math.max(usual, args.length);
}

function looksLikeId(node: ts.Expression): boolean {
  return (
    ts.isStringLiteralLike(node) ||
    ts.isTemplateExpression(node) ||
    /(\bid|_id|Id|ID)!?$/.test(node.getText())
  );
}

export function isCallback(node: ts.Expression): boolean {
  if (isFunction(node)) return true;
  const declaration = ts.isIdentifier(node) ? declarationOf(node) : undefined;
  const value = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : declaration;
  if (value && isFunction(value)) return true;
  return /^(this\.)?(cb|callback|done|resolve|on[A-Z]\w*|handle[A-Z]\w*|\w+(Callback|Handler))(\.bind\(.*\))?$/.test(
    node.getText(),
  );
}

import ts from 'typescript';
import { isFunction } from '../syntax/nodes';
import { declarationOf } from '../syntax/scopes';
import type { Draft } from './edits/draft';
import { imported } from './edits/imports';
import { bare, type OptionsSlot, slotAt } from './edits/options';
import { withhold } from './fix';
import type { Site } from './site';

/** Which argument holds the call's options. */
export function optionsOf({ call, node, form, entry }: Site): OptionsSlot {
  const argument = call.optionsArgument;
  if (argument?.uncertainty) withhold(argument.uncertainty);
  const index =
    (argument ? argument.indexes[0] : form.options) ?? withhold(`this ${entry.label} call takes no options`);
  if (form.signatures) return slotAt(node, index, argument?.filler);
  const all = [...(node.arguments ?? [])];
  // A call that streams its requests has no argument before its callback.
  const from = (form.optionsFloat?.from ?? 1) - (form.metadataClass ? 1 : 0);
  const callback = all.findIndex((each, position) => position >= from && isCallback(bare(each)));
  const args = callback < 0 ? all : all.slice(0, callback);
  if (form.optionsFloat && args.some(ts.isSpreadElement)) withhold('its arguments are spread');
  const last = args.at(-1);
  if (form.optionsFloat && !argument && last) {
    // Two arguments after the request can only be the metadata and the options.
    if (args.length === index + 2) return slotAt(node, index + 1, undefined, args.length);
    if (args.length > index || isNamedLikeMetadata(bare(last)))
      withhold(`${last.getText().split(/\r?\n/)[0]} may be its metadata or its options`);
  }
  return slotAt(node, index, form.filler, args.length);
}

/** Where new options go in a call that may need empty metadata before them. */
export function optionsAfterMetadata(draft: Draft, site: Site): OptionsSlot {
  const { node, file, form, entry } = site;
  const slot = optionsOf(site);
  if (!form.metadataClass || slot.given || site.call.optionsArgument) return slot;
  const last = node.arguments?.[slot.count - 1];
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

/** A name is never enough to argument the options by, but it is enough to withhold them. */
function isNamedLikeMetadata(node: ts.Expression): boolean {
  return /meta|^md$/i.test(node.getText()) && !ts.isObjectLiteralExpression(node);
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

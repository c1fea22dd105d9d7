import ts from 'typescript';
import type { CreationForm } from '../../catalog/store-entry';
import { calleeName, isCall, keyOf, spanOf, unwrap } from '../../syntax/nodes';
import { addressesOf, configurationKeyOf, environmentNameOf, type Address } from '../clients/address';
import { ValueReader } from '../graph/value-reader';
import type { OptionsPlace } from '../store-client';
import { anyInstanceOf } from '../values/classes';
import { argumentOf } from '../values/evaluate';
import { openFrame } from '../values/frames';
import { resultOf } from '../values/invoke';
import { member, MISSING, type Slot } from '../values/members';
import {
  NOTHING,
  ofKind,
  stringsIn,
  UNKNOWN,
  unionOver,
  unmutated,
  variableNameOf,
  type Invocation,
  type Value,
  type Values,
} from '../values/value';
import type { Creation } from './creations';
import { mayBeFilledAtRunTime, withSources } from './run-time-keys';

export const UNREAD_OPTIONS = 'its options cannot all be read';

const NAMED_AS_TEXT = /(url|uri|dsn|host(name)?|port|endpoint|address|string|protocols?)$/i;
const HOST_OPTION = /host(name)?$/;

/** An address, and where it is given. */
export interface GivenAddress extends Address {
  node: ts.Node;
  /** It is a URL, and so may hold parameters. */
  isUrl: boolean;
}

/** The options and the address that a creation is given, by any of its callers. */
export class GivenOptions {
  private readonly reader = new ValueReader('all-callers');
  private readonly values: Values;

  constructor(
    private readonly creation: Creation,
    private readonly form: CreationForm,
  ) {
    const given = unionOver(creation.calls, (call) => this.optionsOf(call));
    this.values = given.length > 0 ? given : NOTHING;
  }

  /** An empty path gives the options themselves. */
  slots(option: string): Slot[] {
    if (option !== this.form.soleOption && this.hasSoleOption()) return MISSING;
    const path = [this.form.under, option].filter(Boolean).join('.');
    return path ? this.reader.option(this.values, path) : [{ values: this.values }];
  }

  written(option: string): (Slot & { node: ts.Node })[] {
    return this.slots(option).flatMap(({ node, values }) => (node ? [{ node, values }] : []));
  }

  /** Whether it is written out, in the options as they are before `under`. */
  has(option: string): boolean {
    return this.reader.option(this.values, option).some(({ node }) => node);
  }

  is({ option, value }: { option: string; value: string }): boolean {
    return this.reader.option(this.values, option).some(({ values }) => stringsIn(values).includes(value));
  }

  /** Whether it may be set where that cannot be seen. */
  mayHide(option: string): boolean {
    if (this.slots(option).some(({ node, isMissing }) => !node && !isMissing)) return true;
    const sources = this.creation.calls.flatMap((call) => {
      const node = call.args[this.positionIn(call) ?? this.emptyPositionIn(call) ?? -1];
      return node && !ts.isSpreadElement(node) ? this.reader.read(withSources(node, call.frame)) : [];
    });
    const path = [this.form.under ?? [], option.split('.')].flat();
    return mayBeFilledAtRunTime([...this.values, ...sources], path, this.reader);
  }

  argument(index: number | undefined): Values {
    if (index === undefined) return [];
    return this.reader.read(unionOver(this.creation.calls, (call) => argumentOf(call, index)));
  }

  hasAddressArgument(): boolean {
    return this.addressArguments().length > 0;
  }

  addresses(options: readonly string[] = []): GivenAddress[] {
    const read = (node: ts.Node, values: Values, isUrl: boolean): GivenAddress[] =>
      addressesOf(
        values.filter((value) => !isObject(value)),
        this.reader,
        this.creation.frame.project,
      ).map((address) => ({ ...address, node, isUrl }));
    return [
      ...this.addressArguments().flatMap(({ node, values }) => read(node, values, true)),
      ...[...(this.form.under ? [''] : []), ...options].flatMap((option) =>
        this.written(option).flatMap(({ node, values }) => read(node, values, !HOST_OPTION.test(option))),
      ),
    ];
  }

  place(): OptionsPlace | undefined {
    const [call] = this.creation.calls;
    if (call?.node !== this.creation.node || this.hasSoleOption()) return undefined;
    const argument = this.positionIn(call);
    if (argument !== undefined) {
      const [only, other] = unmutated(this.values);
      const literal = only?.kind === 'object' && !other ? spanOf(only.node) : undefined;
      return { argument, holds: 'options', literal };
    }
    const { options } = this.form;
    const callback = options.find((index) => isCallback(argumentOf(call, index)));
    if (callback !== undefined) return { argument: callback, holds: 'callback' };
    const free = this.emptyPositionIn(call);
    return free === undefined
      ? { argument: options.at(-1) ?? 0, holds: 'address' }
      : { argument: free, holds: 'nothing' };
  }

  private hasSoleOption(): boolean {
    return this.form.soleOption !== undefined && this.has(this.form.soleOption);
  }

  private addressArguments(): { node: ts.Node; values: Values }[] {
    const { address } = this.form;
    return this.creation.calls.flatMap((call) => {
      const node = address === undefined ? undefined : call.args[address];
      if (!node || address === undefined) return [];
      const all = this.reader.read(argumentOf(call, address));
      const values = this.positionIn(call) === address ? all.filter(isText) : all;
      return values.some(({ kind }) => kind !== 'nothing') ? [{ node, values }] : [];
    });
  }

  private optionsOf(call: Invocation): Values {
    const position = this.positionIn(call);
    if (position === undefined) return NOTHING;
    const values = this.reader.read(argumentOf(call, position));
    const { provider } = this.form;
    return provider ? this.provided(values, provider) : values.filter((value) => !isText(value));
  }

  private positionIn(call: Invocation): number | undefined {
    return this.form.options.findLast((index) => {
      const values = this.reader.read(argumentOf(call, index));
      if (values.some(isObject)) return true;
      if (isCallback(values) || values.every((value) => value.kind === 'nothing' || isText(value)))
        return false;
      const node = call.args[index];
      return !node || !NAMED_AS_TEXT.test(lastWordOf(node));
    });
  }

  private emptyPositionIn(call: Invocation): number | undefined {
    return this.form.options.find((index) => argumentOf(call, index).every(({ kind }) => kind === 'nothing'));
  }

  private provided(provider: Values, method: string): Values {
    const given = (option: string): Values =>
      this.reader.option(provider, option).flatMap(({ node, values }) => (node ? values : []));
    const classes = ofKind([...given('useClass'), ...given('useExisting')], 'class');
    const factories = [...given('useFactory'), ...member(classes.map(anyInstanceOf), method)];
    if (factories.length === 0) return UNKNOWN;
    return unionOver(factories, (factory) =>
      factory.kind === 'function'
        ? resultOf(openFrame(factory.node, factory.closure, factory.self))
        : UNKNOWN,
    );
  }
}

export function isObject({ kind }: Value): boolean {
  return kind === 'object' || kind === 'merged' || kind === 'mutated';
}

function isCallback(values: Values): boolean {
  return values.some(({ kind }) => kind === 'function');
}

/** A URL, a port or a list of names: anything that cannot be the options. */
function isText(value: Value): boolean {
  if (value.kind === 'constant' || value.kind === 'text' || value.kind === 'array') return true;
  if (
    value.kind === 'parameter' &&
    value.path === '' &&
    /^(string|number|URL)\b/.test(value.node.type?.getText() ?? '')
  )
    return true;
  const name = environmentNameOf(value) ?? configurationKeyOf(value) ?? '';
  return variableNameOf(value) !== undefined || NAMED_AS_TEXT.test(name);
}

/** `url` in `config.url`, and `getUrl` in `getUrl()`. */
function lastWordOf(expression: ts.Expression): string {
  const node = unwrap(expression);
  if (isCall(node)) return calleeName(node) ?? '';
  if (ts.isBinaryExpression(node)) return lastWordOf(node.left);
  return keyOf(ts.isPropertyAccessExpression(node) ? node.name : node) ?? '';
}

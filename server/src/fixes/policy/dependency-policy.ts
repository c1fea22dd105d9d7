import { posix } from 'node:path';
import ts from 'typescript';
import type { OutboundCall } from '../../analysis/inventory';
import type { CallNode } from '../../analysis/syntax/nodes';
import type { Draft } from '../edits/draft';
import { setIn, writtenAt, type Option } from '../edits/options';
import { numeral, quoted } from '../edits/style';
import type { Site } from '../site';
import type { CallLimit } from './call-limit';
import { declaredPolicy } from './declared-policy';
import { addPolicy, type PolicyModule } from './policy-module';
import { policyNameFor } from './policy-name';
import { breakerCode, bulkheadLimitFor, type PolicyValues } from './policy-values';

export interface Protection extends PolicyValues {
  /** Leaves the call's timeout as it is, for a breaker or bulkhead alone. */
  keepsTimeout?: boolean;
  /** The values were chosen by the user, so they replace those of an existing policy. */
  isChosen?: boolean;
  /** More options for this call, such as its fallback. */
  callOptions?(site: Site, target: CallNode): Option[];
}

/** A policy as a call sees it. */
interface Policy {
  file: string;
  name: string;
  timeoutMs: number | 'unread' | undefined;
  limit: number | undefined;
  retries: boolean;
}

export function policyFor(
  draft: Draft,
  module: PolicyModule,
  site: Site,
  wanted: Protection,
  limit: CallLimit,
): Policy {
  const name = nameOfDependency(module, site);
  const isLocalName = name !== site.call.dependency.name;
  return draft.once(`policy ${module.file} ${name}`, () => {
    const declared = declaredPolicy(draft, module, name, site.file);
    if (declared)
      return {
        file: declared.file,
        name: declared.name,
        ...completeOptions(draft, site, declared.options, wanted),
      };

    const timeoutMs = limit.deadline?.code === undefined ? limit.deadline?.ms : undefined;
    const options = optionsFor(draft, site, { ...wanted, timeoutMs }, (value) =>
      numeral(value, module.style),
    );
    const lines = [`name: ${quoted(name)}`, ...options.map((each) => `${each.name}: ${String(each.value)}`)];
    const stem = isLocalName
      ? (name
          .replace(/(\/(index|route))? .*/s, '')
          .split('/')
          .at(-1) ?? name)
      : name;
    return {
      file: module.file,
      name: addPolicy(draft, module, policyNameFor(stem), lines),
      timeoutMs,
      limit: wanted.bulkhead && limitOf(draft, site, wanted),
      retries: options.some((each) => each.name === 'retries'),
    };
  });
}

/** A name that is taken from the code, such as `url`, means another host in another file. */
function nameOfDependency(module: PolicyModule, { call: { dependency }, file }: Site): string {
  if (dependency.namedBy !== 'code' || dependency.name.startsWith('the hosts of')) return dependency.name;
  return `${posix.relative(posix.dirname(module.file), file).replace(/\.\w+$/, '')} ${dependency.name}`;
}

/** A longer timeout was chosen for an upload, stream or model, and does not suit an ordinary request. */
const LONGEST_ORDINARY_MS = 60_000;

export function declaredTimeout(draft: Draft, module: PolicyModule, site: Site): number | undefined {
  const declared = declaredPolicy(draft, module, nameOfDependency(module, site), site.file);
  const written = writtenAt(declared?.options, 'timeoutMs');
  const ms = written && ts.isNumericLiteral(written) ? Number(written.text) : 0;
  return ms > 0 && ms <= LONGEST_ORDINARY_MS ? ms : undefined;
}

function limitOf(draft: Draft, { file }: Site, { bulkhead }: PolicyValues): number {
  return bulkhead?.limit ?? bulkheadLimitFor(draft.workspace, file);
}

function optionsFor(
  draft: Draft,
  site: Site,
  values: PolicyValues,
  number: (value: number) => string,
): Option[] {
  const { timeoutMs, breaker, bulkhead, retries } = values;
  const mayRetry = site.call.effect === 'read' && !isRetried(site.call);
  if (retries && !mayRetry) {
    draft.note(
      `Retries are left out: ${site.call.effect === 'read' ? 'the call is retried already' : 'a write could be made twice'}.`,
    );
  }
  return optionsWith({
    timeoutMs: timeoutMs !== undefined && number(timeoutMs),
    breaker: breaker && breakerCode(breaker, number),
    bulkhead: bulkhead && `{ limit: ${limitOf(draft, site, values)} }`,
    retries: !!retries && mayRetry && String(retries),
  });
}

/** Gives an existing policy what it lacks. Values that the user chose also replace those that it has. */
export function completeOptions(
  draft: Draft,
  site: Site,
  object: ts.Expression,
  wanted: Protection,
): Omit<Policy, 'file' | 'name'> {
  const style = draft.styleOf(object.getSourceFile().fileName);
  const options = optionsFor(draft, site, wanted, (value) => numeral(value, style)).filter(
    ({ name }) => wanted.isChosen || !writtenAt(object, name),
  );
  draft.once(`policy options ${object.getSourceFile().fileName} ${object.pos}`, () => {
    if (options.length > 0)
      setIn(
        draft,
        object,
        options.map((option) => ({ ...option, overridesSpread: true })),
      );
  });
  const numberAt = (name: string): number | 'unread' | undefined => {
    const written = writtenAt(object, name);
    return written && (ts.isNumericLiteral(written) ? Number(written.text) : 'unread');
  };
  const limit = numberAt('bulkhead.limit');
  const isSetNow = (name: string): boolean => options.some((option) => option.name === name);
  return {
    timeoutMs: wanted.timeoutMs ?? numberAt('timeoutMs'),
    limit: isSetNow('bulkhead') || limit === 'unread' ? limitOf(draft, site, wanted) : limit,
    retries: isSetNow('retries') || writtenAt(object, 'retries') !== undefined,
  };
}

export function isRetried({ attempts, paths }: OutboundCall): boolean {
  return (
    attempts.count > 1 ||
    paths.some(({ guards }) => guards.some((each) => each.kind === 'retry' && each.library !== 'seawall'))
  );
}

export function optionsWith(values: Record<string, string | false | undefined>): Option[] {
  return Object.entries(values).flatMap(([name, value]) => (value ? { name, value } : []));
}

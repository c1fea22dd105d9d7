import { expect } from 'vitest';
import type { OutboundCall } from '../../server/src/analysis/inventory';
import { project } from '../support/project';

export interface Example {
  source: string;
  file?: string;
  dependencies?: Record<string, string>;
}

const TIMEOUT_RULES: Record<string, string> = {
  'missing-timeout': 'missing',
  'ineffective-timeout': 'ineffective',
  'reused-timeout-signal': 'reused',
};

const WITHOUT_POLICY = ['missing-breaker', 'missing-bulkhead'];

const FACTS: Record<string, (call: OutboundCall) => unknown> = {
  effect: ({ effect }) => effect,
  kind: ({ operation }) => operation,
  to: ({ dependency }) => dependency.name.replaceAll(' ', '_'),
  ms: ({ timeout }) => ('ms' in timeout ? timeout.ms : undefined),
  attempts: ({ attempts }) => attempts.count,
};

/**
 * Each outbound call in the source is marked `// => TIMEOUT fact=value … +RULE`, where the timeout is missing,
 * ineffective, reused, bounded or unknown. A line without a mark must hold no outbound call. Any further finding
 * needs a `+RULE`, apart from those that every call without a policy has.
 */
export function checkCalls({ source, file = 'src/service.ts', dependencies = {} }: Example) {
  const { calls, findings } = project({ 'package.json': JSON.stringify({ dependencies }), [file]: source });
  const lines = source.split('\n');
  const found = lines.map((line) => line.replace(/ \/\/ => .*/, ''));
  for (const call of calls(file)) {
    const index = source.slice(0, call.at.start).split('\n').length - 1;
    const finding = findings(file).find(
      ({ rule, at }) => rule in TIMEOUT_RULES && at.start === call.at.start,
    );
    const state = call.timeout.state === 'present' ? 'bounded' : call.timeout.state;
    const asked = [...(lines[index]!.split('// =>')[1] ?? '').matchAll(/ (\w+)=/g)].map((match) => match[1]!);
    const facts = asked.map((name) => `${name}=${FACTS[name]!(call)}`);
    found[index] += ` // => ${[finding ? TIMEOUT_RULES[finding.rule] : state, ...facts].join(' ')}`;
  }
  for (const { rule, line, at } of findings(file)) {
    const isInMark = rule in TIMEOUT_RULES && calls(file).some((call) => call.at.start === at.start);
    if (!isInMark && !WITHOUT_POLICY.includes(rule)) found[line - 1] += ` +${rule}`;
  }
  expect(found.join('\n')).toBe(source);
}

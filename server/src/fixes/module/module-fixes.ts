import ts from 'typescript';
import { POLICY_MARKER } from '../../catalog/policies/generated-policy';
import type { Reviewer } from '../../reviewer';
import { Draft } from '../edits/draft';
import { propertyNamed, setIn } from '../edits/options';
import type { Fix } from '../fix';
import type { Addition } from './additions';
import { mendSafely } from './mend-all';
import { partsOf, policyOptionsIn } from './parts';
import { policyModuleIn, requireAddition, type PolicyModule } from './policy-module';
import { isUneditedRelease } from './released';

interface Offer {
  addition: Addition;
  title: string;
  /** How to use the addition, where the fix does not put it to use. */
  note: string;
  /** Turns it on for the policy at the cursor. */
  option?: { name: string; value: string };
}

const OFFERS: Offer[] = [
  {
    addition: 'metrics',
    title: 'Add metrics',
    note: "allMetrics() now gives each policy's state, failure rate, rejects, fallbacks and latency.",
  },
  {
    addition: 'observe-only',
    title: 'Add observe-only',
    note: 'A policy with "observeOnly: true" now logs what it would reject, and sends it.',
    option: { name: 'observeOnly', value: 'true' },
  },
  {
    addition: 'rejection-handler',
    title: 'Add a 503 handler',
    note: 'Register it after your routes with app.use(answerRejections). Outside Express, use retryAfterSeconds(error).',
  },
  {
    addition: 'probes',
    title: 'Close after several probes',
    note: 'A breaker with "probes: 3" now closes after three probes succeed, one at a time.',
    option: { name: 'breaker.probes', value: '3' },
  },
  {
    addition: 'retries',
    title: 'Add retries for reads',
    note: 'Calls through read() now take "retries", as does their policy. Calls through run() are never retried.',
  },
  {
    addition: 'keys',
    title: 'Add a breaker for each key',
    note: 'Calls now take a "key", such as a tenant. Each key has its own breaker and bulkhead.',
  },
];

/** What is on offer with the cursor in a policy module. */
export function moduleFixes(reviewer: Reviewer, file: string, offset: number): Fix[] {
  const { workspace } = reviewer;
  if (!workspace.text(file)?.includes(POLICY_MARKER)) return [];
  const draft = new Draft(workspace);
  const fixes: Fix[] = [];
  // A file with a syntax error gets none.
  draft.attempt(() => {
    const module = policyModuleIn(draft, file);
    if (!module) return;
    if (isUneditedRelease(draft, module))
      fixes.push({ title: 'Mend this module', write: (into) => mendSafely(into, reviewer, module) });
    const part = partsOf(draft.source(file)).find(({ node }) => node.pos < offset && offset <= node.end);
    const policy = part && policyOptionsIn(part, module.factory);
    fixes.push(...OFFERS.flatMap((offer) => fixFrom(offer, module, policy) ?? []));
  });
  return fixes;
}

function fixFrom(
  { addition, title, note, option }: Offer,
  module: PolicyModule,
  policy: ts.Expression | undefined,
): Fix | undefined {
  const isSettable = option && policy && lacksOption(policy, option.name);
  if (!isSettable && (module.isReleased || module.variant.additions.includes(addition))) return undefined;
  return {
    title,
    write(draft) {
      requireAddition(draft, module, addition);
      if (isSettable) setIn(draft, policy, [option]);
      else draft.note(note);
    },
  };
}

/** Whether the object that would hold the option is written out, without it. */
function lacksOption(options: ts.Expression, path: string): boolean {
  const [name = '', ...rest] = path.split('.');
  if (!ts.isObjectLiteralExpression(options)) return false;
  const property = propertyNamed(options, name);
  if (rest.length === 0) return !property;
  return !!property && ts.isPropertyAssignment(property) && lacksOption(property.initializer, rest.join('.'));
}

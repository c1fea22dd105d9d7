import { matches, policiesOf } from '../../catalog/lookup';
import type { PolicyEntry, PolicyForm } from '../../catalog/policy-entry';
import { argumentOf } from './evaluate';
import { madeBy, ofKind, prefixesOf, type External, type Invocation, type Values } from './value';

/** A policy from a catalogued library, and the call that made it. */
export interface Policy {
  entry: PolicyEntry;
  form: PolicyForm;
  made: Invocation;
  /** The steps that were taken from the policy to the value that was asked about. */
  rest: string;
}

/** The policy that a value is, or comes from. */
export function policyOf(value: External): Policy | undefined {
  for (const entry of policiesOf(value.module)) {
    for (const prefix of prefixesOf(value)) {
      const made = madeBy(prefix);
      const form = made && entry.forms.find(({ path }) => matches(path, prefix.path));
      if (form) return { entry, form, made, rest: value.path.slice(prefix.path.length) };
    }
  }
  return undefined;
}

/** The method through which a policy runs the function that it was made with. */
export function firedThrough(value: External): string | undefined {
  const policy = policyOf(value);
  return policy?.rest === '' ? policy.form.fires : undefined;
}

/** What a call runs because its callee is a policy that was made with a function, as opossum's `fire` is. */
export function firedBy(callees: Values): Values {
  return ofKind(callees, 'external').flatMap((callee) => {
    const policy = policyOf(callee);
    const fires = policy?.form.fires;
    return policy && fires !== undefined && policy.rest === (fires && `.${fires}`)
      ? argumentOf(policy.made, 0)
      : [];
  });
}

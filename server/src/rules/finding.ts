import type { Span } from '../analysis/inventory';
import type { RuleId, Severity } from './rule-ids';

export interface Finding {
  rule: RuleId;
  severity: Severity;
  /** One line that names the dependency and the consequence. */
  message: string;
  /** Equal to the `at` of the inventory item that the finding is about. */
  at: Span;
  related: RelatedPlace[];
}

export interface RelatedPlace {
  at: Span;
  message: string;
}

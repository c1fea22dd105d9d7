import type { Span } from '../analysis/inventory';
import type { RuleId } from './all-rules';
import type { Severity } from '../severity';

export interface Finding {
  rule: RuleId;
  severity: Severity;
  /** One line that names the dependency and the consequence. */
  message: string;
  /** Equal to the `at` of the inventory item that the finding is about. */
  at: Span;
  related: RelatedPlace[];
  /** Set where the finding stands for all of a file's calls to this dependency. `related` holds the others. */
  dependency?: string;
  /** Its rule did not exist when the baseline was written, so it fails no build. */
  isNewerThanBaseline?: boolean;
}

export interface RelatedPlace {
  at: Span;
  message: string;
}

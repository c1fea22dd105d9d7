import { createHash } from 'node:crypto';
import { version } from '../../../package.json';
import type { Span } from '../analysis/inventory';
import { fingerprintOf } from '../rules/baseline';
import { DEFAULT_SEVERITIES, RULE_IDS, type Severity } from '../rules/rule-ids';
import { RULE_SUMMARIES } from '../rules/rule-summaries';
import type { Workspace } from '../workspace/workspace';
import { jsonPlace } from './positions';
import type { ReviewedFile } from './review-targets';

const LEVELS: Record<Severity, string> = {
  error: 'error',
  warning: 'warning',
  information: 'note',
  hint: 'note',
};

export function checkAsSarif(files: ReviewedFile[]): object {
  const rules = RULE_IDS.map((id) => ({
    id,
    shortDescription: { text: RULE_SUMMARIES[id] },
    defaultConfiguration: { level: LEVELS[DEFAULT_SEVERITIES[id]] },
  }));
  const driver = { name: 'Seawall', version, rules };
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver }, columnKind: 'utf16CodeUnits', results: files.flatMap(resultsIn) }],
  };
}

function resultsIn({ workspace, file, findings }: ReviewedFile): object[] {
  const fingerprints = findings.map((finding) =>
    JSON.stringify(fingerprintOf(finding, workspace.text(file) ?? '')),
  );
  return findings.map(({ rule, severity, message, at, related }, index) => {
    const fingerprint = fingerprints[index] ?? '';
    const repeat = fingerprints.slice(0, index).filter((each) => each === fingerprint).length;
    return {
      ruleId: rule,
      ruleIndex: RULE_IDS.indexOf(rule),
      level: LEVELS[severity],
      message: messageOf(message),
      locations: [locationOf(workspace, at)],
      relatedLocations: related.map((place, id) => ({
        id,
        message: messageOf(place.message),
        ...locationOf(workspace, place.at),
      })),
      partialFingerprints: {
        'seawall/v1': `${createHash('sha256').update(fingerprint).digest('hex').slice(0, 16)}:${repeat}`,
      },
    };
  });
}

/** In SARIF, square brackets make links and braces make placeholders. */
function messageOf(text: string): object {
  return { text: text.replaceAll(/[[\]\\]/g, '\\$&').replaceAll(/[{}]/g, '$&$&') };
}

function locationOf(workspace: Workspace, at: Span): object {
  const { file, line, column, endLine, endColumn } = jsonPlace(workspace, at);
  const uri = file.split('/').map(encodeURIComponent).join('/');
  return {
    physicalLocation: {
      artifactLocation: { uri },
      region: { startLine: line, startColumn: column, endLine, endColumn },
    },
  };
}

import { createHash } from 'node:crypto';
import { version } from '../../../package.json';
import type { Span } from '../analysis/inventory';
import { fingerprintOf, version1FingerprintOf } from '../rules/fingerprints';
import { RULE_IDS, RULES } from '../rules/all-rules';
import type { Severity } from '../severity';
import type { Workspace } from '../workspace/workspace';
import { jsonPlace } from './positions';
import type { ReviewedFile } from './review-targets';
import { ruleHelp } from './rule-help';

const LEVELS: Record<Severity, string> = {
  error: 'error',
  warning: 'warning',
  information: 'note',
  hint: 'note',
};

export function checkAsSarif(files: ReviewedFile[]): object {
  const rules = RULES.map(({ id, severity, summary }) => {
    const { why, markdown } = ruleHelp(id);
    return {
      id,
      shortDescription: { text: summary },
      fullDescription: { text: why },
      help: { text: markdown, markdown },
      defaultConfiguration: { level: LEVELS[severity] },
    };
  });
  const driver = { name: 'Seawall', version, rules };
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver }, columnKind: 'utf16CodeUnits', results: files.flatMap(resultsIn) }],
  };
}

function resultsIn({ workspace, findings }: ReviewedFile): object[] {
  // A reader that matches by the first kind can go on doing so.
  const version1 = numbered(findings.map((finding) => version1FingerprintOf(finding, workspace)));
  const version2 = numbered(
    findings.map((finding) => {
      const { rule, dependency } = finding;
      return dependency === undefined ? fingerprintOf(finding, workspace) : { rule, dependency };
    }),
  );
  return findings.map(({ rule, severity, message, at, related, isNewerThanBaseline }, index) => {
    return {
      ruleId: rule,
      ruleIndex: RULE_IDS.indexOf(rule),
      level: isNewerThanBaseline ? 'note' : LEVELS[severity],
      message: messageOf(message),
      locations: [locationOf(workspace, at)],
      relatedLocations: related.map((place, id) => ({
        id,
        message: messageOf(place.message),
        ...locationOf(workspace, place.at),
      })),
      // GitHub reads only the first.
      partialFingerprints: {
        primaryLocationLineHash: version2[index],
        'seawall/v1': version1[index],
        'seawall/v2': version2[index],
      },
    };
  });
}

/** Each fingerprint's hash, and how many equal ones come before it. */
function numbered(fingerprints: object[]): string[] {
  const hashes = fingerprints.map((each) =>
    createHash('sha256').update(JSON.stringify(each)).digest('hex').slice(0, 16),
  );
  return hashes.map(
    (hash, index) => `${hash}:${hashes.slice(0, index).filter((each) => each === hash).length}`,
  );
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

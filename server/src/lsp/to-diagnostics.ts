import path from 'node:path';
import { DiagnosticSeverity, DiagnosticTag, type Diagnostic } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import type { Finding } from '../rules/finding';
import type { Severity } from '../severity';
import { CONFIG_NAME } from '../workspace/config/configs';
import type { ConfigProblem } from '../workspace/config/parse-config';
import { isSourcePath } from '../workspace/paths';
import { supportOf } from './client-support';
import type { Session } from './session';

const SOURCE = 'seawall';
const SEVERITIES: Record<Severity, DiagnosticSeverity> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  information: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};

export function toDiagnostic(
  session: Session,
  { rule, severity, message, at, related }: Finding,
): Diagnostic {
  const { codeDescription, diagnosticTags, relatedInformation } = supportOf(session);
  // The pages ship beside the bundle, so they open offline.
  const href = URI.file(path.join(__dirname, '../docs/rules', `${rule}.md`)).toString();
  const isFaded = rule === 'unused-ignore' && diagnosticTags.includes(DiagnosticTag.Unnecessary);
  return {
    range: session.rangeOf(at),
    severity: SEVERITIES[severity],
    source: SOURCE,
    code: rule,
    codeDescription: codeDescription ? { href } : undefined,
    message,
    tags: isFaded ? [DiagnosticTag.Unnecessary] : undefined,
    relatedInformation: relatedInformation
      ? related.map((place) => ({ location: session.locationOf(place.at), message: place.message }))
      : undefined,
  };
}

/** The findings of a source file, or the problems of a seawall.json or a baseline. */
export function diagnosticsOf(session: Session, file: string): Diagnostic[] {
  if (isSourcePath(file))
    return session.review(file).findings.map((finding) => toDiagnostic(session, finding));
  const { workspace } = session.reviewerOf(file);
  const settings = file.endsWith(`/${CONFIG_NAME}`) ? workspace.configFor(file) : workspace.baselineFor(file);
  // VS Code checks the syntax of an open JSON file by itself.
  const isChecked = supportOf(session).ownMessages && session.openFiles().includes(file);
  const problems: ConfigProblem[] = settings?.file === file ? settings.problems : [];
  return problems
    .filter(({ isInSyntax }) => !(isInSyntax && isChecked))
    .map(({ start, end, message }) => ({
      range: session.rangeOf({ file, start, end }),
      severity: DiagnosticSeverity.Error,
      source: SOURCE,
      message: `${message.charAt(0).toUpperCase()}${message.slice(1)}`,
    }));
}

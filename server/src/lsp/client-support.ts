import { MarkupKind, ResourceOperationKind } from 'vscode-languageserver';
import type { Session } from './session';

/** The optional parts of the protocol. A client is sent only those that it has declared. */
export interface ClientSupport {
  actionLiterals: boolean;
  /** It asks for an action's edit once the action is chosen. */
  resolvedEdits: boolean;
  disabledActions: boolean;
  preferredActions: boolean;
  applyEdit: boolean;
  versionedEdits: boolean;
  createFile: boolean;
  showDocument: boolean;
  markdownHover: boolean;
  codeDescription: boolean;
  relatedInformation: boolean;
  diagnosticTags: readonly number[];
  /** It is Seawall's extension, which alone knows the `seawall/…` messages. */
  ownMessages: boolean;
}

export function supportOf({ client }: Session): ClientSupport {
  const { textDocument, workspace, window } = client?.capabilities ?? {};
  const { codeAction, hover, publishDiagnostics } = textDocument ?? {};
  const { documentChanges = false, resourceOperations = [] } = workspace?.workspaceEdit ?? {};
  const actionLiterals = Boolean(codeAction?.codeActionLiteralSupport);
  return {
    actionLiterals,
    resolvedEdits:
      actionLiterals &&
      Boolean(codeAction?.dataSupport && codeAction.resolveSupport?.properties.includes('edit')),
    disabledActions: actionLiterals && Boolean(codeAction?.disabledSupport),
    preferredActions: Boolean(codeAction?.isPreferredSupport),
    applyEdit: Boolean(workspace?.applyEdit),
    versionedEdits: documentChanges,
    createFile: resourceOperations.includes(ResourceOperationKind.Create),
    showDocument: Boolean(window?.showDocument?.support),
    markdownHover: hover?.contentFormat?.includes(MarkupKind.Markdown) ?? false,
    codeDescription: Boolean(publishDiagnostics?.codeDescriptionSupport),
    relatedInformation: Boolean(publishDiagnostics?.relatedInformation),
    diagnosticTags: publishDiagnostics?.tagSupport?.valueSet ?? [],
    ownMessages: Boolean(client?.initializationOptions?.cascadeView),
  };
}

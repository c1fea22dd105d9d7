import * as vscode from 'vscode';
import type { DrillFault } from '../webview/messages';

export const RUN_DRILL = 'seawall.runDrill';

export interface DrillRequest {
  /** The name that `seawall calls` gives. */
  dependency: string;
  /** A file that uses it, which tells the project. */
  uri: string;
  fault?: DrillFault;
}

/** Why no drill can be run in this window. */
export function drillRefusal(): string | undefined {
  if (process.platform === 'win32') return 'Drills do not run on Windows. Open the folder in WSL.';
  if (!vscode.workspace.isTrusted)
    return 'A drill runs your code, so it is off until you trust this workspace.';
  return undefined;
}

export async function requestDrill(request: DrillRequest): Promise<void> {
  await vscode.commands.executeCommand(RUN_DRILL, request);
}

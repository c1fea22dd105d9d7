import type { Position } from 'vscode-languageserver';

export function isBefore(first: Position, second: Position): boolean {
  return (first.line - second.line || first.character - second.character) < 0;
}

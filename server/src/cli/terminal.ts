import { fstatSync, writeFileSync } from 'node:fs';
import picocolors from 'picocolors';
import { causeOf, UsageError } from './usage-error';

export const colour = picocolors.createColors(process.stdout.isTTY === true && picocolors.isColorSupported);

/** Text from the user's files must not be able to move the cursor or start a line of its own. */
export function plain(text: string): string {
  return text.replaceAll(/\p{Cc}/gu, ' ');
}

/** Columns that are as wide as their longest cell. */
export function table(rows: string[][]): string[] {
  const widths = rows[0]?.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0))) ?? [];
  return rows.map((row) =>
    plain(row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ')).trimEnd(),
  );
}

/** Node's own stream for output that is redirected to a file takes a short write for a whole one. */
export function printText(text: string): void {
  const { fd } = process.stdout;
  if (!fstatSync(fd).isFile()) return void process.stdout.write(text);
  try {
    writeFileSync(fd, text);
  } catch (error) {
    throw new UsageError(`the output is incomplete: ${causeOf(error)}`);
  }
}

export function print(lines: readonly string[]): void {
  printText(`${lines.join('\n')}\n`);
}

export function printJson(value: object): void {
  print(asJson(value));
}

export function asJson(value: object): string[] {
  return [JSON.stringify(value, undefined, 2)];
}

export function printNotes(notes: readonly string[]): void {
  notes.forEach((note) => process.stderr.write(`note: ${plain(note)}\n`));
}

import { getSystemErrorMap } from 'node:util';

/** A wrong call, bad configuration or a failed write. It is printed as it stands, and the exit status is 2. */
export class UsageError extends Error {}

/** Such as "no space left on device", without the system call and the paths that Node adds. */
export function causeOf(error: unknown): string {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

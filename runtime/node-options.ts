/** Node reads a quoted path with the escapes of JSON's strings, near enough. */
export function withPreload(options: string | undefined, preload: string): string {
  const flag = `--require ${JSON.stringify(preload)}`;
  return options?.includes(flag) ? options : `${options ?? ''} ${flag}`.trim();
}

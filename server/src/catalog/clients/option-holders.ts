/** By package and path: functions that, like a constructor, keep their first argument as a client's options. */
const OPTION_HOLDERS = [
  /^@(connectrpc|bufbuild)\/connect-\w+ create\w+Transport\(\)$/,
  /^@(smithy|aws-sdk)\/node-http-handler NodeHttpHandler\.create\(\)$/,
  /^(@apollo\/client(\/[\w/]+)?|apollo-link-http) createHttpLink\(\)$/,
  /^axios create\(\)$/,
  /^@trpc\/client \w+Link\(\)$/,
];

export function isOptionHolder(module: string, path: string): boolean {
  return OPTION_HOLDERS.some((pattern) => pattern.test(`${module} ${path}`));
}
